#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <random>
#include <utility>

#include "freshet/io/sink.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

namespace freshet {
namespace {

namespace fs = std::filesystem;
using io::Descriptor;

/// Smaller writes are gathered, so that they cost no system call each.
constexpr std::size_t kBufferBytes = std::size_t{64} << 10;
constexpr mode_t kNewFileMode = 0666;
constexpr int kMaxLinks = 40;

/// Follows symbolic links to the file that is to be replaced, which need not exist. Returns nothing if they
/// lead to an open descriptor, as `/dev/fd/3` does.
std::optional<fs::path> follow_links(fs::path path) {
  std::error_code fault;
  for (int i = 0; i < kMaxLinks && fs::is_symlink(path, fault); ++i) {
    if (fs::canonical(path.parent_path(), fault).string().starts_with("/proc/")) return std::nullopt;
    path = path.parent_path() / fs::read_symlink(path, fault);
  }
  return path;
}

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

fs::path temporary_beside(const fs::path& path) {
  std::random_device random;
  return folder_of(path) / fmt::format(".freshet-{:08x}{:08x}.tmp", random(), random());
}

Descriptor open_for_writing(const fs::path& path, int flags) {
  return Descriptor(
      io::uninterrupted([&] { return ::open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, kNewFileMode); }));
}

void refuse_misleading_suffix(const std::string& path, Output::Format format) {
  const std::string suffix = io::lowered(fs::path(path).extension().string());
  const bool json = format == Output::Format::kJsonLines;
  if (io::is_packing_suffix(suffix) ||
      io::is_among(suffix, {".arrow", ".feather", ".xlsx", ".xls", ".xml"}) ||
      (suffix == ".parquet" && format != Output::Format::kParquet) ||
      (suffix == ".csv" && format != Output::Format::kCsv) ||
      (json ? suffix == ".tsv" : io::is_among(suffix, {".json", ".jsonl", ".ndjson"}))) {
    throw Error(fmt::format("{}: Freshet does not write this as {}; choose {}", path, suffix,
                            json ? ".jsonl" : ".txt, or for a table .tsv, .csv, .jsonl or .parquet"),
                Error::Kind::kWrongCall);
  }
}

}  // namespace

struct Output::State {
  std::string name;
  Descriptor file;
  std::string buffer;
  /// Set if `file` is to take this path at `close`. Until then it has the name `temporary`, or none.
  fs::path destination;
  fs::path temporary;
  /// A log is cut back to its last flush, unless it is a device or a pipe.
  bool is_log_file = false;
  /// The log still holds what an earlier run left, or is new and has the name `temporary`.
  bool log_waits = false;
  off_t written = 0;
  off_t flushed = 0;

  void open(const std::string& path, Mode mode) {
    name = path == "-" ? "standard output" : path;
    if (path == "-" || path == "/dev/stdout" || path == "/dev/stderr") {
      file = Descriptor(::fcntl(path == "/dev/stderr" ? STDERR_FILENO : STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
      return;
    }
    struct stat old {};
    const bool exists = ::stat(path.c_str(), &old) == 0;
    if (!exists && (errno != ENOENT || path.empty())) fail();
    const std::optional<fs::path> target = follow_links(path);
    if (!target || (exists && !S_ISREG(old.st_mode))) {
      file = open_for_writing(path, O_APPEND);
    } else if (std::error_code ignored; !fs::is_directory(folder_of(*target), ignored)) {
      throw Error(name, 0,
                  fmt::format("the folder {} does not exist; create it first", folder_of(*target).string()));
    } else if (mode == Mode::kLog) {
      file = open_for_writing(path, O_CREAT);
      is_log_file = log_waits = true;
      if (file && !exists) temporary = *target;
    } else {
      open_replacement(*target, exists ? &old : nullptr);
    }
  }

  void open_replacement(const fs::path& target, const struct stat* old) {
    if (old != nullptr && ::access(target.c_str(), W_OK) != 0) fail();
    destination = target;
    // A file without a name vanishes even if we are killed, but naming it later takes /proc.
    if (::access("/proc/self/fd", X_OK) == 0) file = open_for_writing(folder_of(target), O_TMPFILE);
    if (!file) {
      const fs::path path = temporary_beside(target);
      file = open_for_writing(path, O_CREAT | O_EXCL);
      if (!file) fail();
      temporary = path;
    }
    if (old == nullptr) return;
    // If the old group cannot be kept, its rights must not pass to another.
    const bool same_group = ::fchown(file.get(), old->st_uid, old->st_gid) == 0 ||
                            ::fchown(file.get(), static_cast<uid_t>(-1), old->st_gid) == 0;
    ::fchmod(file.get(), old->st_mode & (same_group ? 0777 : 0707));
  }

  void send(std::string_view bytes) {
    if (std::exchange(log_waits, false)) {
      temporary.clear();
      if (io::uninterrupted([&] { return ::ftruncate(file.get(), 0); }) != 0) fail();
    }
    while (!bytes.empty()) {
      const ssize_t count =
          io::uninterrupted([&] { return ::write(file.get(), bytes.data(), bytes.size()); });
      if (count < 0 && errno == EAGAIN) {  // whoever shares the descriptor has made it non-blocking
        pollfd wait{file.get(), POLLOUT, 0};
        ::poll(&wait, 1, -1);
        continue;
      }
      if (count < 0) fail();
      written += count;
      bytes.remove_prefix(static_cast<std::size_t>(count));
    }
  }

  void send_buffer() {
    send(buffer);
    buffer.clear();
  }

  void close() {
    if (!destination.empty() && temporary.empty()) {
      const fs::path path = temporary_beside(destination);
      const std::string self = fmt::format("/proc/self/fd/{}", file.get());
      if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0) fail();
      temporary = path;
    }
    if (!file.close() || (!destination.empty() && ::rename(temporary.c_str(), destination.c_str()) != 0))
      fail();
    temporary.clear();
    destination.clear();
  }

  /// Takes back what is not final. Any later write fails.
  void abandon() {
    if (file && is_log_file && written != flushed)
      io::uninterrupted([&] { return ::ftruncate(file.get(), flushed); });
    if (!temporary.empty()) ::unlink(temporary.c_str());
    temporary.clear();
    file.close();
  }

  [[noreturn]] void fail() {
    const int code = errno;
    abandon();
    throw io::system_failure(name, "write", code);
  }
};

Output::Output(const std::string& path, Mode mode, Format format) : state_(std::make_unique<State>()) {
  refuse_misleading_suffix(path, format);
  state_->open(path, mode);
  if (!state_->file) state_->fail();
}

Output::~Output() { state_->abandon(); }

void Output::write(std::string_view bytes) {
  if (state_->buffer.size() + bytes.size() > kBufferBytes) state_->send_buffer();
  if (bytes.size() > kBufferBytes) return state_->send(bytes);
  state_->buffer += bytes;
}

void Output::flush() {
  state_->send_buffer();
  state_->flushed = state_->written;
}

void Output::close() {
  flush();
  state_->close();
}

}  // namespace freshet
