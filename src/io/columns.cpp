#include "io/columns.hpp"

#include <fmt/core.h>

#include "freshet/base/error.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

using Role = ColumnChoice::Role;
constexpr std::string_view kNone = "none";

/// A name without case, punctuation, and an ending that only says what it holds: `From Node ID` is `from`.
std::string stem(std::string_view name) {
  std::string word = lowered(name);
  std::erase_if(word, [](char c) { return is_blank(c) || c == '_' || c == '-' || c == '.' || c == ':'; });
  for (const std::string_view ending : {"id", "name", "node", "vertex"}) {
    if (word.size() > ending.size() && word.ends_with(ending)) word.resize(word.size() - ending.size());
  }
  return word;
}

Role usual_role(std::string_view name, bool vertex_list) {
  const std::string word = stem(name);
  if (vertex_list) {
    if (is_among(word, {"vertex", "vertices", "node", "nodes", "id", "seed", "seeds"})) return &Roles::source;
  } else {
    if (is_among(word, {"src", "source", "from", "node1", "vertex1", "id1"})) return &Roles::source;
    if (is_among(word, {"dst", "dest", "destination", "target", "tgt", "to", "node2", "vertex2", "id2"}))
      return &Roles::target;
    if (is_among(word, {"op", "operation", "action"})) return &Roles::op;
  }
  if (is_among(word, {"weight", "weights", "edgeweight"})) return &Roles::weight;
  if (is_among(word, {"time", "timestamp", "ts", "date", "datetime", "unixtime", "eventtime", "createdat"}))
    return &Roles::time;
  return nullptr;
}

bool is_position(std::string_view column) { return std::ranges::all_of(column, is_digit); }
bool is_name(std::string_view column) { return !is_position(column) && column != kNone; }

/// The place of `name` in `header`: as it is spelt, or else in any case.
std::size_t find_name(Names header, std::string_view name) {
  auto found = std::ranges::find(header, name);
  if (found == header.end()) found = std::ranges::find(header, lowered(name), lowered);
  return found == header.end() ? kNoColumn : static_cast<std::size_t>(found - header.begin());
}

[[noreturn]] void wrong_call(const std::string& cause) {
  throw Error("--columns: " + cause, Error::Kind::kWrongCall);
}

}  // namespace

ColumnChoice::ColumnChoice(std::string_view specification) {
  Cells items;
  if (items.split(specification, ',') != Cells::Status::kWhole) wrong_call("a quote is misplaced");
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::size_t equals = items[i].find('=');
    const Role role = usual_role(items[i].substr(0, equals), false);
    const std::string_view column = equals == std::string::npos ? "" : trimmed(items[i].substr(equals + 1));
    if (role == nullptr || column.empty())
      wrong_call(shown(items[i]) + " is not ROLE=COLUMN; the roles are src, dst, weight, time and op");
    if (settles(role)) wrong_call(shown(items[i]) + " repeats a role; give each once");
    if (is_position(column) && (!is_integer(column) || Id(column) == 0 || Id(column) > kMaxRowBytes))
      wrong_call(shown(items[i]) + " is no position; count columns from 1");
    if (column == kNone && (role == &Roles::source || role == &Roles::target))
      wrong_call(shown(items[i]) + " leaves out an id; give its name or position");
    choices_.push_back({role, std::string(column)});
  }
}

bool ColumnChoice::uses_names() const { return std::ranges::any_of(choices_, is_name, &Choice::column); }

bool ColumnChoice::places_ids() const {
  return std::ranges::any_of(choices_, [](const Choice& choice) {
    return (choice.role == &Roles::source || choice.role == &Roles::target) && is_position(choice.column);
  });
}

bool ColumnChoice::turns_off(Role role) const {
  return std::ranges::any_of(
      choices_, [&](const Choice& choice) { return choice.role == role && choice.column == kNone; });
}

void ColumnChoice::drop_names() {
  std::erase_if(choices_, [](const Choice& choice) { return is_name(choice.column); });
}

bool ColumnChoice::named_in(Names row) const {
  return std::ranges::any_of(choices_, [&](const Choice& choice) {
    return is_name(choice.column) && find_name(row, choice.column) != kNoColumn;
  });
}

