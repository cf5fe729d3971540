#pragma once

#include <string>

#include "freshet/base/error.hpp"

namespace freshet {

inline Error wrong_call(const std::string& cause) { return Error(cause, Error::Kind::kWrongCall); }

}  // namespace freshet
