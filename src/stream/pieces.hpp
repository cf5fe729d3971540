#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "freshet/io/sink.hpp"

namespace freshet {

/// Writes the table that `rows(some)` makes of `items`, a piece at a time. Without items it writes the
/// header.
template <class Item, class MakeRows>
void write_pieces(Sink& sink, std::span<const Item> items, const MakeRows& rows) {
  // Work for many threads, in about ten megabytes with its text.
  constexpr std::size_t kPieceRows = std::size_t{1} << 17;
  do {
    const std::size_t size = std::min(items.size(), kPieceRows);
    sink.write(rows(items.first(size)));
    items = items.subspan(size);
  } while (!items.empty());
}

}  // namespace freshet
