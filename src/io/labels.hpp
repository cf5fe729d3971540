#pragma once

// The header and the columns of a list whose vertices have labels. No option overrides what is recognised,
// so every message asks for a change to the file.

#include <cstddef>
#include <optional>
#include <string>

#include "io/sample.hpp"

namespace freshet::io {

/// The header's place among `rows`; those before it are a title. Throws a `Doubt` if it cannot be told.
std::optional<std::size_t> find_label_header(Sample rows, const std::string& file);

/// Settles which columns hold ids and labels, from the header if there is one, and from the `first` row of
/// data.
void assign_label_roles(Layout& layout, const SampleRow& first, const std::string& file);

}  // namespace freshet::io
