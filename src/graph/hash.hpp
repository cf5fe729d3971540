#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>

#include "freshet/base/id.hpp"

namespace freshet {

inline std::uint64_t hash_word(std::uint64_t word) { return XXH3_64bits(&word, sizeof word); }

inline std::uint64_t hash_id(Id id) {
  return id.is_text() ? XXH3_64bits(id.text().data(), id.text().size()) : hash_word(id.word());
}

}  // namespace freshet
