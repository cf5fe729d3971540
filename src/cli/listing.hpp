#pragma once

// Descriptions of algorithms, as text for people.

#include <string>

#include "freshet/engine/description.hpp"

namespace freshet::cli {

/// What stands for a parameter's value in help: `X`, `N`, `ID`, `FILE`, its choices, or nothing.
std::string placeholder(const Parameter& parameter);
/// A parameter's flag with its placeholder.
std::string usage(const Parameter& parameter);
/// A parameter's help, with its range and default.
std::string parameter_help(const Parameter& parameter);

/// The text of `freshet algorithms`, for the one called `name` or, if that is empty, for all.
std::string list_algorithms(const Catalog& catalog, const std::string& name);

}  // namespace freshet::cli
