#pragma once

#include <algorithm>
#include <span>

#include "freshet/algorithms/pagerank.hpp"

namespace freshet::pagerank {

/// Throws for a damping, or a seed's weight, that is out of range.
void check_walk(double damping, std::span<const PageRank::Seed> seeds);

/// The jumps make up for what the shares are off by, which must stay well below the jumps themselves.
inline double usable_epsilon(double epsilon, double damping) { return std::min(epsilon, (1 - damping) / 4); }

}  // namespace freshet::pagerank
