#pragma once

#include "cli/shell.hpp"
#include "freshet/cli/cli.hpp"

namespace freshet::cli {

/// Calls the command line in this process, with algorithms that a test adds to `program_`.
class OwnProgram : public ShellTest {
 protected:
  OwnProgram() { std::filesystem::current_path(path("")); }
  ~OwnProgram() override { std::filesystem::current_path(home_); }

  /// The words are split at spaces.
  Outcome call(const std::string& command) const {
    const std::vector<std::string> words = split("freshet " + command, ' ');
    std::vector<const char*> argv(words.size());
    std::ranges::transform(words, argv.begin(), &std::string::c_str);
    ::testing::internal::CaptureStdout();
    ::testing::internal::CaptureStderr();
    const int status = main(static_cast<int>(argv.size()), argv.data(), program_);
    return {status, ::testing::internal::GetCapturedStdout(), ::testing::internal::GetCapturedStderr()};
  }

  /// The compact table of a run that must succeed.
  std::string table(const std::string& arguments) const {
    const Outcome outcome = call("run " + arguments);
    EXPECT_EQ(outcome.status, 0) << arguments << ": " << outcome.err;
    return compact(outcome.out);
  }

  /// The message of a quiet run that must end with `status` and no result.
  std::string refusal(int status, const std::string& arguments) const {
    const Outcome outcome = call("run --quiet " + arguments);
    EXPECT_EQ(outcome.status, status) << arguments << ": " << outcome.err;
    EXPECT_EQ(outcome.out, "") << arguments;
    return outcome.err;
  }

  Program program_{.algorithms = {}};

 private:
  std::filesystem::path home_ = std::filesystem::current_path();
};

}  // namespace freshet::cli
