// Files are known by their identity, so one that is renamed is not read twice. Any of them may still grow.

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "io/follow.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

namespace fs = std::filesystem;

/// Files that have lost their names are looked for, and then forgotten, once there are about this many.
constexpr std::size_t kNamelessFiles = 256;
/// The halves of a renaming come together, or nearly.
constexpr std::size_t kDeparturesKept = 16;

class FolderFollower final : public Follower {
 public:
  FolderFollower(const std::string& folder, const std::stop_token& stop) : Follower(stop), folder_(folder) {
    watch().add_folder(folder);
  }

 private:
  struct Entry {
    /// Null for what is not read.
    std::shared_ptr<GrowingFile> file;
    std::uint64_t arrival = 0;
    /// The last listing of the folder that had it, or that came before it.
    std::uint64_t listing = 0;
  };
  /// The first half of a renaming.
  struct Departure {
    std::uint32_t cookie;
    bool moved_in;
  };
  /// What has happened to each name, as an inotify mask.
  using Changes = std::map<std::string, std::uint32_t, NaturalOrder>;

  Files find_changed(Watch& watch) override {
    Changes changes;
    bool list = entries_.size() > 2 * names_.size() + kNamelessFiles;
    for (const Watch::Event& event : watch.take()) {
      list |= event.name.empty();
      if (event.name.empty() || !is_data_file(event.name)) continue;
      changes[event.name] |= event.mask;
      track_moves(event);
    }
    if (list) add_all_names(changes);
    for (const auto& [name, mask] : changes) take_over_if_compressed(name, changes);
    look_at_all(changes, watch);
    // One listing can miss a file that is renamed meanwhile.
    for (auto entry = entries_.begin(); list && entry != entries_.end();)
      entry = entry->second.listing + 2 <= listings_ ? forget(entry) : std::next(entry);

    Files files;
    for (auto& [arrival, file] : std::exchange(changed_, {})) files.push_back(std::move(file));
    return files;
  }

  Files all_files() const override {
    Files files;
    for (const auto& [identity, entry] : entries_) {
      if (entry.file) files.push_back(entry.file);
    }
    return files;
  }

  /// Only the order of events tells whether the file that has a name in the end was moved in.
  void track_moves(const Watch::Event& event) {
    if ((event.mask & IN_MOVED_FROM) != 0) {
      departures_.push_back({event.cookie, moved_in_.erase(event.name) != 0});
      if (departures_.size() > kDeparturesKept) departures_.pop_front();
    } else if ((event.mask & (IN_MOVED_TO | IN_CREATE | IN_MODIFY | IN_DELETE)) != 0) {
      const auto from = std::ranges::find(departures_, event.cookie, &Departure::cookie);
      moved_in_.erase(event.name);
      if ((event.mask & IN_MOVED_TO) != 0 && (from == departures_.end() || from->moved_in))
        moved_in_.insert(event.name);
    }
  }

  /// What is found under a name may be newer than the events at hand. Those that come meanwhile show where.
  void look_at_all(const Changes& changes, Watch& watch) {
    std::vector<std::optional<FileStatus>> found;
    for (const auto& [name, mask] : changes) found.push_back(status_of(folder_ / name));
    std::map<std::string, std::uint32_t> since;
    for (const Watch::Event& event : watch.peek()) since[event.name] |= event.mask;
    auto status = found.begin();
    for (const auto& [name, mask] : changes) look_at(name, *status++, mask, since[name]);
  }

  void add_all_names(Changes& changes) {
    ++listings_;
    for (const auto& [name, identity] : names_) changes[name] |= Watch::kAnything;
    std::error_code fault;
    for (fs::directory_iterator entry(folder_, fault), end; !fault && entry != end; entry.increment(fault)) {
      if (is_data_file(entry->path().string())) changes[entry->path().filename()] |= Watch::kAnything;
    }
    if (fault) throw system_failure(folder_, "read", fault.value());
  }

