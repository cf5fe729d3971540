#include "freshet/stream/session.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "freshet/base/error.hpp"
#include "freshet/partition/placement.hpp"
#include "stream/wrong_call.hpp"

namespace freshet {
namespace {

/// The most rows that are staged at once: work for every thread, in a few tens of megabytes.
constexpr std::size_t kPieceRows = std::size_t{1} << 20;

/// The algorithm whose groups have events: `wcc`, or else the first that has groups.
const Follower& grouping_of(const Results& results) {
  const Follower* first = nullptr;
  for (const Follower* follower : results.followers()) {
    if (dynamic_cast<const Grouping*>(follower->algorithm.get()) == nullptr) continue;
    if (follower->description.name == "wcc") return *follower;
    if (first == nullptr) first = follower;
  }
  if (first != nullptr) return *first;
  throw wrong_call("events are about components or communities, and these results have none; add wcc");
}

}  // namespace

Session::Session(const SessionOptions& options)
    : recompute_(options.recompute),
      deadline_(options.deadline),
      placement_(options.placement),
      graph_(options.graph),
      current_{.batch = options.first_batch} {
  if (recompute_ && !options.graph.keep_edges)
    throw wrong_call("recomputing needs a graph that keeps its edges");
  if (placement_ && !options.graph.keep_edges)
    throw wrong_call("a placement needs a graph that keeps its edges");
  if (deadline_ && *deadline_ < Duration::zero()) throw wrong_call("a deadline must be 0 or more");
  if (deadline_ && recompute_)
    throw wrong_call("a deadline resumes from the last values, which recomputing discards; choose one");
}

Session::~Session() = default;

std::string Session::next_program_name() const {
  return "value" + (followers_.empty() ? "" : std::to_string(followers_.size() + 1));
}

void Session::require_intact() const {
  if (failed_) throw Error("an earlier batch failed halfway, so the results are wrong; start a new session");
}

void Session::require_no_open_batch() const {
  require_intact();
  if (open_) throw wrong_call("a batch is being staged; commit it first");
}

const Follower& Session::attach(Description description, FunctionRef<std::unique_ptr<Algorithm>()> make) {
  require_no_open_batch();
  if (!graph_.options().keep_edges && graph_.edge_count() != 0)
    throw wrong_call("this graph has not kept its edges; follow " + description.name +
                     " before the first batch");
  std::unique_ptr<Algorithm> algorithm = make();
  algorithm->pause_at(Deadline(deadline_));
  algorithm->start();
  if (description.columns_vary) {
    Table table;
    algorithm->append_columns({}, table);
    description.columns.clear();
    for (const Column& column : table.columns) description.columns.push_back({.name = column.name});
  }
  return followers_.emplace_back(Follower{std::move(description), std::move(algorithm)});
}

Results Session::follow(const Description& description, const Arguments& arguments) {
  if (const Parameter* missing = arguments.missing())
    throw wrong_call(description.name + " needs the parameter " + missing->name + "; set it to " +
                     missing->allowed());
  const auto make = [&] {
    const Needs needs = description.needs(arguments);
    if (needs.edges && !graph_.options().keep_edges)
      throw wrong_call(description.name + " needs a graph that keeps its edges");
    if (needs.weights != WeightUse::kIgnored) graph_.require_weights(needs.weights);
    return description.make(graph_, arguments);
  };
  return {graph_, {&attach(description, make)}};
}

Results Session::results() const {
  std::vector<const Follower*> all;
  for (const Follower& follower : followers_) all.push_back(&follower);
  return {graph_, std::move(all)};
}

void Session::require_own(const Results& results) const {
  if (&results.graph() != &graph_) throw wrong_call("these results belong to another session");
}

const Changes& Session::watch(const Results& results, double threshold) {
  require_no_open_batch();
  require_own(results);
  const Changes& changes = watchers_.emplace_back(results, threshold, last_.batch);
  for (Follower& follower : followers_) {
    if (std::ranges::count(results.followers(), &follower) != 0)
      follower.algorithm->report_to(&follower.touched);
  }
  return changes;
}

const Events& Session::watch_events(const Results& results) {
  require_no_open_batch();
  require_own(results);
  const Follower& chosen = grouping_of(results);
  for (const Events& events : events_) {
    if (events.follows(chosen)) return events;
  }
  const auto follower = std::ranges::find(followers_, &chosen, [](const Follower& one) { return &one; });
  return events_.emplace_back(graph_, *follower, last_.batch);
}

std::unique_ptr<Source> Session::open(const std::string& path, const ReadOptions& options) const {
  ReadOptions sided = options;
  sided.bipartite |= graph_.options().bipartite;
  std::unique_ptr<Source> source = open_source(path, sided);
  if (source->is_bipartite() && !graph_.options().bipartite)
    throw Error(path, 0, "its sources and targets are apart; read it into a graph that is bipartite");
  if (source->declares_undirected() && !graph_.options().undirected)
    throw Error(path, 0, "its edges lead both ways; read it into a graph that is undirected");
  const WeightUse for_deletions = source->can_delete() ? WeightUse::kKept : WeightUse::kIgnored;
  if (!options.vertex_list) source->read_weights(std::max(graph_.weight_use(), for_deletions));
  return source;
}

const BatchStats& Session::apply(const Rows& rows) {
  const RowSlice all{&rows, 0, rows.size()};
  stage({&all, 1});
  return commit();
}

bool Session::apply(Source& source, std::size_t limit) {
  require_intact();
  try {
    if (stage(source, limit, [](std::span<const RowSlice>) {}) == 0) return false;
  } catch (const Error&) {
    if (open_ && !failed_) commit();
    throw;
  }
  commit();
  return true;
}

void Session::stage(std::span<const RowSlice> rows) {
  clock_ = {};
  store(rows);
}

std::size_t Session::stage(Source& source, std::size_t limit,
                           FunctionRef<void(std::span<const RowSlice>)> observe) {
  require_intact();
  std::size_t staged = 0;
  while (staged < limit) {
    clock_ = {};
    const std::span<const RowSlice> piece = source.next(std::min(limit - staged, kPieceRows));
    current_.read_ms += clock_.lap_ms();
    if (piece.empty()) break;
    store(piece);
    observe(piece);
    for (const RowSlice& slice : piece) staged += slice.size();
  }
  return staged;
}

void Session::store(std::span<const RowSlice> rows) {
  require_intact();
  failed_ = true;
  try {
    graph_.stage(rows);
  } catch (const Error&) {
    failed_ = !graph_.intact();
    throw;
  }
  if (!std::exchange(open_, true)) {
    for (Follower& follower : followers_) follower.compute_ms = 0;
  }
  // A graph without edges has only its delta to hold them, so that must stay small.
  if (!graph_.options().keep_edges) advance(deadline_);
  current_.store_ms += clock_.lap_ms();
  failed_ = false;
}

/// Commits what is staged to the graph, and has the algorithms follow.
void Session::advance(std::optional<Duration> limit) {
  const Delta& delta = graph_.commit();
  if (placement_ && graph_.vertex_bound() != 0) {
    place_vertices(graph_, *placement_);
    placement_.reset();
  }
  current_.counts += delta.counts;
  current_.departed = delta.departed;
  current_.store_ms += clock_.lap_ms();
  const Deadline deadline(limit);
  for (Follower& follower : followers_) {
    if (limit) follower.algorithm->pause_at(deadline);
    recompute_ ? follower.algorithm->recompute() : follower.algorithm->update(delta);
    const double took = clock_.lap_ms();
    follower.compute_ms += took;
    current_.compute_ms += took;
  }
  for (Changes& changes : watchers_) changes.note(delta);
  for (Events& events : events_) events.note(delta);
}

bool Session::paused() const {
  return std::ranges::any_of(followers_,
                             [](const Follower& follower) { return follower.algorithm->paused(); });
}

const BatchStats& Session::commit() { return commit_within(deadline_); }

const BatchStats& Session::settle() {
  require_no_open_batch();
  // A deadline that never comes, so that the figures are the same as in other batches.
  return commit_within(deadline_ ? std::optional(kLongestDuration) : std::nullopt);
}

const BatchStats& Session::commit_within(std::optional<Duration> limit) {
  require_intact();
  clock_ = {};
  if (!open_) store({});
  failed_ = true;
  if (graph_.options().keep_edges) advance(limit);
  open_ = false;
  if (!watchers_.empty() || !events_.empty()) {
    for (Changes& changes : watchers_) changes.collect(current_.batch);
    for (Events& events : events_) events.collect(current_.batch);
    for (Follower& follower : followers_) follower.touched.clear();
    current_.publish_ms = clock_.lap_ms();
  }
  failed_ = false;
  last_ = std::exchange(current_, {.batch = current_.batch + 1});
  return last_;
}

}  // namespace freshet
