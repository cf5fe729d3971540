#pragma once

#include <string>

#include "io/layout.hpp"
#include "io/sample.hpp"

namespace freshet::io {

/// Throws if `rows`, which `layout` reads without an operation, seem to have one: to miss it would turn
/// deletions into insertions. `complete` says that no rows follow.
void refuse_missed_ops(const Layout& layout, Sample rows, bool complete, const std::string& file);

}  // namespace freshet::io
