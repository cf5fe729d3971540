#include "freshet/stream/graph_stream.hpp"

#include "freshet/base/error.hpp"
#include "stream/stream_network.hpp"

namespace freshet {

GraphStream::GraphStream(const StreamOptions& options)
    : network_(std::make_shared<Network>(options, "")), node_(&network_->first()) {}

GraphStream GraphStream::read(const std::string& path, StreamOptions options) {
  if (path.empty()) throw Error("the path of an input is empty; name a file", Error::Kind::kWrongCall);
  if (can_reopen(path, options.read)) {
    const std::unique_ptr<Source> source = open_source(path, options.read);
    options.undirected = options.undirected || source->declares_undirected();
    options.read.bipartite = source->is_bipartite();
    options.insert_only = options.insert_only || !source->can_delete();
  }
  const auto network = std::make_shared<Network>(std::move(options), path);
  return {network, network->first()};
}

void GraphStream::apply(const Rows& rows) const { network_->apply(rows); }
void GraphStream::finish() const { network_->finish(); }
void GraphStream::run() const { network_->run(); }

GraphStream GraphStream::derive(MakeOperator make) const {
  Node& node = network_->add_node();
  node.traits = node_->traits;
  node_->outputs.push_back(make(node));
  return {network_, node};
}

GraphStream GraphStream::exact() const {
  if (node_->traits.exact) return *this;
  if (node_->exact == nullptr) {
    node_->exact =
        derive([&](Operator& next) { return make_net_changes(node_->traits.undirected, next); }).node_;
    node_->exact->traits.exact = true;
    node_->exact->traits.as_given = false;
  }
  return {network_, *node_->exact};
}

GraphStream GraphStream::transform(EdgeTransform transform, bool keep_declared) const {
  return exact().derive([&](Operator& next) {
    return make_transform(std::move(transform), node_->traits.undirected, keep_declared, next);
  });
}

GraphStream GraphStream::transform(EdgeTransform transform) const {
  GraphStream made = this->transform(std::move(transform), false);
  made.node_->traits.weights_as_given = false;
  return made;
}

GraphStream GraphStream::filter(std::function<bool(const Link&)> keep) const {
  const auto pass = [keep = std::move(keep)](const Link& link, const Emit& emit) {
    if (keep(link)) emit(link.from, link.to, link.weight);
  };
  return transform(pass, true);
}

GraphStream GraphStream::subgraph(VertexTest keep) const {
  return derive([&](Operator& next) { return make_subgraph(std::move(keep), next); });
}

GraphStream GraphStream::reverse() const {
  return node_->traits.undirected ? *this : derive([](Operator& next) { return make_reversal(next); });
}

GraphStream GraphStream::undirected() const {
  if (node_->traits.undirected) return *this;
  GraphStream made = exact().derive([](Operator& next) { return std::make_unique<Relay>(next); });
  made.node_->traits.undirected = true;
  return made;
}

GraphStream GraphStream::merge_windows(const WindowOptions& window, Combine combine) const {
  if (!node_->traits.as_given) {
    throw Error(
        "these rows have lost their times to an earlier operator; call merge_windows first, and only once",
        Error::Kind::kWrongCall);
  }
  GraphStream made = derive([&](Operator& next) {
    return std::make_unique<Window>(window, node_->traits.undirected, network_->options().read.report, next);
  });
  network_->note_window(window);
  made.node_->traits.insert_only = made.node_->traits.as_given = false;
  return combine ? made.merge_parallel(std::move(combine)) : made;
}

GraphStream GraphStream::merge_parallel(Combine combine) const {
  GraphStream made = derive(
      [&](Operator& next) { return make_combination(std::move(combine), node_->traits.undirected, next); });
  made.node_->traits = {
      .undirected = node_->traits.undirected, .exact = true, .as_given = false, .weights_as_given = false};
  return made;
}

void GraphStream::for_each_snapshot(std::function<void(const Snapshot&)> visit) const {
  session();
  node_->visitors.push_back(std::move(visit));
}

Session& GraphStream::session() const {
  if (node_->session) return *node_->session;
  network_->require_unfed();
  return node_->session.emplace(SessionOptions{.graph = {.undirected = node_->traits.undirected,
                                                         .bipartite = network_->options().read.bipartite,
                                                         .insert_only = node_->traits.insert_only},
                                               .deadline = network_->options().deadline});
}

}  // namespace freshet
