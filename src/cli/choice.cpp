#include "cli/choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "cli/values.hpp"

namespace freshet::cli {
namespace {

/// The parameter of `description` that `flag` names, plainly or qualified, if there is one.
const Parameter* parameter_of(const Description& description, const std::string& flag) {
  const auto found = std::ranges::find_if(description.parameters, [&](const Parameter& parameter) {
    return flag == parameter.name || flag == description.name + "." + parameter.name;
  });
  return found == description.parameters.end() ? nullptr : &*found;
}

VertexList read_vertex_list(const std::string& file, const ReadOptions& read) {
  const std::unique_ptr<Source> source = open_source(file, {.comments = read.comments, .vertex_list = true});
  source->read_weights(WeightUse::kKept);
  VertexList list;
  for (auto piece = source->next(Session::kAllRows); !piece.empty();
       piece = source->next(Session::kAllRows)) {
    for (const RowSlice& slice : piece) {
      for (std::size_t i = slice.begin; i < slice.end; ++i) {
        const Weight given = slice.rows->weight(i);
        const WeightedId& vertex =
            list.emplace_back(WeightedId{slice.rows->sources[i].to_string(), std::isnan(given) ? 1 : given});
        const std::string_view fault =
            vertex.weight == 0 ? "is zero" : weight_fault(vertex.weight, WeightUse::kNonNegative);
        if (!fault.empty())
          throw Error(file, 0,
                      fmt::format("the weight of \"{}\" {}; give one above 0, or none", vertex.id, fault));
      }
    }
  }
  if (list.empty()) throw Error(file, 0, "names no vertex; list one id on each line");
  return list;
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
  // Qualified flags come last, so that they override plain ones.
  for (const bool qualified : {false, true}) {
    for (const auto& [flag, text] : options.parameters) {
      if ((flag.find('.') != std::string::npos) == qualified) assign(catalog, flag, text, options.read);
    }
  }
}

void Choice::assign(const Catalog& catalog, const std::string& flag, const std::string& text,
                    const ReadOptions& read) {
  const Parameter* first = nullptr;
  Value value;
  for (std::size_t i = 0; i < descriptions_.size(); ++i) {
    const Parameter* parameter = parameter_of(*descriptions_[i], flag);
    if (parameter == nullptr) continue;
    if (first == nullptr) {
      first = parameter;
      value = parse(*parameter, flag, text, read);
    } else if (parameter->help != first->help) {
      throw wrong_call(
          fmt::format("--{0} means different things to these algorithms; qualify it, as in --{1}.{0}", flag,
                      descriptions_[i]->name));
    }
    try {
      arguments_[i].set(parameter->name, value);
    } catch (const Error&) {
      throw wrong_value("--" + flag, text, parameter->allowed());
    }
  }
  if (first != nullptr) return;
  const auto owner =
      std::ranges::find_if(catalog, [&](const Description& d) { return parameter_of(d, flag) != nullptr; });
  throw wrong_call(fmt::format(
      "--{} is a parameter of {}, which this run leaves out; add it or drop the flag", flag, owner->name));
}

Value Choice::parse(const Parameter& parameter, const std::string& flag, const std::string& text,
                    const ReadOptions& read) {
  if (std::holds_alternative<bool>(parameter.fallback)) return true;
  if (std::holds_alternative<VertexList>(parameter.fallback)) {
    NamedVertices& named = named_.emplace_back(NamedVertices{text, read_vertex_list(text, read)});
    for (const WeightedId& vertex : named.list) named.unseen.emplace(vertex.id);
    return named.list;
  }
  if (const auto whole = to_number<std::int64_t>(text)) return *whole;
  if (const auto real = to_number<double>(text)) return *real;
  throw wrong_value("--" + flag, text, parameter.allowed());
}

Needs Choice::needs() const {
  Needs all{.edges = false};
  for (std::size_t i = 0; i < descriptions_.size(); ++i) {
    const Needs one = descriptions_[i]->needs(arguments_[i]);
    all = {all.edges || one.edges, std::max(all.weights, one.weights)};
  }
  return all;
}

std::vector<std::string> Choice::files() const {
  std::vector<std::string> files;
  for (const NamedVertices& named : named_) files.push_back(named.file);
  return files;
}

Results Choice::attach(Session& session) const {
  for (std::size_t i = 0; i < descriptions_.size(); ++i) session.follow(*descriptions_[i], arguments_[i]);
  return session.results();
}

void Choice::note_departures(const Session& session) {
  for (NamedVertices& named : named_) {
    for (const Vertex v : session.last_batch().departed) named.unseen.erase(session.graph().ids()[v]);
  }
}

void Choice::require_named_vertices(const Graph& graph) const {
  for (const NamedVertices& named : named_) {
    const auto absent = [&](Id id) { return graph.ids().find(id) == kNoVertex; };
    const auto first = std::ranges::find_if(named.unseen, absent);
    if (first == named.unseen.end()) continue;
    const auto others = std::count_if(std::next(first), named.unseen.end(), absent);
    throw Error(
        named.file, 0,
        fmt::format("vertex \"{}\" was never in the graph{}; fix the id, or declare it with --vertices",
                    first->to_string(), others == 0 ? "" : fmt::format(", like {} more", others)));
  }
}

}  // namespace freshet::cli
