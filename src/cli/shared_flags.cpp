#include "cli/shared_flags.hpp"

#include <array>
#include <cmath>

namespace freshet::cli {

void add_reading_flags(Section& input, RunOptions& options) {
  ReadOptions& read = options.read;
  input.value(
      "--format", "NAME", "text, konect, mtx, dimacs, metis, adjacency, ligra, jsonl or parquet",
      [&read](Text text) { read.format = parse_choice("value of --format", text, kInputFormatNames); });
  input.value("--columns", "ROLES", "src=A,dst=B,weight=C,time=D,op=E, by header name or position from 1",
              [&read](Text text) { read.columns = text; });
  input.value("--separator", "CHAR", "What separates the columns",
              [&read](Text text) { read.separator = parse_separator("--separator", text); });
  input.value("--comments", "CHARS", "The characters that start a comment line",
              [&read](Text text) { read.comments = text; });
  input.yes_or_no("header", "The first row names the columns", "The first row is data", read.header);
  input.flag("--skip-bad-rows", "Leave out malformed rows, and count them", options.skip_bad_rows);
  input.flag("--undirected", "Every edge leads both ways", options.undirected);
  input.flag("--bipartite", "Sources and targets are different vertices, even under one id", read.bipartite);
}

void add_input_flags(CLI::App& command, RunOptions& options) {
  Section input(command, "Input");
  input.path("--base", "FILE", "Load this whole, as batch 0", options.base);
  input.path("--vertices", "FILE", "Declare these vertices, one a line", options.vertices);
  input.count("--batch", "Rows in a batch, such as 500k (default: a whole input)", options.batch, 1);
  add_reading_flags(input, options);
  input.list("--kafka", "SETTING", "A setting for librdkafka, as name=value, or a file of them",
             options.read.kafka);
  input.flag("--simple", "Parallel copies of an edge count once", options.simple);
  input.value("--min-weight", "X", "Leave out lighter rows", [&options](Text text) {
    options.min_weight = to_number<Weight>(text);
    if (!std::isfinite(options.min_weight.value_or(NAN))) throw wrong_value("--min-weight", text, "a number");
  });
}

void add_time_unit_flag(Section& section, ReadOptions& read) {
  using namespace std::chrono_literals;
  static constexpr std::array<std::pair<std::string_view, std::chrono::nanoseconds>, 7> kTimeUnits{
      {{"ns", 1ns}, {"us", 1us}, {"ms", 1ms}, {"s", 1s}, {"min", 1min}, {"h", 1h}, {"d", 24h}}};
  section.choice("--time-unit", "What a time of 1 means (default: told by size)", kTimeUnits, read.time_unit);
}

void add_time_flags(CLI::App& command, RunOptions& options) {
  Section time(command, "Time");
  time.duration("--window", "Keep the edges of this long a time, such as 7d", options.window.length);
  time.duration("--slide", "Make a batch this often (default: the window's length)", options.window.slide);
  time.count("--last", "Keep this many of the latest insertions", options.window.last, 1);
  add_time_unit_flag(time, options.read);
  time.flag("--follow", "Keep reading the last input as it grows, is rotated or gains files", options.follow);
  time.duration("--interval", "Also end a batch by the clock (default: 1s with --follow or Kafka)",
                options.interval);
  time.duration("--lateness", "How long a window waits for live rows that are out of order", options.lateness,
                true);
  time.duration("--deadline", "Pause iterating after this long, and take the next batch", options.deadline,
                true);
}

void add_output_flags(CLI::App& command, RunOptions& options) {
  Section output(command, "Output");
  Selection& selection = options.selection;
  output.path("--out", "FILE", "The final table: .tsv, .csv, .jsonl or .parquet (default: standard output)",
              options.out);
  output.duration("--out-every", "Replace --out this often while the run goes on", options.out_every, true);
  output.count("--top", "Only the N highest rows", selection.top, 1);
  output.value("--by", "COLUMN",
               "What --top ranks by (default: the first score, or else size), or --path-to follows",
               [&selection](Text text) { selection.by = text; });
  output.flag("--sizes", "List components or communities and their sizes instead of vertices",
              selection.sizes);
  output.value("--path-to", "ID", "Only the rows of the path to this vertex, from its start",
               [&selection](Text text) {
                 if (text.empty()) throw wrong_value("--path-to", text, "the id of a vertex");
                 selection.path_to = text;
               });
  output.path("--changes", "FILE", "The rows that each batch adds, changes or removes", options.changes);
  output.share("--change-threshold", "How far a real value moves before it has changed (default: 1%)",
               options.change_threshold);
  output.path("--events", "FILE", "The components that appear, merge, split, are renamed or vanish",
              options.events);
  output.path("--snapshots", "DIR", "The whole table after every batch", options.snapshots);
  output.path("--stats", "FILE", "One JSON line for each batch", options.stats);
  output.flag("--quiet", "No notes and no progress bar", options.quiet);
}

void add_threads_flag(Section& section, RuntimeOptions& runtime) {
  section.value("--threads", "N", "Threads to use (default: the physical cores allowed)",
                [&runtime](Text text) {
                  runtime.threads =
                      static_cast<unsigned>(parse_count("--threads", text, 1, RuntimeOptions::kMaxThreads));
                });
}

void add_machine_flags(Section& section, RuntimeOptions& runtime) {
  static constexpr std::array<std::pair<std::string_view, NumaPolicy>, 3> kNumaNames{
      {{"local", NumaPolicy::kLocal}, {"interleave", NumaPolicy::kInterleave}, {"off", NumaPolicy::kOff}}};
  add_threads_flag(section, runtime);
  section.choice("--numa", "Where memory is placed (default: local)", kNumaNames, runtime.numa);
  section.value("--memory-limit", "SIZE",
                "Stop rather than use more, such as 4G (default: what the machine or cgroup allows)",
                [&runtime](Text text) { runtime.memory_limit = parse_size("--memory-limit", text); });
}

}  // namespace freshet::cli
