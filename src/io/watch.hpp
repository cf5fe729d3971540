#pragma once

#include <sys/inotify.h>

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/alarm.hpp"

namespace freshet::io {

/// Tells a file from all others, whatever it is called. An inode's number is reused, and may be within the
/// tick of the clock that dates births.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::int64_t born = 0;
  /// The file system's handle, which has the inode's generation in it. Empty if it gives none that lasts.
  std::string handle;

  auto operator<=>(const FileIdentity&) const = default;
};

struct FileStatus {
  FileIdentity identity;
  std::uint64_t size = 0;
  bool regular = false;
};

/// Nothing if there is no such file.
std::optional<FileStatus> status_of(const std::string& path);
std::optional<FileStatus> status_of(const Descriptor& file);

/// Hears of changes to files and folders. Where the system cannot tell of them, as on a network file system,
/// it says every second that anything may have changed.
class Watch {
 public:
  /// In a mask, as inotify has it when its queue overflows.
  static constexpr std::uint32_t kAnything = IN_Q_OVERFLOW;

  struct Event {
    std::uint32_t mask = kAnything;
    /// The same for both halves of a renaming.
    std::uint32_t cookie = 0;
    /// Within a watched folder; otherwise empty.
    std::string name;
  };

  /// A file's watch ends when the file is removed.
  int add(const std::string& path, std::uint32_t flags = 0);
  /// Hears of a folder's files only for as long as they have their names.
  void add_folder(const std::string& path) { add(path, IN_EXCL_UNLINK); }
  void remove(int watch) const;

  /// What has happened since the last call. The first says that anything has.
  std::vector<Event> take();
  /// What has happened since `take`, and is left for its next call.
  const std::vector<Event>& peek();
  /// Sleeps until there may be something to take, or `alarm` rings.
  void wait(const Alarm& alarm);

 private:
  Descriptor events_{::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
  std::vector<Event> heard_;
  bool deaf_ = false;
  bool unsure_ = true;
};

}  // namespace freshet::io