  /// If `name` is a known file that was compressed, and perhaps renamed first, all since the last look, has
  /// that file go on under it.
  void take_over_if_compressed(const fs::path& name, const Changes& changes) {
    const std::string stem = name.stem();
    if (!is_packing_suffix(name.extension().string()) || names_.contains(name) || status_of(folder_ / stem))
      return;
    auto original = names_.find(stem);
    const bool renamed =
        original == names_.end() && changes.contains(stem) && (changes.at(stem) & IN_MOVED_TO) != 0;
    for (const auto& [other, mask] : changes) {
      if (renamed && (mask & IN_MOVED_FROM) != 0 && stem.starts_with(other) && names_.contains(other))
        original = names_.find(other);
    }
    const std::optional<FileStatus> status = status_of(folder_ / name);
    if (!status || original == names_.end()) return;
    auto entry = entries_.extract(original->second);
    names_.erase(original);
    if (!entry || !entry.mapped().file) return;
    entry.key() = status->identity;
    entry.mapped().file->go_on_packed(status->identity);
    entries_.erase(status->identity);
    entries_.insert(std::move(entry));
  }

  /// `mask` is what had happened to `name` before it was found to have `status`, and `since` perhaps after.
  void look_at(const std::string& name, const std::optional<FileStatus>& status, std::uint32_t mask,
               std::uint32_t since) {
    if (const auto known = names_.find(name); known != names_.end()) {
      const auto entry = entries_.find(known->second);
      const bool removed = (mask & (IN_DELETE | IN_MOVED_TO)) != 0 && ((mask | since) & IN_MOVED_FROM) == 0;
      if (removed && entry != entries_.end() && (!status || status->identity != known->second)) forget(entry);
      names_.erase(known);
    }
    if (!status) return;

    const auto [place, is_new] = entries_.try_emplace(status->identity);
    Entry& entry = place->second;
    if (is_new) entry = {welcome(name, *status), ++arrivals_};
    entry.listing = listings_;
    names_[name] = status->identity;
    if (!entry.file) return;
    if (since == 0 && moved_in_.erase(name) != 0) entry.file->declare_whole();
    entry.file->rename(folder_ / name);
    entry.file->grow(status->size, is_new || (mask & ~std::uint32_t{IN_MODIFY}) != 0);
    changed_[entry.arrival] = entry.file;
  }

  std::shared_ptr<GrowingFile> welcome(const fs::path& name, const FileStatus& status) {
    const std::string path = folder_ / name;
    if (!status.regular) {
      tell_user(path + ": left out, as only the folder's own files are followed");
      return nullptr;
    }
    if (is_packing_suffix(name.extension().string()) && names_.contains(name.stem())) {
      tell_user(path + ": left out, as it is taken for a compressed copy of " + name.stem().string());
      return nullptr;
    }
    return std::make_shared<GrowingFile>(path, status.identity);
  }

  using Entries = std::map<FileIdentity, Entry>;

  Entries::iterator forget(Entries::iterator entry) {
    if (const std::shared_ptr<GrowingFile>& file = entry->second.file) {
      file->retire();
      changed_[entry->second.arrival] = file;
    }
    return entries_.erase(entry);
  }

  fs::path folder_;
  Entries entries_;
  std::map<std::string, FileIdentity> names_;
  std::map<std::uint64_t, std::shared_ptr<GrowingFile>> changed_;
  /// The names of files that were moved in, and so are finished, but have yet to be told.
  std::set<std::string> moved_in_;
  std::deque<Departure> departures_;
  std::uint64_t arrivals_ = 0;
  std::uint64_t listings_ = 0;
};

}  // namespace

std::unique_ptr<ChunkFeed> follow_folder(const std::string& folder, const std::stop_token& stop) {
  return std::make_unique<FolderFollower>(folder, stop);
}

}  // namespace freshet::io
