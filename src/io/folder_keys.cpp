#include "io/folder_keys.hpp"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>

#include "io/columns.hpp"
#include "io/text.hpp"
#include "io/wrapped_source.hpp"

namespace freshet::io {
namespace {

struct FolderKey {
  std::string name;
  std::string value;
};

/// Turns `%3A` into `:`.
std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned code = 0;
    const char* digits = text.data() + i + 1;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    plain += escape ? static_cast<char>(code) : text[i];
    i += escape ? 2 : 0;
  }
  return plain;
}

class KeyedPart final : public AmendedSource {
 public:
  KeyedPart(std::unique_ptr<Source> rows, std::string path, const std::optional<FolderKey>& time,
            std::optional<FolderKey> weight, const ReadOptions& options)
      : AmendedSource(std::move(rows)), path_(std::move(path)), weight_key_(std::move(weight)) {
    if (!time) return;
    const std::string_view text = time->value;
    const TimeFormat format =
        options.time_unit ? TimeFormat{.unit = options.time_unit} : guess_time_format({&text, 1}, false);
    if (const std::string_view fault = read_time(text, format, time_.emplace()); !fault.empty())
      throw Error(path_, 0, fmt::format("its folder's time {} {}", shown(text), fault));
    note_ = ", time in the folders' " + shown(time->name) + " as " + format.describe();
  }

  bool has_times() const override { return time_ || AmendedSource::has_times(); }
  std::string description() const override { return AmendedSource::description() + note_; }

  void read_weights(WeightUse use) override {
    if (!weight_key_ || use == WeightUse::kIgnored) return AmendedSource::read_weights(use);
    weight_ = to_number(weight_key_->value);
    const std::string_view fault = weight_ ? weight_fault(*weight_, use) : "is not a number";
    if (!fault.empty())
      throw Error(path_, 0,
                  fmt::format("its folder's weight {} {}; rename it", shown(weight_key_->value), fault));
  }

 private:
  void amend(Rows& rows) const override {
    if (time_) rows.times.assign(rows.size(), *time_);
    if (weight_) rows.weights.assign(rows.size(), *weight_);
  }

  std::string path_;
  std::string note_;
  std::optional<FolderKey> weight_key_;
  std::optional<Weight> weight_;
  std::optional<Time> time_;
};

/// Whether the rows have times of their own, beside a `key` that only sounds like one.
bool has_own_times(const std::string& path, ReadOptions options, const FolderKey& key) {
  options.times = TimeUse::kIfNamed;
  const OpenFile file = open_file(path, options);
  if (file.source->has_times()) return true;
  const Layout* layout = file.layout;
  if (layout == nullptr || !layout->header.empty() || layout->width <= layout->roles.id_width()) return false;
  throw Error(path, 0,
              fmt::format("the time could be the folders' {} or a column; pass --columns time={} or time={}",
                          shown(key.name), key.name, layout->width));
}

}  // namespace

OpenFile open_part(const std::string& folder, const std::string& path, const ReadOptions& options) {
  ColumnChoice choice(options.columns);
  std::optional<FolderKey> time;
  std::optional<FolderKey> weight;
  for (const std::filesystem::path& step :
       std::filesystem::path(path).lexically_relative(folder).parent_path()) {
    const std::string name = step.string();
    const FolderKey key{unescaped(name.substr(0, name.find('='))),
                        unescaped(name.substr(name.find('=') + 1))};
    const ColumnChoice::Role role = choice.role_of(key.name, options.vertex_list);
    if (role == &Roles::weight) {
      weight = key;
    } else if (role == &Roles::time) {
      time = key;
    } else if (role != nullptr) {
      throw Error(path, 0,
                  fmt::format("the column {} is only in the folders' names, which {}; write the table again "
                              "without partitioning by it, or give its role to another with --columns",
                              shown(key.name),
                              role == &Roles::op ? "loses the order of the rows" : "can hold no ids"));
    }
  }
  if (weight) choice.turn_off(&Roles::weight);
  const bool time_is_chosen = time && choice.settles(&Roles::time);
  if (time_is_chosen) choice.turn_off(&Roles::time);
  ReadOptions inner = options;
  inner.columns = choice.specification();
  if (time &&
      (options.times == TimeUse::kIgnored ||
       (!time_is_chosen && (options.times == TimeUse::kIfLikely || has_own_times(path, inner, *time)))))
    time.reset();
  if (time) inner.times = TimeUse::kIgnored;
  OpenFile file = open_file(path, inner);
  if (!time && !weight) return file;
  return {std::make_unique<KeyedPart>(std::move(file.source), path, time, weight, options),
          weight ? nullptr : file.layout};
}

}  // namespace freshet::io
