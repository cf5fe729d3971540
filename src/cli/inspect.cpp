// `freshet inspect`: how each input is read, and what it holds.

#include <fmt/format.h>

#include <array>

#include "cli/commands.hpp"
#include "cli/row_census.hpp"
#include "cli/skipped_rows.hpp"
#include "cli/summary.hpp"
#include "cli/terminal.hpp"
#include "cli/values.hpp"
#include "stream/row_pieces.hpp"

namespace freshet::cli {
namespace {

constexpr std::size_t kRowsInspected = 5;

/// Rows as they were understood, with the columns that the source has.
Table table_of(const Rows& rows) {
  constexpr std::array<std::string_view, 4> kOpNames{"add", "delete", "add vertex", "delete vertex"};
  IdColumn ops;
  IdColumn targets;
  IdColumn weights;
  IdColumn times;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    ops.push_back(kOpNames.at(static_cast<std::size_t>(rows.op(row))));
    targets.push_back(is_about_an_edge(rows.op(row)) ? rows.targets[row] : kNoId);
    weights.push_back(std::isnan(rows.weight(row)) ? "" : fmt::to_string(rows.weight(row)));
    if (!rows.times.empty()) times.push_back(to_string(rows.times[row]));
  }
  Table table;
  if (!rows.ops.empty()) table.columns.push_back({"op", std::move(ops)});
  table.columns.push_back({"src", rows.sources});
  table.columns.push_back({"dst", std::move(targets)});
  if (!rows.weights.empty()) table.columns.push_back({"weight", std::move(weights)});
  if (!rows.times.empty()) table.columns.push_back({"time", std::move(times)});
  return table;
}

class Inspection {
 public:
  Inspection(const std::string& path, const RunOptions& call)
      : skipped_([this](const std::string& fault) { faults_.push_back(fault); }) {
    ReadOptions options = call.read;
    options.times = options.time_unit ? TimeUse::kNeeded : TimeUse::kIfLikely;
    options.skip = skipped_.listener();
    const std::unique_ptr<Source> source = open_source(path, options);
    source->read_weights(WeightUse::kKept);
    const bool undirected = call.undirected || source->declares_undirected();
    describe(*source, undirected);

    RowCensus census(undirected);
    if (const std::unique_ptr<Source> vertices = source->take_vertices()) {
      for (std::span<const RowSlice> rows; !(rows = vertices->next(kRowsPerPush)).empty();)
        census.declare(rows);
    }
    for (std::span<const RowSlice> rows; !(rows = source->next(kRowsPerPush)).empty();) {
      for (const RowSlice& slice : rows) {
        const std::size_t count = std::min(slice.size(), kRowsInspected - first_.size());
        if (count != 0) first_.append({slice.rows, slice.begin, slice.begin + count});
      }
      census.add(rows);
    }
    count(census.finish(), source->has_times());
  }

  std::string text() const {
    return first_.size() == 0 ? text_ : fmt::format("{}\n{}", text_, first_rows(table_of(first_)));
  }
  std::uint64_t bad_rows() const { return skipped_.count(); }

 private:
  template <class Value>
  void line(std::string_view label, const Value& value) {
    text_ += fmt::format("{:<19}{}\n", label, printable(fmt::to_string(value)));
  }

  void describe(const Source& source, bool undirected) {
    text_ = printable(source.description()) + "\n\n";
    const InputShape shape = source.shape();
    line("format", shape.format.empty() ? "none" : shape.format);
    if (!shape.separator.empty()) line("separator", shape.separator);
    for (std::size_t i = 0; i < shape.columns.size(); ++i) {
      const auto& [name, role] = shape.columns[i];
      line(fmt::format("column {}", i + 1),
           (role.empty() ? "unused" : role) + (name.empty() ? "" : fmt::format(", named \"{}\"", name)));
    }
    line("edges", undirected ? "undirected" : "directed");
  }

  void count(const RowCensus::Counts& counts, bool timed) {
    line("rows", counts.rows);
    if (counts.deletions != 0) line("deletions", counts.deletions);
    line("vertices", counts.integer_ids + counts.text_ids);
    line("ids", counts.text_ids == 0 ? "integers"
                : counts.integer_ids == 0
                    ? "text"
                    : fmt::format("{} integers, {} text", counts.integer_ids, counts.text_ids));
    if (counts.right_ids != 0)
      line("kinds", fmt::format("{} left, {} right", counts.integer_ids + counts.text_ids - counts.right_ids,
                                counts.right_ids));
    line("loops", counts.loops);
    line("repeats", counts.repeats);
    if (timed && counts.rows != 0) {
      line("times", to_string(counts.earliest) + " to " + to_string(counts.latest));
      line("out of time order", counts.out_of_order);
    }
    if (bad_rows() != 0) line("bad rows", bad_rows());
    for (const std::string& fault : faults_) line("", fault);
  }

  std::vector<std::string> faults_;
  SkippedRows skipped_;
  std::string text_;
  Rows first_;
};

}  // namespace

void inspect(const RunOptions& call) {
  if (call.inputs.empty()) throw wrong_call("name an input: a file, a folder, or - for standard input");
  if (std::ranges::any_of(call.inputs, [](const std::string& path) { return is_kafka(path); }))
    throw wrong_call("a Kafka topic never ends, so it cannot be counted; inspect a file of its messages");
  configure_runtime(call.runtime);
  std::uint64_t bad_rows = 0;
  for (const std::string& path : call.inputs) {
    const Inspection inspection(path, call);
    print(fmt::format("{}{}", &path == call.inputs.data() ? "" : "\n", inspection.text()));
    bad_rows += inspection.bad_rows();
  }
  if (bad_rows != 0 && !call.skip_bad_rows)
    throw Error(fmt::format("found {}; fix such rows, or pass --skip-bad-rows",
                            counted(bad_rows, "bad row", "bad rows")));
}

}  // namespace freshet::cli
