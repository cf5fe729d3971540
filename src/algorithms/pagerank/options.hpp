#pragma once

#include <span>

#include "freshet/algorithms/pagerank.hpp"

namespace freshet::pagerank {

/// Throws for a damping, or a seed's weight, that is out of range.
void check_walk(double damping, std::span<const PageRank::Seed> seeds);

}  // namespace freshet::pagerank
