#include "freshet/base/id.hpp"

#include <fmt/core.h>

#include <charconv>

#include "freshet/base/error.hpp"

namespace freshet {
namespace {

constexpr std::string_view kRightPrefix = "right:";

template <class Integer>
Id integer_or_text(std::string_view spelling) {
  Integer value{};
  const char* last = spelling.data() + spelling.size();
  const auto [end, fault] = std::from_chars(spelling.data(), last, value);
  return fault == std::errc() && end == last ? Id(value) : Id::known_text(spelling);
}

Id parse(std::string_view spelling) {
  // These would not come back as they were written.
  if ((spelling.starts_with('0') && spelling.size() > 1) || spelling.starts_with("-0"))
    return Id::known_text(spelling);
  return spelling.starts_with('-') ? integer_or_text<std::int64_t>(spelling)
                                   : integer_or_text<std::uint64_t>(spelling);
}

}  // namespace

Id::Id(std::string_view spelling) : Id(parse(spelling)) {}

Id Id::resolved() const {
  const bool names_right =
      type_ == IdType::kText && text().size() > kRightPrefix.size() && text().starts_with(kRightPrefix);
  return names_right ? Id(text().substr(kRightPrefix.size())).with_kind(true) : *this;
}

std::string Id::to_string() const {
  if (is_right()) return std::string(kRightPrefix) + with_kind(false).to_string();
  if (is_text()) return std::string(text());
  return type_ == IdType::kNegative ? std::to_string(static_cast<std::int64_t>(word_))
                                    : std::to_string(word_);
}

OwnedId::OwnedId(Id id)
    : text_(id.is_text() ? std::make_unique<std::string>(id.text()) : nullptr),
      id_(text_ ? Id::known_text(*text_, id.type()) : id) {}

void IdColumn::push_back_typed(Id id) {
  std::uint64_t word = id.word();
  if (id.is_text()) {
    if (id.text().size() > Id::kMaxTextBytes) {
      throw Error(fmt::format("an id has {} bytes, and the limit is {}; shorten or hash it", id.text().size(),
                              Id::kMaxTextBytes));
    }
    const std::size_t offset = text.size();
    word = offset << kLengthBits | id.text().size();
    text.resize(offset + id.text().size());
    id.text().copy(text.data() + offset, id.text().size());
  }
  types.resize(words.size(), IdType::kUnsigned);
  types.push_back(id.type());
  words.push_back(word);
}

}  // namespace freshet
