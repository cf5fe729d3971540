#pragma once

// The ways in which a vertex combines what its neighbours contribute. The order of the terms must not matter.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <type_traits>

#include "freshet/base/buffer.hpp"

namespace freshet {

/// Adds terms to a total, which starts as `Total{}`. With no more than this, a vertex pulls all its terms
/// again whenever one of them changes.
template <class A>
concept Aggregation = requires(typename A::Total total, const typename A::Term term) {
  A::add(total, term);
};

/// Can also take a term out, so totals are stored and mended. Where `retract` cannot tell the result, it
/// returns false, and the vertex pulls again.
template <class A>
concept Retracting = Aggregation<A> && requires(typename A::Total total, const typename A::Term term) {
  { A::retract(total, term) } -> std::same_as<bool>;
};

/// Can also do both in one step: `shift(total, difference(now, before))`, with the result of `retract`.
template <class A>
concept Shifting = Retracting<A> && requires(typename A::Total total, const typename A::Term term) {
  { A::shift(total, A::difference(term, term)) } -> std::same_as<bool>;
};

/// An aggregation that rounds says after how many changes, on average, a total is pulled afresh.
template <class A>
inline constexpr std::uint32_t kLifetimeOf = 0;
template <class A>
requires requires { A::kLifetime; }
inline constexpr std::uint32_t kLifetimeOf<A> = A::kLifetime;

/// Whether a sum has shrunk so far that the rounding of its former terms could show. Sizes are ranked in
/// fixed steps, which notices a gradual fall too and needs no memory.
template <class Number>
bool has_cancelled(Number before, Number after) {
  if constexpr (std::is_floating_point_v<Number>) {
    using Bits = std::conditional_t<sizeof(Number) == 8, std::uint64_t, std::uint32_t>;
    // The sign is shifted out. A step is a factor of 256 for doubles, and of 16 for floats.
    constexpr int kShift = std::numeric_limits<Number>::digits + (sizeof(Number) == 8 ? 3 : 2);
    const auto rank = [](Number number) { return Bits(std::bit_cast<Bits>(number) << 1) >> kShift; };
    // Taking out an infinite term leaves no number at all.
    return rank(after) < rank(before) || std::isnan(after);
  } else {
    return false;
  }
}

/// The sum of numbers, or of `std::array`s of them.
template <class T>
struct Sum {
  using Term = T;
  using Total = T;
  static constexpr std::uint32_t kLifetime = std::is_integral_v<T> ? 0 : sizeof(T) == 4 ? 1U << 12 : 1U << 16;

  static void add(T& total, T term) { total += term; }
  static T difference(T now, T before) { return now - before; }
  static bool shift(T& total, T difference) {
    const T before = total;
    return !has_cancelled(before, total += difference);
  }
  static bool retract(T& total, T term) { return shift(total, -term); }
};

template <class T, std::size_t N>
struct Sum<std::array<T, N>> {
  using Term = std::array<T, N>;
  using Total = Term;
  static constexpr std::uint32_t kLifetime = Sum<T>::kLifetime;

  static void add(Total& total, const Term& term) {
    for (std::size_t i = 0; i < N; ++i) total[i] += term[i];
  }
  static Term difference(Term now, const Term& before) {
    for (std::size_t i = 0; i < N; ++i) now[i] -= before[i];
    return now;
  }
  static bool shift(Total& total, const Term& difference) {
    bool sound = true;
    for (std::size_t i = 0; i < N; ++i) sound &= Sum<T>::shift(total[i], difference[i]);
    return sound;
  }
  static bool retract(Total& total, const Term& term) { return shift(total, difference({}, term)); }
};

/// The first term in the order `Before`, if there is any. A vertex pulls again only when it loses that one.
template <class T, class Before>
struct Best {
  using Term = T;
  using Total = std::optional<T>;

  static void add(Total& total, const T& term) {
    if (!total || Before()(term, *total)) total = term;
  }
  static bool retract(Total& total, const T& term) { return total && Before()(*total, term); }
};

template <class T>
using Min = Best<T, std::less<>>;
template <class T>
using Max = Best<T, std::greater<>>;

/// Like `std::pair`, but plain enough to be stored.
template <class First, class Second>
struct Both {
  First first;
  Second second;

  bool operator==(const Both&) const = default;
};

/// Two aggregations side by side, such as a sum and a count. Nest it for more.
template <Aggregation A, Aggregation B>
struct Compound {
  using Term = Both<typename A::Term, typename B::Term>;
  using Total = Both<typename A::Total, typename B::Total>;
  static constexpr std::uint32_t kLifetime = kLifetimeOf<A> == 0 || kLifetimeOf<B> == 0
                                                 ? kLifetimeOf<A> + kLifetimeOf<B>
                                                 : std::min(kLifetimeOf<A>, kLifetimeOf<B>);

  static void add(Total& total, const Term& term) {
    A::add(total.first, term.first);
    B::add(total.second, term.second);
  }
  static bool retract(Total& total, const Term& term) requires Retracting<A> && Retracting<B> {
    return A::retract(total.first, term.first) && B::retract(total.second, term.second);
  }
};

/// All the terms, in no order.
template <class T>
struct Collect {
  using Term = T;
  using Total = Buffer<T>;

  static void add(Total& total, const T& term) { total.push_back(term); }
};

/// Counts equal terms.
template <class T, class Hash = std::hash<T>>
struct Mode {
  using Term = T;

  class Total {
   public:
    void clear() { terms_.clear(); }

    /// The most frequent term, if there is any. Ties go to the first in the order `before`.
    template <class Before = std::less<>>
    std::optional<T> most_frequent(const Before& before = {}) const {
      if (terms_.empty()) return std::nullopt;
      const std::size_t mask = std::bit_ceil(2 * terms_.size()) - 1;
      counts_.assign(mask + 1, {});
      std::size_t most = 0;
      for (const T& term : terms_) {
        std::size_t i = Hash()(term) * 0x9e3779b97f4a7c15U >> std::countl_zero(mask);
        while (counts_[i].second != 0 && counts_[i].first != term) i = (i + 1) & mask;
        counts_[i].first = term;
        if (++counts_[i].second > most) {
          most = counts_[i].second;
          leaders_.clear();
        }
        if (counts_[i].second == most) leaders_.push_back(term);
      }
      return *std::min_element(leaders_.begin(), leaders_.end(), before);
    }

   private:
    friend Mode;

    Buffer<T> terms_;
    mutable Buffer<Both<T, std::size_t>> counts_;
    mutable Buffer<T> leaders_;
  };

  static void add(Total& total, const T& term) { total.terms_.push_back(term); }
};

}  // namespace freshet
