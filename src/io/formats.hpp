#pragma once

// Tells an input's format from its first lines and its name.

#include <string>
#include <string_view>
#include <vector>

#include "freshet/io/source.hpp"

namespace freshet::io {

/// The input takes another reader than the one that has begun it. A file is opened again; for a pipe, this is
/// the message.
class OtherFormat : public Error {
 public:
  OtherFormat(const std::string& file, InputFormat format);
  InputFormat format() const { return format_; }

 private:
  InputFormat format_;
};

/// As in: Matrix Market.
std::string_view title_of(InputFormat format);
/// As in: mtx.
std::string_view name_of(InputFormat format);
/// True of the formats for whole graphs, which leave `--columns` nothing to choose.
bool has_fixed_columns(InputFormat format);
/// Throws if `options` ask such a format for other columns.
void check_fixed_columns(InputFormat format, const std::string& file, const ReadOptions& options);
/// Whether each edge is a row of text.
bool has_text_rows(InputFormat format);

/// The format of a text that has rows, from the whole lines in `head`, which is all of `file` if `complete`.
/// Throws for any other that would be misread as one.
InputFormat tell_format(std::string_view head, bool complete, const std::string& file,
                        const ReadOptions& options);

/// Whether the first row of `head` starts with an operation.
bool starts_with_update(std::string_view head);

/// The file's suffix in lower case, under that of a compressor.
std::string suffix_of(const std::string& file);

/// The words after the `%` of a KONECT file's first line, such as `sym` and `unweighted`; otherwise none.
std::vector<std::string> konect_declaration(std::string_view head);

}  // namespace freshet::io