bool ColumnChoice::settles(Role role) const {
  return std::ranges::find(choices_, role, &Choice::role) != choices_.end();
}

Role ColumnChoice::role_of(const std::string& name, bool vertex_list) const {
  for (const Choice& choice : choices_) {
    if (is_name(choice.column) && find_name({&name, 1}, choice.column) == 0) return choice.role;
  }
  const Role role = usual_role(name, vertex_list);
  return settles(role) ? nullptr : role;
}

void ColumnChoice::turn_off(Role role) {
  std::erase_if(choices_, [&](const Choice& choice) { return choice.role == role; });
  choices_.push_back({role, std::string(kNone)});
}

void ColumnChoice::add_further_names(std::vector<std::string>& keys) const {
  for (const Choice& choice : choices_) {
    const bool id = choice.role == &Roles::source || choice.role == &Roles::target;
    if (!id && is_name(choice.column) && find_name(keys, choice.column) == kNoColumn)
      keys.push_back(choice.column);
  }
}

std::string ColumnChoice::specification() const {
  std::string text;
  for (const Choice& choice : choices_) {
    const auto plays = [&](std::string_view name) { return usual_role(name, false) == choice.role; };
    constexpr std::array<std::string_view, 5> kRoles{"src", "dst", "weight", "time", "op"};
    text += fmt::format("{}\"{}=", text.empty() ? "" : ",", *std::ranges::find_if(kRoles, plays));
    for (const char c : choice.column) text.append(c == '"' ? 2 : 1, c);
    text += '"';
  }
  return text;
}

Roles ColumnChoice::roles(Names header, bool vertex_list, const std::string& file) const {
  Roles roles;
  for (const Choice& choice : choices_) {
    if (choice.column == kNone) continue;
    const std::size_t column =
        is_position(choice.column) ? Id(choice.column).word() - 1 : find_name(header, choice.column);
    if (column == kNoColumn) {
      std::string names;
      for (const std::string& name : header.first(std::min<std::size_t>(header.size(), 12)))
        names += (names.empty() ? "" : ", ") + shown(name);
      throw Error(file, 0,
                  fmt::format("no column is named {}; give --columns a position from 1{}",
                              shown(choice.column), names.empty() ? "" : ", or one of " + names));
    }
    if (roles.has(column)) wrong_call(shown(choice.column) + " has two roles; give each its own column");
    roles.*choice.role = column;
  }

  for (std::size_t column = 0; column < header.size(); ++column) {
    const Role role = usual_role(header[column], vertex_list);
    if (role == nullptr || settles(role) || roles.has(column)) continue;
    if (roles.*role == kNoColumn) {
      roles.*role = column;
    } else if (role != &Roles::time && !vertex_list) {
      throw Error(file, 0,
                  fmt::format("the columns {} and {} could play the same part; choose with --columns",
                              shown(header[roles.*role]), shown(header[column])));
    }
  }
  return roles;
}

Roles usual_roles(Names row, bool vertex_list) {
  Roles roles;
  for (std::size_t column = 0; column < row.size(); ++column) {
    const Role role = usual_role(row[column], vertex_list);
    if (role != nullptr && roles.*role == kNoColumn) roles.*role = column;
  }
  return roles;
}

void fill_in_ids(Roles& roles, bool vertex_list) {
  for (const Role role : {&Roles::source, &Roles::target}) {
    for (std::size_t column = 0; roles.*role == kNoColumn; ++column) {
      if (!roles.has(column)) roles.*role = column;
    }
  }
  if (vertex_list) roles.target = roles.source;
}

bool names_labels(std::string_view cell) {
  return is_among(stem(cell), {"label", "labels", "class", "classlabel", "category", "community", "cluster",
                               "group", "type", "tag", "topic"});
}

bool sounds_like_column(std::string_view cell) {
  return usual_role(cell, false) != nullptr || usual_role(cell, true) != nullptr ||
         lowered(cell).ends_with("_id") ||
         is_among(stem(cell),
                  {"name",  "user",   "item",     "parent",   "child",    "head",      "tail", "payer",
                   "payee", "caller", "callee",   "sender",   "receiver", "recipient", "left", "origin",
                   "right", "citing", "follower", "followee", "customer", "start",     "end"});
}

}  // namespace freshet::io
