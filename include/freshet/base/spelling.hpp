#pragma once

#include <span>
#include <string>
#include <string_view>

#include "freshet/base/error.hpp"

namespace freshet {

/// The error for a `name` that is not among the `known` ones of its `kind`, such as "algorithm". It suggests
/// the nearest if one is close, and otherwise gives `advice`, or without that lists them.
Error unknown_name(std::string_view kind, std::string_view name, std::span<const std::string> known,
                   std::string_view advice = {});

}  // namespace freshet
