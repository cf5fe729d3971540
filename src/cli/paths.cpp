#include "cli/paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/values.hpp"
#include "io/graphalytics.hpp"

namespace freshet::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kSnapshotDigits = 6;
constexpr int kMaxLinks = 40;

struct Use {
  /// As the user said it: `--out a.tsv`.
  std::string words;
  fs::path path;
};

/// The absolute path that links lead to, whether or not the file is there yet.
fs::path resolve(const std::string& path) {
  std::error_code fault;
  fs::path resolved = fs::absolute(path, fault);
  // `weakly_canonical` stops at a link to a file that is not there.
  for (int links = 0; links < kMaxLinks && fs::is_symlink(resolved, fault) && !fs::exists(resolved, fault);
       ++links)
    resolved = resolved.parent_path() / fs::read_symlink(resolved, fault);
  resolved = fs::weakly_canonical(resolved, fault);
  if (fault) return path;
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

/// Devices and pipes, such as /dev/null, hold nothing that could be overwritten.
bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code fault;
  return !fs::is_other(a, fault) && (a == b || fs::equivalent(a, b, fault));
}

bool is_snapshot(const fs::path& path, const fs::path& folder) {
  const std::string stem = path.stem();
  return path.extension() == ".tsv" && stem.size() >= kSnapshotDigits && to_number<std::uint64_t>(stem) &&
         same_file(path.parent_path(), folder);
}

void refuse_clash(const Use& output, const Use& other, bool other_is_input) {
  if (same_file(output.path, other.path) || is_snapshot(other.path, output.path) ||
      is_snapshot(output.path, other.path))
    throw wrong_call(fmt::format("{} would overwrite {}; choose another path", output.words, other.words));
  if (std::error_code fault; other_is_input && fs::is_directory(other.path, fault) &&
                             same_file(output.path.parent_path(), other.path))
    throw wrong_call(
        fmt::format("{} would become a part of {}; choose another folder", output.words, other.words));
}

void refuse_old_snapshots(const std::string& folder) {
  std::error_code fault;
  for (fs::directory_iterator entry(folder, fault), end; !fault && entry != end; entry.increment(fault)) {
    if (is_snapshot(entry->path(), folder))
      throw wrong_call(fmt::format(
          "--snapshots {} already holds snapshots, such as {}; remove them, or choose another folder", folder,
          entry->path().filename().string()));
  }
}

/// Readers take every file in the folder for a part, so it must hold nothing else.
void refuse_crowded_split(const std::string& folder, const std::vector<Use>& outputs) {
  std::error_code fault;
  if (fs::is_directory(folder, fault) && !fs::is_empty(folder, fault))
    throw wrong_call(fmt::format("--split {} is not empty; empty it, or choose another folder", folder));
  for (const Use& output : outputs) {
    if (same_file(output.path.parent_path(), resolve(folder)))
      throw wrong_call(
          fmt::format("{} would become a part of --split {}; choose another folder", output.words, folder));
  }
}

}  // namespace

std::string table_path(const RunOptions& options) {
  if (!options.out.empty()) return options.out;
  return options.changes == "-" || options.events == "-" || options.stats == "-" || !options.split.empty()
             ? ""
             : "-";
}

std::string snapshot_path(const std::string& folder, std::uint64_t batch) {
  return fs::path(folder) / fmt::format("{:0{}}.tsv", batch, kSnapshotDigits);
}

void refuse_clashes(const RunOptions& options, std::vector<std::string> further_inputs) {
  std::vector<std::string>& read = further_inputs;
  read.insert(read.end(), options.inputs.begin(), options.inputs.end());
  read.insert(read.end(), {options.base, options.vertices});
  for (const std::string& path : std::vector(read)) {
    const auto [vertices, properties] = io::companions_of(path);
    read.insert(read.end(), {vertices, properties});
  }
  std::erase(read, "");
  if (std::ranges::count(read, "-") > 1)
    throw wrong_call("standard input can be read only once; name files instead");
  const std::vector<std::string> written{table_path(options), options.changes, options.events, options.stats};
  if (std::ranges::count(written, "-") > 1)
    throw wrong_call("two outputs go to standard output; name a file for one");

  std::vector<Use> outputs;
  const auto add_output = [&](const std::string& flag, const std::string& path) {
    if (path == "-") outputs.push_back({"standard output", resolve("/dev/stdout")});
    if (path != "-" && !path.empty()) outputs.push_back({flag + " " + path, resolve(path)});
  };
  add_output("--out", table_path(options));
  add_output("--changes", options.changes);
  add_output("--events", options.events);
  add_output("--stats", options.stats);
  add_output("--snapshots", options.snapshots == "-" ? "./-" : options.snapshots);
  add_output("--split", options.split == "-" ? "./-" : options.split);
  for (const std::string& path : read) {
    const Use input{"the input " + path, resolve(path == "-" ? "/dev/stdin" : path)};
    for (const Use& output : outputs) refuse_clash(output, input, true);
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    for (std::size_t earlier = 0; earlier < i; ++earlier) refuse_clash(outputs[i], outputs[earlier], false);
  }
  if (!options.snapshots.empty()) refuse_old_snapshots(options.snapshots);
  if (!options.split.empty()) refuse_crowded_split(options.split, outputs);
}

}  // namespace freshet::cli
