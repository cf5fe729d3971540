#pragma once

#include <cstddef>
#include <span>

namespace freshet {

/// Tells the system where the pages of `memory`, stripe number `stripe` of an array, belong under the policy.
void place_stripe(std::span<std::byte> memory, std::size_t stripe);

}  // namespace freshet
