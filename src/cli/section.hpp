#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/values.hpp"
#include "io/text.hpp"

// CLI11 is slow to compile, so only the file that parses sees it.
namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace freshet::cli {

using Text = const std::string&;

/// Adds flags to one section of a command's help. Values are parsed by us, for the sake of the messages.
class Section {
 public:
  Section(CLI::App& command, std::string title) : command_(command), title_(std::move(title)) {}

  CLI::Option* value(Text name, Text kind, Text help, const std::function<void(Text)>& take);
  CLI::Option* flag(Text name, Text help, const std::function<void()>& take);
  /// A flag that may be repeated.
  void list(Text name, Text kind, Text help, std::vector<std::string>& place);
  /// The flags `--NAME` and `--no-NAME`, which exclude each other.
  void yes_or_no(Text name, Text yes, Text no, std::optional<bool>& place);

  void flag(Text name, Text help, bool& place) {
    flag(name, help, [&place] { place = true; });
  }

  void path(Text name, Text kind, Text help, std::string& place) {
    value(name, kind, help, [name, &place](Text text) {
      if (text.empty()) throw wrong_value(name, text, "a path");
      place = text == "/dev/stdout" ? "-" : text;
    });
  }

  template <class Place>
  CLI::Option* count(Text name, Text help, Place& place, std::uint64_t least) {
    return value(name, "N", help,
                 [name, least, &place](Text text) { place = parse_count(name, text, least); });
  }

  void share(Text name, Text help, double& place) {
    value(name, "SHARE", help, [name, &place](Text text) { place = parse_share(name, text); });
  }

  template <class Place>
  void duration(Text name, Text help, Place& place, bool may_be_zero = false) {
    value(name, "TIME", help, [=, &place](Text text) { place = parse_duration(name, text, may_be_zero); });
  }

  template <class Choices, class Place>
  CLI::Option* choice(Text name, Text help, const Choices& choices, Place& place) {
    std::string kind;
    for (const auto& named : choices) kind.append(kind.empty() ? "" : "|").append(named.first);
    const std::string what = name.starts_with('-') ? "value of " + name : io::lowered(name);
    return value(name, kind, help,
                 [what, &choices, &place](Text text) { place = parse_choice(what, text, choices); });
  }

 private:
  CLI::App& command_;
  std::string title_;
};

}  // namespace freshet::cli
