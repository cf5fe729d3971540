#pragma once

#include <cstddef>
#include <span>

#include "freshet/runtime/parallel.hpp"

namespace freshet {

inline constexpr std::size_t kPage = 4096;
inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

constexpr std::size_t round_up(std::size_t bytes, std::size_t unit) { return divide_up(bytes, unit) * unit; }

/// Zeroed address space that starts on a huge page, to be returned with `munmap`.
std::byte* reserve_pages(std::size_t bytes);

/// Asks for huge pages, and puts them where the policy wants those of stripe number `stripe`.
void place_pages(std::span<std::byte> memory, std::size_t stripe);

}  // namespace freshet
