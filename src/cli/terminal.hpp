#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "freshet/io/sink.hpp"

namespace freshet::cli {

/// Whether `path` is `-`, and standard output is a terminal.
bool is_terminal(const std::string& path);

/// `text` with control characters, and bytes that are not UTF-8, written as `\x1b`.
std::string printable(std::string_view text);
/// A sink that passes ids through `printable`.
std::unique_ptr<Sink> make_printable(std::unique_ptr<Sink> sink);

/// Writes to standard output.
void print(std::string_view text);
/// Writes one printable line to standard error.
void tell(std::string_view message);

}  // namespace freshet::cli
