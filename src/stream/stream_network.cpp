#include "stream/stream_network.hpp"

#include <algorithm>

#include "freshet/base/error.hpp"
#include "stream/wrong_call.hpp"

namespace freshet {

void GraphStream::Node::push(std::span<const RowSlice> rows) {
  open_ = true;
  if (session) session->stage(rows);
  for (const auto& output : outputs) output->push(rows);
}

void GraphStream::Node::show() {
  for (const auto& visit : visitors) visit(Snapshot(*session, last_cut_));
  last_cut_ = {.window = last_cut_.window};
}

void GraphStream::Node::cut(const Cut& cut) {
  open_ = false;
  last_cut_ = cut;
  if (session) session->commit();
  show();
  for (const auto& output : outputs) output->cut(cut);
}

void GraphStream::Node::reach(Time time) {
  for (const auto& output : outputs) output->reach(time);
}

std::optional<Moment> GraphStream::Node::idle() {
  bool more = session && !open_ && session->paused();
  if (more) {
    session->commit();
    show();
  }
  for (const auto& output : outputs) more = output->idle() || more;
  return more ? std::optional(Moment()) : std::nullopt;
}

void GraphStream::Node::finish() {
  if (session && session->paused()) {
    session->settle();
    show();
  }
  for (const auto& output : outputs) output->finish();
}

GraphStream::Network::Network(StreamOptions options, std::string path)
    : options_(std::move(options)), path_(std::move(path)) {
  if (options_.interval && *options_.interval <= Duration()) throw wrong_call("an interval must be above 0");
  nodes_.emplace_back().traits = {
      .undirected = options_.undirected, .insert_only = options_.insert_only, .exact = options_.insert_only};
}

void GraphStream::Network::require_unfed() const {
  if (entry_ != nullptr) throw wrong_call("this stream has missed rows; connect it before the first are fed");
}

GraphStream::Node& GraphStream::Network::add_node() {
  require_unfed();
  return nodes_.emplace_back();
}

void GraphStream::Network::note_window(const WindowOptions& window) {
  times_ = std::max(times_, window.by_time() ? TimeUse::kNeeded : TimeUse::kIfNamed);
  longest_window_ = std::max({longest_window_, window.length, window.slide});
}

TimeOrderOptions GraphStream::Network::live_order() const {
  return live_time_order(options_.lateness, longest_window_, options_.read.report);
}

void GraphStream::Network::connect(std::optional<TimeOrderOptions> order) {
  entry_ = &batcher_.emplace(options_.batch, first());
  if (order) entry_ = &order_.emplace(std::move(*order), *entry_);
}

void GraphStream::Network::guard(FunctionRef<void()> step) {
  if (std::exchange(ended_, true)) throw wrong_call("this stream has finished or failed; make a new one");
  step();
  ended_ = false;
}

void GraphStream::Network::apply(const Rows& rows) {
  if (!path_.empty()) throw wrong_call("this stream reads " + path_ + "; call run");
  if (options_.insert_only && std::ranges::any_of(rows.ops, [](Op op) { return deletes(op); }))
    throw Error("a row deletes, but the stream is insert-only; make it without that option");
  guard([&] {
    if (entry_ == nullptr) connect(times_ == TimeUse::kNeeded ? std::optional(live_order()) : std::nullopt);
    const RowSlice all{&rows, 0, rows.size()};
    entry_->push({&all, 1});
    if (!options_.batch) entry_->cut({});
  });
}

void GraphStream::Network::finish() {
  guard([&] {
    if (entry_ != nullptr) entry_->finish();
  });
  ended_ = true;
}

void GraphStream::Network::run() {
  if (path_.empty()) throw wrong_call("this stream has no input to run on; call apply, or make it with read");
  guard([&] {
    ReadOptions read = options_.read;
    read.times = std::max(read.times, times_);
    const std::unique_ptr<Source> source = open_source(path_, read);
    if (source->declares_undirected() && !options_.undirected)
      throw Error(path_, 0, "its edges lead both ways; make the stream undirected");
    if (source->is_bipartite() && !read.bipartite)
      throw Error(path_, 0, "its sources and targets are apart; set read.bipartite");
    if (source->can_delete() && options_.insert_only)
      throw Error(path_, 0, "its rows can delete; make the stream without insert_only");
    WeightUse weights = WeightUse::kKept;
    for (const Node& node : nodes_) {
      if (node.session && node.traits.weights_as_given)
        weights = std::max(weights, node.session->graph().weight_use());
    }
    source->read_weights(weights);

    std::optional<TimeOrderOptions> order;
    if (source->has_times()) order = source->is_live() ? live_order() : whole_time_order({&path_, 1}, read);
    connect(order);
    // Declared vertices have no times, and a window keeps only vertices with edges.
    if (order) source->take_vertices();
    feed(*source, *entry_, options_.interval ? options_.interval : usual_interval(path_, read));
  });
  finish();
}

}  // namespace freshet
