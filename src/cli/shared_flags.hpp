#pragma once

// The flags that several commands have.

#include "cli/commands.hpp"
#include "cli/section.hpp"

namespace freshet::cli {

/// How an input is read.
void add_reading_flags(Section& input, RunOptions& options);
/// Those, and which inputs there are and how they are cut.
void add_input_flags(CLI::App& command, RunOptions& options);
void add_time_flags(CLI::App& command, RunOptions& options);
void add_time_unit_flag(Section& section, ReadOptions& read);
void add_output_flags(CLI::App& command, RunOptions& options);
void add_threads_flag(Section& section, RuntimeOptions& runtime);
void add_machine_flags(Section& section, RuntimeOptions& runtime);

}  // namespace freshet::cli
