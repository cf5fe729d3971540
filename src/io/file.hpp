#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "freshet/base/error.hpp"

namespace freshet::io {

/// Owns a file descriptor, or -1.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  /// False if the system reports a failure, as a network file system may for an earlier write.
  bool close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

/// Repeats a system call that a signal interrupted.
template <class Call>
auto uninterrupted(const Call& call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

/// The failure of the last system call, as in "a.txt: cannot read: Permission denied".
inline Error system_failure(const std::string& file, std::string_view action, int code = errno) {
  std::string cause = "cannot " + std::string(action) + ": " + std::generic_category().message(code);
  if (code == ENOENT || code == ENOTDIR) cause += "; check the path";
  if (code == ENOSPC || code == EDQUOT) cause += "; free some space or write elsewhere";
  return {file, 0, cause};
}

}  // namespace freshet::io
