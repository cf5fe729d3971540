#pragma once

// JSON Lines as rows of cells: an object's keys are the header, and an array's places are the columns.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/columns.hpp"
#include "io/layout.hpp"
#include "io/sample.hpp"

namespace freshet::io {

class JsonSplitter {
 public:
  JsonSplitter();
  JsonSplitter(const JsonSplitter&) = delete;
  JsonSplitter& operator=(const JsonSplitter&) = delete;
  ~JsonSplitter();

  /// Gives each value in `line` the column that its key has in `layout`, or else says what is wrong. Strings
  /// count as quoted, numbers keep their spelling, and `null` is empty. The cells last until the next call.
  std::string split(std::string_view line, const Layout& layout, Cells& cells);

  /// The first rows of `head`, after the preamble of `layout`. Their keys, and those that `choice` names,
  /// become its header. Throws if the first line is no row.
  static std::vector<SampleRow> sample(std::string_view head, const ColumnChoice& choice,
                                       const ReadOptions& options, const std::string& file, Layout& layout);

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace freshet::io
