#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "freshet/base/error.hpp"
#include "io/spelling.hpp"

namespace freshet::test {

using ::testing::AllOf;
using ::testing::HasSubstr;

template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

/// Gives each test a folder of its own.
class WithFiles : public ::testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string path(const std::string& name) const { return folder_ / name; }

  std::string file(std::string_view text, const std::string& name = "in") const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    std::filesystem::remove(path(name));
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
  }

  std::string contents(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(path(name), std::ios::binary).rdbuf();
    return text.str();
  }

  Lines read(std::string_view text, const ReadOptions& options = {},
             WeightUse use = WeightUse::kIgnored) const {
    const std::unique_ptr<Source> source = open_source(file(text), options);
    source->read_weights(use);
    return all_rows(*source);
  }

  std::string refusal(std::string_view text, const ReadOptions& options = {},
                      WeightUse use = WeightUse::kIgnored) const {
    return error_of([&] { read(text, options, use); });
  }

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / fmt::format("freshet-io-{}", ::getpid());
};

}  // namespace freshet::test
