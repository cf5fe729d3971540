#include "io/folder_source.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "io/bytes.hpp"
#include "io/folder_keys.hpp"
#include "io/graphalytics.hpp"
#include "io/later_parts.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

/// Returns whether a job has left its mark of success there.
bool add_parts(const std::string& folder, std::vector<std::string>& paths) {
  std::error_code fault;
  bool finished_job = false;
  for (std::filesystem::directory_iterator entry(folder, fault), end; !fault && entry != end;
       entry.increment(fault)) {
    const std::string path = entry->path().string();
    const std::string name = entry->path().filename().string();
    finished_job |= name == "_SUCCESS";
    if (is_among(name, {"_delta_log", ".hoodie"})) {
      throw Error(
          folder, 0,
          "this is a Delta or Hudi table, whose files include rows that it has dropped; export it as plain "
          "Parquet");
    }
    const bool keyed = name.find('=') != std::string::npos && !name.starts_with('.');
    if (std::error_code ignored; keyed && entry->is_directory(ignored)) {
      add_parts(path, paths);
      continue;
    }
    if (!is_data_file(path) || accompanies_edges(path)) continue;
    paths.push_back(path);
    if (std::error_code ignored; !entry->is_regular_file(ignored)) {
      throw Error(
          path, 0,
          "a folder of parts may hold only files, and folders named key=value; name the files or the inner "
          "folders instead");
    }
  }
  if (fault) throw system_failure(folder, "read", fault.value());
  return finished_job;
}

class FolderSource final : public Source {
 public:
  FolderSource(std::string folder, ReadOptions options)
      : folder_(std::move(folder)), options_(std::move(options)), timed_(options_.times == TimeUse::kNeeded) {
    for (const std::string& path : list_parts(folder_)) {
      const OpenFile file = open_part(folder_, path, options_);
      const Source& source = *file.source;
      Part& part = parts_.emplace_back(Part{path, std::nullopt, source.progress().total_bytes.value_or(0)});
      if (file.layout != nullptr) part.layout = *file.layout;
      total_bytes_ += part.bytes;
      can_delete_ |= source.can_delete();
      undirected_ |= source.declares_undirected();
      if (part.layout && !part.layout->has_rows) continue;
      if (model_) {
        compare_with_model(part, source);
      } else {
        model_ = parts_.size() - 1;
        timed_ = source.has_times();
        bipartite_ = source.is_bipartite();
        shape_ = source.shape();
      }
    }
  }

  bool can_delete() const override { return can_delete_; }
  bool declares_undirected() const override { return undirected_; }
  bool is_bipartite() const override { return bipartite_; }
  bool has_times() const override { return timed_; }
  InputShape shape() const override { return model_ ? open(*model_)->shape() : InputShape(); }

  void read_weights(WeightUse use) override {
    weight_use_ = use;
    for (Part& part : parts_) {
      if (part.layout) part.layout->use_weights(use, part.path);
    }
    if (model_) open(*model_);
  }

  std::string description() const override {
    return fmt::format(
        "{}: {} part{}, {}", folder_, parts_.size(), parts_.size() == 1 ? "" : "s",
        model_ ? open(*model_)->description().substr(parts_[*model_].path.size() + 2) : "no rows");
  }

  std::span<const RowSlice> next(std::size_t limit) override {
    for (; part_ < parts_.size(); bytes_done_ += parts_[part_++].bytes) {
      if (!source_) source_ = open(part_);
      if (const std::span<const RowSlice> rows = source_->next(limit); !rows.empty() || limit == 0)
        return rows;
      source_.reset();
    }
    return {};
  }

  ReadProgress progress() const override {
    return {bytes_done_ + (source_ ? source_->progress().bytes : 0), total_bytes_};
  }

 private:
  struct Part {
    std::string path;
    std::optional<Layout> layout;
    std::uint64_t bytes = 0;
  };

  std::unique_ptr<Source> open(std::size_t part) const {
    std::unique_ptr<Source> source = open_part(folder_, parts_[part].path, options_).source;
    source->read_weights(weight_use_);
    return source;
  }

  void compare_with_model(const Part& part, const Source& source) const {
    const Part& model = parts_[*model_];
    const auto refuse_if = [&](bool wrong, std::string_view cause, std::string_view remedy) {
      if (wrong) throw Error(part.path, 0, fmt::format("{} {}; {}", cause, model.path, remedy));
    };
    refuse_if(source.shape().format != shape_.format || source.is_bipartite() != bipartite_,
              "its format is unlike that of", "name the files one by one");
    refuse_if(part.layout && model.layout && !columns_agree(*model.layout, *part.layout),
              "its header is unlike that of", "give all parts the same one");
    refuse_if(source.has_times() != timed_, "times are in only one of this and",
              "give all parts the same columns");
    if (!part.layout || !model.layout) return;
    const TimeFormat& expected = model.layout->time_format;
    const TimeFormat& found = part.layout->time_format;
    refuse_if(
        expected.unit && found.unit && expected.describe() != found.describe(),
        fmt::format("its times look like {}, and not like the {} of", found.describe(), expected.describe()),
        "pass --time-unit, or name the files one by one");
  }

  std::string folder_;
  ReadOptions options_;
  WeightUse weight_use_ = WeightUse::kIgnored;
  std::vector<Part> parts_;
  /// The first part that has edges, and what it is like.
  std::optional<std::size_t> model_;
  InputShape shape_;
  bool timed_;
  bool bipartite_ = options_.bipartite;
  bool can_delete_ = false;
  bool undirected_ = false;

  std::size_t part_ = 0;
  std::unique_ptr<Source> source_;
  std::uint64_t bytes_done_ = 0;
  std::uint64_t total_bytes_ = 0;
};

}  // namespace

std::vector<std::string> list_parts(const std::string& folder) {
  std::vector<std::string> paths;
  if (!add_parts(folder, paths) && paths.empty())
    throw Error(folder, 0, "the folder holds no data file; check the path");
  std::ranges::sort(paths, NaturalOrder());
  return paths;
}

std::unique_ptr<Source> open_folder(const std::string& folder, const ReadOptions& options) {
  return std::make_unique<FolderSource>(folder, options);
}

}  // namespace freshet::io
