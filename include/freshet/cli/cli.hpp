#pragma once

namespace freshet::cli {

/// Runs the command line and returns its exit status.
int main(int argc, const char* const* argv);

}  // namespace freshet::cli
