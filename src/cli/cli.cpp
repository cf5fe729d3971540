#include "freshet/cli/cli.hpp"

#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "freshet/base/error.hpp"

namespace freshet::cli {

int main(int argc, const char* const* argv, const Program& program) {
  // A closed pipe ends the run quietly, whatever our parent chose, and a file that outgrows its limit fails
  // like one on a full disk.
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    dispatch(argc, argv, program);
    return 0;
  } catch (const Error& error) {
    tell(error.what());
    return static_cast<int>(error.kind());
  } catch (const std::bad_alloc&) {
    // Said without allocating.
    std::fputs("freshet: out of memory; run fewer algorithms at once, or allow the process more\n", stderr);
  } catch (const std::exception& error) {
    tell(error.what());
  }
  return static_cast<int>(Error::Kind::kFailure);
}

}  // namespace freshet::cli
