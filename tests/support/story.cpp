#include "support/story.hpp"

namespace freshet::test {

Story::Story(Node nodes, Naming naming, GraphOptions options)
    : names_(nodes, naming), options_(options), oracle_(nodes, options) {
  then({});
}

Story& Story::rank(const PageRank::Options& ranking) {
  rankings_.push_back(ranking);
  steps_.front().ranks.emplace_back(names_.size());
  return *this;
}

Story& Story::rank_three_ways() {
  const std::string& middle = names_[names_.size() / 2];
  return rank({})
      .rank({.tolerance = 1e-8, .weighted = true})
      .rank({.damping = 0.6,
             .tolerance = 1e-4,
             .seeds = {{names_[1]}, {middle, 2.5}, {"absent", 9}, {middle}}});
}

Story& Story::then(const Batch& batch) {
  Step& step = steps_.emplace_back();
  step.rows = names_.rows(batch);
  step.counts = oracle_.apply(batch);
  step.graph = oracle_.snapshot();
  step.components = find_components(step.graph, names_.ascending());
  for (const PageRank::Options& ranking : rankings_) {
    step.ranks.push_back(exact_pagerank(step.graph, ranking.damping, ranking.weighted, teleport(ranking)));
  }
  return *this;
}

std::vector<double> Story::teleport(const PageRank::Options& ranking) const {
  std::vector<double> weights(names_.size(), ranking.seeds.empty() ? 1 : 0);
  for (const PageRank::Seed& seed : ranking.seeds) {
    for (Node node = 0; node < names_.size(); ++node)
      weights[node] += names_[node] == seed.id ? seed.weight : 0;
  }
  return weights;
}

}  // namespace freshet::test
