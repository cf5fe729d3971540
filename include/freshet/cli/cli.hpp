#pragma once

#include "freshet/algorithms/catalog.hpp"
#include "freshet/runtime/runtime.hpp"

namespace freshet::cli {

/// What a program brings to the command line.
struct Program {
  /// Add descriptions of your own, and they get flags, help, outputs and verification.
  Catalog algorithms = builtin_algorithms();
  /// `--threads` and `--numa` override their part of this.
  RuntimeOptions runtime;
};

/// Runs the command line and returns its exit status. A failure is one line on standard error.
int main(int argc, const char* const* argv, const Program& program = {});

}  // namespace freshet::cli
