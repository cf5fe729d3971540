#include "freshet/cli/cli.hpp"

#include <fmt/core.h>

#include <string_view>

namespace freshet::cli {

int main(int argc, const char* const* argv) {
  if (argc != 2 || std::string_view(argv[1]) != "--version") return 2;
  fmt::print("freshet {}\n", FRESHET_VERSION);
  return 0;
}

}  // namespace freshet::cli
