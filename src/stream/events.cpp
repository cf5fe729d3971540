#include "freshet/stream/events.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "freshet/base/error.hpp"
#include "io/table_text.hpp"
#include "stream/lineage.hpp"

namespace freshet {
namespace {

using Kind = Event::Kind;

/// Calls `visit(run)` for each run of `overlaps` that agree in `side`.
template <class Visit>
void for_each_run(std::span<Overlap> overlaps, Vertex Overlap::*side, const Visit& visit) {
  for (std::size_t begin = 0, end = 0; begin < overlaps.size(); begin = end) {
    while (end < overlaps.size() && overlaps[end].*side == overlaps[begin].*side) ++end;
    if (overlaps[begin].*side != kNoVertex) visit(overlaps.subspan(begin, end - begin));
  }
}

/// Those of a `run` that have a group on the `other` side.
std::span<const Overlap> within_graph(std::span<Overlap> run, Vertex Overlap::*other) {
  return {run.begin(), std::partition(run.begin(), run.end(),
                                      [&](const Overlap& one) { return one.*other != kNoVertex; })};
}

Id subject(const Event& event) {
  return (event.kind == Kind::kMerge || event.kind == Kind::kAppear ? event.after : event.before)
      .front()
      .label;
}

/// An id as a table in JSON Lines has it.
std::string json_id(Id id) {
  io::TableText text;
  io::TableFormatter formatter("events", Output::Format::kJsonLines);
  id.is_right() ? formatter.append_value(Id(id.to_string()), text) : formatter.append_value(id, text);
  return std::string(text.view());
}

void append_groups(fmt::memory_buffer& line, std::string_view side, std::span<const Event::Group> groups) {
  fmt::format_to(fmt::appender(line), FMT_COMPILE(",\"{}\":["), side);
  for (const Event::Group& group : groups) {
    fmt::format_to(fmt::appender(line), FMT_COMPILE("{}{{\"label\":{},\"size\":{},\"shared\":{}}}"),
                   &group == groups.data() ? "" : ",", json_id(group.label), group.size, group.shared);
  }
  line.push_back(']');
}

}  // namespace

std::string_view to_string(Event::Kind kind) {
  constexpr std::array<std::string_view, 5> kNames{"vanish", "split", "merge", "rename", "appear"};
  return kNames.at(static_cast<std::size_t>(kind));
}

class Events::State {
 public:
  State(const Graph& graph, Follower& follower)
      : graph_(graph), follower_(follower), grouping_(dynamic_cast<Grouping&>(*follower.algorithm)) {
    moves_.moved.everything = true;
  }

  void listen() {
    reports_moves_ = grouping_.report_moves_to(&moves_);
    if (!reports_moves_) grouping_.report_to(&follower_.touched);
  }

  const Follower& follower() const { return follower_; }
  std::uint64_t batch() const { return batch_; }
  std::span<const Event> list() const { return events_; }

  void note(const Delta& delta) {
    moves_.moved.add(delta.arrived);
    moves_.moved.add(delta.departed);
  }

  void collect(std::uint64_t batch) {
    batch_ = batch;
    if (!reports_moves_) {
      moves_.moved.everything = moves_.moved.everything || follower_.touched.everything;
      moves_.moved.add(follower_.touched.vertices);
    }
    lineage_.follow(moves_.moved, moves_.relabelled, overlaps_);
    moves_.moved.clear();
    moves_.relabelled.clear();
    classify();
  }

