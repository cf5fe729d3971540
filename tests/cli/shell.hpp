#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace freshet::cli {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

inline std::vector<std::string> split(const std::string& text, char separator = '\n') {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// A tab-separated table on one line: `vertex component; 1 1`.
inline std::string compact(std::string table) {
  std::ranges::replace(table, '\t', ' ');
  std::string line;
  for (const std::string& row : split(table)) line.append(line.empty() ? "" : "; ").append(row);
  return line;
}

/// Runs shell commands in a folder of their own, where `freshet` is the program that was built.
class ShellTest : public ::testing::Test {
 protected:
  ShellTest() {
    std::string pattern = ::testing::TempDir() + "freshet-cli-XXXXXX";
    folder_ = mkdtemp(pattern.data());
  }
  ~ShellTest() override { std::filesystem::remove_all(folder_); }

  std::string path(const std::string& name) const { return folder_ / name; }
  bool exists(const std::string& name) const { return std::filesystem::exists(path(name)); }
  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    std::ofstream(path(name), std::ios::binary) << text;
  }
  std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(path(name), std::ios::binary).rdbuf();
    return text.str();
  }

  Outcome shell(const std::string& command) const {
    const std::string line =
        fmt::format("cd '{}' && freshet() {{ '{}' \"$@\"; }} && ({}) </dev/null >.out 2>.err",
                    folder_.string(), FRESHET_EXECUTABLE, command);
    const int status = std::system(line.c_str());  // NOLINT(cert-env33-c,concurrency-mt-unsafe)
    return {WEXITSTATUS(status), read(".out"), read(".err")};
  }

  /// The compact output of a `freshet run` that must succeed and pass verification.
  std::string run(const std::string& arguments) const {
    const Outcome outcome = shell("freshet run --verify " + arguments);
    EXPECT_EQ(outcome.status, 0) << arguments << ": " << outcome.err;
    return compact(outcome.out);
  }

  /// The last column of a `run`, by vertex.
  std::map<std::string, double> ranks(const std::string& arguments) const {
    std::map<std::string, double> values;
    const std::vector<std::string> rows = split(run(arguments), ';');
    for (std::size_t i = 1; i < rows.size(); ++i)
      values[split(rows[i], ' ')[1]] = std::stod(split(rows[i], ' ').back());
    return values;
  }

  /// The message of a command that must end with `status`, one line on standard error and no result.
  std::string failure(int status, const std::string& command) const {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, status) << command << ": " << outcome.err;
    EXPECT_EQ(outcome.out, "") << command;
    EXPECT_EQ(split(outcome.err).size(), 1) << command << ": " << outcome.err;
    return outcome.err;
  }

 private:
  std::filesystem::path folder_;
};

/// The edges of the path from 1 to `last`.
inline std::string path_graph(int last) {
  std::string text;
  for (int v = 1; v < last; ++v) text += fmt::format("{} {}\n", v, v + 1);
  return text;
}

}  // namespace freshet::cli
