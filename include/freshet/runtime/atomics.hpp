#pragma once

// Relaxed access to plain values that several tasks of one loop share. The end of the loop orders them.

#include <atomic>
#include <type_traits>

namespace freshet {

template <class T>
T load_relaxed(const T& place) {
  T value;
  __atomic_load(&place, &value, __ATOMIC_RELAXED);  // std::atomic_ref cannot read a constant before C++26
  return value;
}

template <class T>
void store_relaxed(T& place, std::type_identity_t<T> value) {
  __atomic_store(&place, &value, __ATOMIC_RELAXED);
}

/// Returns the value before the addition.
template <class T>
T add_relaxed(T& place, std::type_identity_t<T> amount) {
  return std::atomic_ref<T>(place).fetch_add(amount, std::memory_order_relaxed);
}

/// Writes `desired` if `place` still holds `expected`, and says whether it did.
template <class T>
bool replace_relaxed(T& place, std::type_identity_t<T> expected, std::type_identity_t<T> desired) {
  return std::atomic_ref<T>(place).compare_exchange_strong(expected, desired, std::memory_order_relaxed);
}

/// Writes `value` if `better(value, place)`, so that `place` ends with the best of all offers.
template <class T, class Better>
void improve_relaxed(T& place, std::type_identity_t<T> value, const Better& better) {
  for (T held = load_relaxed(place); better(value, held); held = load_relaxed(place)) {
    if (replace_relaxed(place, held, value)) return;
  }
}

}  // namespace freshet
