#include "io/watch.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <cstring>

namespace freshet::io {
namespace {

constexpr int kDeafMilliseconds = 1000;

/// Whether another machine may write to `file`, which inotify does not hear.
bool is_shared(const Descriptor& file) {
  // The last four are SMB, SMB2, FUSE and Lustre, which older kernel headers do not name.
  constexpr std::array<std::uint32_t, 7> kShared{NFS_SUPER_MAGIC, V9FS_MAGIC, AFS_SUPER_MAGIC, 0xFF534D42,
                                                 0xFE534D42,      0x65735546, 0x0BD00BD0};
  struct statfs system {};
  return ::fstatfs(file.get(), &system) == 0 &&
         std::ranges::find(kShared, static_cast<std::uint32_t>(system.f_type)) != kShared.end();
}

/// Keeps to one file through several questions, without opening it.
Descriptor pin_file(const std::string& path) {
  Descriptor file(uninterrupted([&] { return ::open(path.c_str(), O_PATH | O_CLOEXEC); }));
  if (!file && (errno == EMFILE || errno == ENFILE)) throw system_failure(path, "read");
  return file;
}

std::string lasting_handle(const Descriptor& file) {
  // FUSE, for one, may give a file a new handle once the kernel has dropped it from its cache.
  if (is_shared(file)) return {};
  // From Linux 6.5, AT_HANDLE_FID gets a handle also where none could open the file, as on an overlay.
  constexpr int kOnlyToCompare = 0x200;
  alignas(file_handle) std::array<char, sizeof(file_handle) + MAX_HANDLE_SZ> bytes{};
  auto* handle = reinterpret_cast<file_handle*>(bytes.data());
  for (const int flags : {kOnlyToCompare, 0}) {
    handle->handle_bytes = MAX_HANDLE_SZ;
    if (int mount = 0; ::name_to_handle_at(file.get(), "", handle, &mount, AT_EMPTY_PATH | flags) == 0)
      return {bytes.data() + sizeof(file_handle), handle->handle_bytes};
  }
  return {};
}

}  // namespace

std::optional<FileStatus> status_of(const std::string& path) {
  const Descriptor file = pin_file(path);
  return file ? status_of(file) : std::nullopt;
}

std::optional<FileStatus> status_of(const Descriptor& file) {
  struct statx status {};
  if (::statx(file.get(), "", AT_EMPTY_PATH, STATX_TYPE | STATX_INO | STATX_SIZE | STATX_BTIME, &status) != 0)
    return std::nullopt;
  const bool born = (status.stx_mask & STATX_BTIME) != 0;
  return FileStatus{
      {std::uint64_t{status.stx_dev_major} << 32 | status.stx_dev_minor, status.stx_ino,
       born ? status.stx_btime.tv_sec * 1'000'000'000 + status.stx_btime.tv_nsec : 0, lasting_handle(file)},
      status.stx_size,
      S_ISREG(status.stx_mode)};
}

int Watch::add(const std::string& path, std::uint32_t flags) {
  constexpr std::uint32_t kChanges =
      IN_MODIFY | IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF;
  const int watch = ::inotify_add_watch(events_.get(), path.c_str(), kChanges | flags);
  deaf_ |= watch < 0 || is_shared(pin_file(path));
  return watch;
}

void Watch::remove(int watch) const { ::inotify_rm_watch(events_.get(), watch); }

const std::vector<Watch::Event>& Watch::peek() {
  std::array<char, 16384> bytes;
  // A read that leaves room for the longest event has emptied the queue.
  for (ssize_t count = std::ssize(bytes); count > std::ssize(bytes) / 2;) {
    count = uninterrupted([&] { return ::read(events_.get(), bytes.data(), bytes.size()); });
    for (const char* next = bytes.data(); next - bytes.data() < count;) {
      inotify_event event{};
      std::memcpy(&event, next, sizeof event);
      next += sizeof event;
      heard_.push_back({event.mask, event.cookie, std::string(next, ::strnlen(next, event.len))});
      next += event.len;
    }
  }
  return heard_;
}

std::vector<Watch::Event> Watch::take() {
  peek();
  if (std::exchange(unsure_, false)) heard_.emplace_back();
  return std::exchange(heard_, {});
}

void Watch::wait(const Alarm& alarm) {
  if (!heard_.empty()) return;
  unsure_ = !alarm.wait_for(events_.get(), deaf_ ? kDeafMilliseconds : Alarm::kForever);
}

}  // namespace freshet::io
