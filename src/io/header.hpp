#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "io/columns.hpp"
#include "io/sample.hpp"

namespace freshet::io {

/// The rows that a title and notes may take above the header.
inline constexpr std::size_t kMaxTitleRows = 10;

bool is_number(std::string_view cell);
/// Whether `cell` lacks the digits and signs that mark ids, addresses and dates, and are rare in a column's
/// name.
bool is_wordy(std::string_view cell);
/// Whether `row` could be one of the rows that `header` describes, and so no title.
bool fits_under(const SampleRow& row, const SampleRow& header);

/// Tells an input's header from its first edge. Only a row with known names is taken for a header, and only
/// one that nothing sets apart is taken for an edge. In between, we stop and ask.
class HeaderFinder {
 public:
  HeaderFinder(const ReadOptions& options, const ColumnChoice& choice, const std::string& file)
      : options_(options), choice_(choice), file_(file) {}

  /// Whether `rows`, at least one, suffice. Numbers need no second row, so a slow pipe is not kept waiting.
  bool can_tell(Sample rows) const;
  /// The header's place among `rows`; those before it are a title. Throws a `Doubt` if it cannot be told.
  std::optional<std::size_t> find(Sample rows) const;

 private:
  /// Whether `row` has an operation, and so is no header whatever the options say.
  bool is_update(const SampleRow& row) const;
  bool plainly_data(const SampleRow& first) const;
  bool has_known_names(const SampleRow& row) const;
  bool stands_out(Sample rows) const;
  bool names_recur(Sample rows) const;
  std::vector<std::size_t> id_columns() const;
  [[noreturn]] void ask(const SampleRow& row) const;

  const ReadOptions& options_;
  const ColumnChoice& choice_;
  const std::string& file_;
};

}  // namespace freshet::io