 private:
  void classify() {
    events_.clear();
    groups_.clear();
    // Events point into this, so it must not grow: each side lists an overlap and its group at most once.
    groups_.reserve(4 * overlaps_.size());
    split_.grow(graph_.vertex_bound());
    for_each_run(overlaps_, &Overlap::before, [&](std::span<Overlap> run) {
      const std::span<const Overlap> heirs = within_graph(run, &Overlap::after);
      if (heirs.size() == 1) return;
      add(heirs.empty() ? Kind::kVanish : Kind::kSplit, whole(before(run[0]), heirs),
          parts(heirs, &State::after));
      split_.set(run[0].before);
    });
    std::ranges::sort(overlaps_, {}, &Overlap::after);
    for_each_run(overlaps_, &Overlap::after, [&](std::span<Overlap> run) {
      const std::span<const Overlap> sources = within_graph(run, &Overlap::before);
      if (sources.size() == 1 && (run[0].before == run[0].after || split_[run[0].before])) return;
      const Kind kind = sources.empty() ? Kind::kAppear : sources.size() == 1 ? Kind::kRename : Kind::kMerge;
      add(kind, parts(sources, &State::before), whole(after(run[0]), sources));
    });
    for (const Overlap& overlap : overlaps_) {
      if (overlap.before != kNoVertex) split_.reset(overlap.before);
    }
    std::ranges::sort(events_, {}, [](const Event& event) { return std::pair(event.kind, subject(event)); });
  }

  Event::Group before(const Overlap& overlap) const {
    return {graph_.ids()[overlap.before], overlap.size_before, overlap.shared};
  }
  Event::Group after(const Overlap& overlap) const {
    return {graph_.ids()[overlap.after], grouping_.members(overlap.after), overlap.shared};
  }

  /// The side of an event that has one `group`, and the side that has one for each of `overlaps`.
  std::span<const Event::Group> whole(Event::Group group, std::span<const Overlap> overlaps) {
    group.shared = 0;
    for (const Overlap& overlap : overlaps) group.shared += overlap.shared;
    return {&groups_.emplace_back(group), 1};
  }
  std::span<const Event::Group> parts(std::span<const Overlap> overlaps,
                                      Event::Group (State::*side)(const Overlap&) const) {
    for (const Overlap& overlap : overlaps) groups_.push_back((this->*side)(overlap));
    const std::span<Event::Group> listed = std::span(groups_).last(overlaps.size());
    std::ranges::sort(listed, {}, &Event::Group::label);
    return listed;
  }

  void add(Kind kind, std::span<const Event::Group> from, std::span<const Event::Group> to) {
    events_.push_back({kind, from, to});
  }

  const Graph& graph_;
  Follower& follower_;
  Grouping& grouping_;
  /// If not, `moves_` is filled from the vertices that the algorithm touches.
  bool reports_moves_ = false;
  Moves moves_;
  Lineage lineage_{graph_, grouping_};
  Buffer<Overlap> overlaps_;
  /// Marks the old labels of groups that have split or vanished, while events are made.
  Bitmap split_;

  std::uint64_t batch_ = 0;
  std::vector<Event> events_;
  std::vector<Event::Group> groups_;
};

Events::Events(const Graph& graph, Follower& follower, std::uint64_t batch)
    : state_(std::make_unique<State>(graph, follower)) {
  state_->collect(batch);
  // Last, so that a failure leaves the algorithm no dangling pointer.
  state_->listen();
}

Events::~Events() = default;

std::uint64_t Events::batch() const { return state_->batch(); }

std::span<const Event> Events::list() const { return state_->list(); }

bool Events::follows(const Follower& follower) const { return &follower == &state_->follower(); }

void Events::note(const Delta& delta) { state_->note(delta); }

void Events::collect(std::uint64_t batch) { state_->collect(batch); }

void Events::write(Output& output) const {
  fmt::memory_buffer line;
  for (const Event& event : list()) {
    line.clear();
    fmt::format_to(fmt::appender(line), FMT_COMPILE("{{\"batch\":{},\"event\":\"{}\""), batch(),
                   to_string(event.kind));
    append_groups(line, "before", event.before);
    append_groups(line, "after", event.after);
    line.append(std::string_view("}\n"));
    output.write({line.data(), line.size()});
  }
}

}  // namespace freshet
