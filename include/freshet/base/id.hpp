#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "freshet/base/buffer.hpp"

namespace freshet {

/// Integers that start with a minus are apart from the others, since together they need 65 bits. The last
/// three are of the second kind: a space of ids of its own, for the right side of a bipartite graph.
enum class IdType : std::uint8_t { kNegative, kUnsigned, kText, kRightNegative, kRightUnsigned, kRightText };

constexpr bool is_text(IdType type) { return type == IdType::kText || type == IdType::kRightText; }
constexpr bool is_right(IdType type) { return type >= IdType::kRightNegative; }
/// `type` in the second kind, or in the first.
constexpr IdType with_kind(IdType type, bool right) {
  constexpr int kTypesOfAKind = 3;
  return static_cast<IdType>(static_cast<int>(type) + kTypesOfAKind * (int{right} - int{is_right(type)}));
}

/// A vertex's name as the user wrote it. Like `std::string_view`, it borrows its text.
///
/// A plain decimal integer from -2^63 to 2^64-1 is an integer, and all else is text: `Id("7")` equals
/// `Id(7)`, and `Id("007")` does not. Integers sort by value, before text, which sorts by bytes. All ids of
/// the second kind come last.
class Id {
 public:
  static constexpr std::size_t kMaxTextBytes = (std::size_t{1} << 20) - 1;

  Id() = default;
  // NOLINTBEGIN(google-explicit-constructor): ids are written as plain numbers and strings
  template <std::integral Integer>
  constexpr Id(Integer value)
      : word_(static_cast<std::uint64_t>(value)),
        text_(nullptr),
        type_(std::is_signed_v<Integer> && static_cast<std::int64_t>(value) < 0 ? IdType::kNegative
                                                                                : IdType::kUnsigned) {}
  Id(std::string_view spelling);
  Id(const std::string& spelling) : Id(std::string_view(spelling)) {}
  template <std::same_as<char> Char>
  Id(const Char* spelling) : Id(std::string_view(spelling)) {}
  // NOLINTEND(google-explicit-constructor)

  /// An integer from its parts; a negative `word` is in two's complement.
  static constexpr Id integer(IdType type, std::uint64_t word) { return {type, word, nullptr}; }
  /// Text that the caller knows to be no plain integer.
  static constexpr Id known_text(std::string_view text, IdType type = IdType::kText) {
    return {type, text.size(), text.data()};
  }

  IdType type() const { return type_; }
  bool is_text() const { return freshet::is_text(type_); }
  bool is_right() const { return freshet::is_right(type_); }
  /// The id of the same spelling in the second kind, or in the first.
  Id with_kind(bool right) const { return {freshet::with_kind(type_, right), word_, text_}; }
  /// For a text such as `right:7`, the id that it names in a bipartite graph. Any other id is itself.
  Id resolved() const;
  /// The value of an integer.
  std::uint64_t word() const { return word_; }
  /// The bytes of a text.
  std::string_view text() const { return {text_, word_}; }
  /// The id as it was written, after `right:` if it is of the second kind.
  std::string to_string() const;

  friend std::strong_ordering operator<=>(Id a, Id b) {
    if (a.type_ != b.type_) return a.type_ <=> b.type_;
    return a.is_text() ? a.text() <=> b.text() : a.word_ <=> b.word_;
  }
  friend bool operator==(Id a, Id b) {
    // Asking both keeps GCC from warning of a null text where either is a constant number.
    return a.type_ == b.type_ && a.word_ == b.word_ && (!a.is_text() || !b.is_text() || a.text() == b.text());
  }

 private:
  constexpr Id(IdType type, std::uint64_t word, const char* text) : word_(word), text_(text), type_(type) {}

  std::uint64_t word_;
  const char* text_;
  IdType type_;
};

/// An id with its text, which stays in place when the owner moves.
class OwnedId {
 public:
  explicit OwnedId(Id id);
  Id get() const { return id_; }

 private:
  std::unique_ptr<std::string> text_;
  Id id_;
};

/// A sequence of ids that owns their text. The members are open so that bulk code can work in place.
struct IdColumn {
  static constexpr unsigned kLengthBits = 20;

  /// An integer's value, or for text `offset << kLengthBits | length` in `text`.
  Buffer<std::uint64_t> words;
  /// Empty while every id is `kUnsigned`; otherwise one for each word.
  Buffer<IdType> types;
  Buffer<char> text;

  std::size_t size() const { return words.size(); }
  IdType type(std::size_t i) const { return types.empty() ? IdType::kUnsigned : types[i]; }

  Id operator[](std::size_t i) const {
    if (!is_text(type(i))) return Id::integer(type(i), words[i]);
    return Id::known_text({text.data() + (words[i] >> kLengthBits), words[i] & Id::kMaxTextBytes}, type(i));
  }

  /// Throws, changing nothing, for text longer than `Id::kMaxTextBytes`.
  void push_back(Id id) {
    if (id.type() == IdType::kUnsigned && types.empty()) return words.push_back(id.word());
    push_back_typed(id);
  }

  void clear() {
    words.clear();
    types.clear();
    text.clear();
  }

 private:
  void push_back_typed(Id id);
};

}  // namespace freshet

template <>
struct std::hash<freshet::Id> {
  std::size_t operator()(freshet::Id id) const {
    return id.is_text() ? std::hash<std::string_view>()(id.text()) : id.word();
  }
};
