#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace freshet {

/// Like `std::allocator`, but leaves plain values uninitialised.
template <class T>
struct UninitializedAllocator : std::allocator<T> {
  template <class U>
  struct rebind {  // NOLINT(readability-identifier-naming): the standard's name
    using other = UninitializedAllocator<U>;
  };

  template <class U, class... Arguments>
  void construct(U* place, Arguments&&... arguments) {
    if constexpr (sizeof...(Arguments) == 0) {
      ::new (static_cast<void*>(place)) U;
    } else {
      std::construct_at(place, std::forward<Arguments>(arguments)...);
    }
  }
};

/// A vector whose `resize(n)` writes nothing, so that the threads which fill it touch it first.
template <class T>
using Buffer = std::vector<T, UninitializedAllocator<T>>;

}  // namespace freshet
