// Freshet's whole command line, with two more algorithms.

#include <freshet/cli/cli.hpp>

#include "algorithms.hpp"

int main(int argc, char** argv) {
  freshet::cli::Program program;
  program.algorithms.push_back(describe_katz());
  program.algorithms.push_back(describe_widest_path());
  return freshet::cli::main(argc, argv, program);
}
