#pragma once

#include <cstddef>
#include <type_traits>

namespace freshet {

/// Returns `make(width)` for the first of the widths that holds `size`, or else the last, as a constant.
/// Vectors of a fixed width live in registers, and lie side by side in the history.
template <std::size_t Width, std::size_t... Wider, class Make>
auto with_width(std::size_t size, const Make& make) {
  if constexpr (sizeof...(Wider) != 0) {
    if (size > Width) return with_width<Wider...>(size, make);
  }
  return make(std::integral_constant<std::size_t, Width>());
}

}  // namespace freshet
