#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "freshet/base/rows.hpp"
#include "io/chunks.hpp"
#include "io/layout.hpp"

namespace freshet::io {

/// What a chunk holds, supposing that it does not start inside a quoted cell.
struct ParsedChunk {
  Rows rows;
  /// The bytes and lines that were read. They fall short of the chunk at a fault or an open quote.
  std::size_t bytes = 0;
  std::uint64_t lines = 0;
  /// Why the next row is malformed, if it is.
  std::string fault;
  /// The malformed rows that were passed over: their lines in the chunk, from 1, and places in `causes`.
  struct Skipped {
    std::uint32_t line;
    std::uint32_t cause;
  };
  std::vector<Skipped> skipped;
  std::vector<std::string> causes;
  /// As in `Layout`, after these rows.
  char decimal_mark = 0;
};

/// Parses `chunk` into `parsed`, whose memory it reuses. The chunk's text is the same afterwards. If no row
/// can go on past it, it is `closed`, and a quote that is open at its end is a fault.
void parse_chunk(Chunk& chunk, const Layout& layout, ParsedChunk& parsed, bool closed = false);

}  // namespace freshet::io
