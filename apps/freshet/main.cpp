#include "freshet/cli/cli.hpp"

int main(int argc, char** argv) { return freshet::cli::main(argc, argv, {.runtime = {.pin = true}}); }
