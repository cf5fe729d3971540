#include <fcntl.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "freshet/base/buffer.hpp"
#include "io/bytes.hpp"

namespace freshet::io {
namespace {

/// A tar file shows itself only within its first block.
constexpr std::size_t kSignatureBytes = 512;
/// What a pipe holds unless it is enlarged.
constexpr std::size_t kFirstPipeBytes = 65536;
/// The most that Linux grants without privileges. A larger pipe lets its writer run further ahead.
constexpr int kPipeBytes = 1 << 20;

/// A FIFO is then open at once, and its first writer is waited for like its bytes.
constexpr int kOpenFlags = O_CLOEXEC | O_NONBLOCK;

bool is_nameless_pipe(const Descriptor& file) {
  struct statfs system {};
  return ::fstatfs(file.get(), &system) == 0 && system.f_type == PIPEFS_MAGIC;
}

}  // namespace

Input::Input(const std::string& path, const std::stop_token& stop, bool follow)
    : name_(path == "-" ? "standard input" : path),
      file_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                        : uninterrupted([&] { return ::open(path.c_str(), O_RDONLY | kOpenFlags); })) {
  struct stat status {};
  if (!file_ || ::fstat(file_.get(), &status) != 0) throw system_failure(name_, "read");
  if (S_ISREG(status.st_mode) && status.st_size > 0 && ::lseek(file_.get(), 0, SEEK_CUR) == 0) {
    size_ = status.st_size;
    ::posix_fadvise(file_.get(), 0, 0, POSIX_FADV_SEQUENTIAL);
  }
  if (!S_ISREG(status.st_mode)) alarm_ = std::make_unique<Alarm>(stop);
  if (S_ISFIFO(status.st_mode)) {
    ::fcntl(file_.get(), F_SETPIPE_SZ, kPipeBytes);
    if (follow && path != "-" && !is_nameless_pipe(file_))
      own_writer_ = Descriptor(::open(path.c_str(), O_WRONLY | kOpenFlags));
  }

  // No signature holds a line feed, so a slow pipe's first row is not kept waiting.
  // But all that a quick one has sent helps to tell its format.
  Buffer<char> bytes(size_ ? kSignatureBytes : kFirstPipeBytes);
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
  ssize_t count = 0;
  do {
    if (alarm_ && !stopped_) {
      alarm_->wait_for(file_.get());
      stopped_ = alarm_->rung();
      // What is in the pipe could not be sent again.
      if (int waiting = 0; stopped_ && ::ioctl(file_.get(), FIONREAD, &waiting) == 0)
        bytes_left_ = static_cast<std::size_t>(waiting);
    }
    if (stopped_ && bytes_left_ == 0) return 0;
    const std::size_t wanted = stopped_ ? std::min(out.size(), bytes_left_) : out.size();
    count = uninterrupted([&] { return ::read(file_.get(), out.data(), wanted); });
  } while (count < 0 && errno == EAGAIN && alarm_ && !stopped_);
  if (count < 0) throw system_failure(name_, "read");
  if (stopped_) bytes_left_ -= static_cast<std::size_t>(count);
  if (count == 0 && !size_) file_.close();  // a terminal reports its end only once
  return static_cast<std::size_t>(count);
}

void Input::cancel() const {
  if (alarm_) alarm_->ring();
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
