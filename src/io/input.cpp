#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>

#include <array>

#include "io/bytes.hpp"

namespace freshet::io {
namespace {

/// A tar file shows itself only within its first block.
constexpr std::size_t kSignatureBytes = 512;
/// The most that Linux grants without privileges. A larger pipe lets its writer run further ahead.
constexpr int kPipeBytes = 1 << 20;

}  // namespace

Input::Input(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      file_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                        : uninterrupted([&] { return ::open(path.c_str(), O_RDONLY | O_CLOEXEC); })) {
  struct stat status {};
  if (!file_ || ::fstat(file_.get(), &status) != 0) throw system_failure(name_, "read");
  if (S_ISREG(status.st_mode) && status.st_size > 0 && ::lseek(file_.get(), 0, SEEK_CUR) == 0) {
    size_ = status.st_size;
    ::posix_fadvise(file_.get(), 0, 0, POSIX_FADV_SEQUENTIAL);
  } else {
    cancelled_ = Descriptor(::eventfd(0, EFD_CLOEXEC));
    if (!cancelled_) throw system_failure(name_, "read");
    if (S_ISFIFO(status.st_mode)) ::fcntl(file_.get(), F_SETPIPE_SZ, kPipeBytes);
  }

  // No signature holds a line feed, so a slow pipe's first row is not kept waiting.
  std::array<char, kSignatureBytes> bytes{};
  while (signature_.size() < kSignatureBytes && signature_.find('\n') == std::string::npos) {
    const std::size_t count = read_descriptor(bytes);
    if (count == 0) break;
    signature_.append(bytes.data(), count);
  }
}

std::size_t Input::read(std::span<char> out) {
  const std::size_t count = position_ < signature_.size() ? signature_.copy(out.data(), out.size(), position_)
                                                          : read_descriptor(out);
  position_ += count;
  return count;
}

std::size_t Input::read_descriptor(std::span<char> out) {
  if (!file_) return 0;
  if (cancelled_) {
    std::array<pollfd, 2> waits{{{file_.get(), POLLIN, 0}, {cancelled_.get(), POLLIN, 0}}};
    if (uninterrupted([&] { return ::poll(waits.data(), waits.size(), -1); }) < 0)
      throw system_failure(name_, "read");
    if (waits[1].revents != 0) throw system_failure(name_, "read", ECANCELED);
  }
  const ssize_t count = uninterrupted([&] { return ::read(file_.get(), out.data(), out.size()); });
  if (count < 0) throw system_failure(name_, "read");
  if (count == 0 && !size_) file_.close();  // a terminal reports its end only once
  return static_cast<std::size_t>(count);
}

void Input::cancel() const {
  if (cancelled_) ::eventfd_write(cancelled_.get(), 1);
}

void Input::read_at(std::uint64_t offset, std::span<char> out) const {
  while (!out.empty()) {
    const ssize_t count = uninterrupted(
        [&] { return ::pread(file_.get(), out.data(), out.size(), static_cast<off_t>(offset)); });
    if (count < 0) throw system_failure(name_, "read");
    if (count == 0) throw Error(name_, 0, "the file shrank while it was read; run again once it is whole");
    offset += static_cast<std::size_t>(count);
    out = out.subspan(static_cast<std::size_t>(count));
  }
}

void Input::expect(std::uint64_t offset, std::uint64_t count) const {
  ::posix_fadvise(file_.get(), static_cast<off_t>(offset), static_cast<off_t>(count), POSIX_FADV_WILLNEED);
}

}  // namespace freshet::io
