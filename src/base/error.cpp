#include "freshet/base/error.hpp"

#include <fmt/core.h>

namespace freshet {

Error::Error(const std::string& cause, Kind kind) : std::runtime_error(cause), kind_(kind) {}

Error::Error(const std::string& file, std::uint64_t line, const std::string& cause)
    : std::runtime_error(line == 0 ? fmt::format("{}: {}", file, cause)
                                   : fmt::format("{}:{}: {}", file, line, cause)),
      file_(file),
      line_(line) {}

}  // namespace freshet
