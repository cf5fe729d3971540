#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace freshet {

/// Everything Freshet throws. `what()` is one line: where, what was wrong, and what to do about it.
class Error : public std::runtime_error {
 public:
  /// The values are the command line's exit statuses.
  enum class Kind : std::uint8_t { kFailure = 1, kWrongCall = 2, kMismatch = 3 };

  explicit Error(const std::string& cause, Kind kind = Kind::kFailure);
  /// A fault in `file`. Lines count from 1; 0 means the file as a whole.
  Error(const std::string& file, std::uint64_t line, const std::string& cause);

  Kind kind() const { return kind_; }
  const std::string& file() const { return file_; }
  std::uint64_t line() const { return line_; }

 private:
  Kind kind_ = Kind::kFailure;
  std::string file_;
  std::uint64_t line_ = 0;
};

}  // namespace freshet
