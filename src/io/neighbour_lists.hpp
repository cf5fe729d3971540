#pragma once

#include <string>
#include <string_view>

#include "freshet/io/source.hpp"

namespace freshet::io {

/// METIS files and adjacency lists have no signature, and both can pass for edges with weights and times.
/// Tells the three apart by their first lines, or throws a `Doubt`. `named_metis` is what the suffix says.
InputFormat tell_neighbour_lists(std::string_view head, bool complete, bool named_metis,
                                 const std::string& file);

}  // namespace freshet::io
