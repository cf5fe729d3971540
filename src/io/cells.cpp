#include "io/cells.hpp"

#include "io/text.hpp"

namespace freshet::io {

Cells::Status Cells::split(std::string_view text, char separator) {
  cells_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  bytes_ = 0;
  lines_ = 1;
  const auto at_end = [&] { return bytes_ == text.size() || is_line_end(text[bytes_]); };
  const auto separates = [&](char c) { return c == separator || (separator == kBlanks && c == '\t'); };
  const auto skip_padding = [&] {
    while (!at_end() && is_blank(text[bytes_]) && (separator == kBlanks || text[bytes_] != separator))
      ++bytes_;
  };

  for (skip_padding(); !at_end(); skip_padding()) {
    if (text[bytes_] == '"') {
      if (!take_quoted(text)) return Status::kOpenQuote;
      if (separator != kBlanks) skip_padding();
      if (!at_end() && !separates(text[bytes_])) return Status::kTextAfterQuote;
    } else {
      std::size_t end = bytes_;
      while (end < text.size() && !is_line_end(text[end]) && !separates(text[end])) ++end;
      cells_.push_back({trimmed(text.substr(bytes_, end - bytes_))});
      bytes_ = end;
    }
    if (!at_end()) ++bytes_;
  }
  bytes_ += line_length(text.substr(bytes_));
  while (!cells_.empty() && cells_.back().text.empty()) cells_.pop_back();
  return Status::kWhole;
}

bool Cells::take_quoted(std::string_view text) {
  const std::size_t begin = bytes_ + 1;
  bool escapes = false;
  for (bytes_ = begin; bytes_ < text.size(); ++bytes_) {
    const char c = text[bytes_];
    if (c == '\r' || (c == '\n' && text[bytes_ - 1] != '\r')) ++lines_;
    if (c != '"') continue;
    if (!text.substr(bytes_ + 1).starts_with('"')) break;
    escapes = true;
    ++bytes_;
  }
  if (bytes_ == text.size()) return false;

  std::string_view inside = text.substr(begin, bytes_++ - begin);
  if (escapes) {
    std::string& plain = unescaped_.emplace_back();
    for (std::size_t i = 0; i < inside.size(); i += inside[i] == '"' ? 2 : 1) plain += inside[i];
    inside = plain;
  }
  cells_.push_back({inside, true});
  return true;
}

Cells words_of(std::string_view text) {
  Cells words;
  words.split(first_line(text), kBlanks);
  return words;
}

void Cells::drop_remark(std::size_t first, std::string_view marks) {
  for (std::size_t i = first; i < size(); ++i) {
    if (!quoted(i) && cells_[i].text.substr(0, 1).find_first_of(marks) == 0) cells_.resize(i);
  }
}

}  // namespace freshet::io
