#include "cli/choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "cli/listing.hpp"
#include "cli/values.hpp"
#include "io/seeds.hpp"

namespace freshet::cli {
namespace {

/// The parameter of `description` that `flag` names, plainly or qualified, if there is one.
const Parameter* parameter_of(const Description& description, const std::string& flag) {
  const auto found = std::ranges::find_if(description.parameters, [&](const Parameter& parameter) {
    return flag == parameter.name || flag == description.name + "." + parameter.name;
  });
  return found == description.parameters.end() ? nullptr : &*found;
}

bool mean_the_same(const Parameter& a, const Parameter& b) {
  return a.help == b.help && a.fallback.index() == b.fallback.index();
}

}  // namespace

Choice::Choice(const Catalog& catalog, const RunOptions& options) {
  if (options.algorithms.empty())
    throw wrong_call("name an algorithm and an input, as in: freshet run wcc edges.txt");
  std::istringstream names(options.algorithms);
  for (std::string name; std::getline(names, name, ',');) {
    const Description& description = find_algorithm(catalog, name);
    if (std::ranges::count(descriptions_, &description) != 0)
      throw wrong_call(name + " is named twice; name it once");
    descriptions_.push_back(&description);
    arguments_.push_back(description.defaults());
  }
  // The call is checked as a whole before any file is read.
  std::vector<Setting> settings;
  for (const auto& [flag, text] : options.parameters) settings.push_back(resolve(catalog, flag, text));
  require_flags(options);
  for (Setting& setting : settings) {
    // A qualified flag overrides the plain one.
    std::erase_if(setting.algorithms, [&](std::size_t i) {
      return options.parameters.contains(descriptions_[i]->name + "." + setting.flag);
    });
    assign(setting, options.read);
  }
  for (const Description* description : descriptions_) {
    if (description->recomputes)
      notes_.push_back(description->name + " is not incremental; it computes every batch from nothing");
  }
}

Choice::Setting Choice::resolve(const Catalog& catalog, const std::string& flag,
                                const std::string& text) const {
  Setting setting{flag, text, {}};
  for (std::size_t i = 0; i < descriptions_.size(); ++i) {
    const Parameter* parameter = parameter_of(*descriptions_[i], flag);
    if (parameter == nullptr) continue;
    setting.algorithms.push_back(i);
    const Description& first = *descriptions_[setting.algorithms.front()];
    if (!mean_the_same(*parameter, *parameter_of(first, flag)))
      throw wrong_call(fmt::format("--{0} means different things to {1} and {2}; qualify it, as in --{2}.{0}",
                                   flag, first.name, descriptions_[i]->name));
  }
  if (!setting.algorithms.empty()) return setting;
  std::vector<std::string> owners;
  for (const Description& description : catalog) {
    if (parameter_of(description, flag) != nullptr) owners.push_back(description.name);
  }
  throw wrong_call(
      fmt::format("--{} is a parameter of {}, which this run leaves out; add {} or drop the flag", flag,
                  fmt::join(owners, ", "), owners.size() == 1 ? "it" : "one"));
}

void Choice::require_flags(const RunOptions& options) const {
  for (const Description* description : descriptions_) {
    for (const Parameter& parameter : description->parameters) {
      if (parameter.presence != Presence::kRequired || options.parameters.contains(parameter.name) ||
          options.parameters.contains(description->name + "." + parameter.name))
        continue;
      throw wrong_call(fmt::format("{} needs {}: {}", description->name, usage(parameter), parameter.help));
    }
  }
}

void Choice::assign(const Setting& setting, const ReadOptions& read) {
  std::optional<Value> value;
  for (const std::size_t i : setting.algorithms) {
    const Parameter& parameter = *parameter_of(*descriptions_[i], setting.flag);
    if (!value) value = parse(parameter, setting.flag, setting.text, read);
    try {
      arguments_[i].set(parameter.name, *value);
    } catch (const Error&) {
      if (std::holds_alternative<std::string>(*value))
        throw unknown_name("value of --" + setting.flag, setting.text, parameter.choices);
      throw wrong_value("--" + setting.flag, setting.text, parameter.allowed());
    }
  }
}

Value Choice::parse(const Parameter& parameter, const std::string& flag, const std::string& text,
                    const ReadOptions& read) {
  const Value& kind = parameter.fallback;
  if (std::holds_alternative<bool>(kind)) return true;
  if (std::holds_alternative<std::string>(kind)) return text;
  if (std::holds_alternative<VertexName>(kind)) {
    mention(text, "--" + flag, 0);
    return VertexName{text};
  }
  if (std::holds_alternative<VertexList>(kind) || std::holds_alternative<LabelList>(kind)) {
    if (text.empty()) throw wrong_value("--" + flag, text, "a path");
    return read_list(text, std::holds_alternative<LabelList>(kind), read);
  }
  if (const auto whole = to_number<std::int64_t>(text)) return *whole;
  if (const auto real = to_number<double>(text)) return *real;
  if (text.ends_with('%') && std::holds_alternative<double>(kind)) return parse_share("--" + flag, text);
  throw wrong_value("--" + flag, text, parameter.allowed());
}

Value Choice::read_list(const std::string& file, bool labelled, const ReadOptions& read) {
  if (file == "-" && std::ranges::count(files_, file) != 0)
    throw wrong_call("standard input can be read only once; name files instead");
  files_.push_back(file);
  VertexList weighted;
  LabelList labels;
  notes_.push_back(io::read_seeds(
      file, labelled ? io::Seeds::kLabelled : io::Seeds::kWeighted, read.comments, [&](const io::Seed& seed) {
        mention(seed.id, seed.file, seed.line);
        labelled ? labels.push_back({seed.id, seed.label}) : weighted.push_back({seed.id, seed.weight});
      }));
  return labelled ? Value(std::move(labels)) : Value(std::move(weighted));
}

void Choice::mention(const std::string& id, const std::string& place, std::uint64_t line) {
  if (mentioned_.contains(id)) return;
  Mention& added = mentions_.emplace_back(Mention{id, place, line});
  mentioned_.emplace(added.id, &added);
}

Needs Choice::needs() const {
  Needs all{.edges = false};
  for (std::size_t i = 0; i < descriptions_.size(); ++i) {
    const Needs one = descriptions_[i]->needs(arguments_[i]);
    all = {all.edges || one.edges, std::max(all.weights, one.weights)};
  }
  return all;
}

Results Choice::attach(Session& session) const {
  for (std::size_t i = 0; i < descriptions_.size(); ++i) session.follow(*descriptions_[i], arguments_[i]);
  return session.results();
}

void Choice::note_departures(const Session& session) {
  if (mentioned_.empty()) return;
  for (const Vertex v : session.last_batch().departed) {
    const auto found = mentioned_.find(session.graph().ids()[v]);
    if (found != mentioned_.end()) found->second->departed = true;
  }
}

void Choice::require_named_vertices(const Graph& graph) const {
  const auto unseen = [&](const Mention& named) {
    return !named.departed && graph.ids().find(named.id) == kNoVertex;
  };
  const auto first = std::ranges::find_if(mentions_, unseen);
  if (first == mentions_.end()) return;
  const auto others = std::count_if(std::next(first), mentions_.end(), [&](const Mention& named) {
    return named.place == first->place && unseen(named);
  });
  throw Error(
      first->place, 0,
      fmt::format("vertex \"{}\" was never in the graph{}; fix the id{}, or declare it with --vertices",
                  first->id, others == 0 ? "" : fmt::format(", like {} more", others),
                  first->line == 0 ? "" : fmt::format(" on line {}", first->line)));
}

}  // namespace freshet::cli
