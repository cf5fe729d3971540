// `freshet partition` is a run whose algorithms are the chosen partitioners.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "cli/partition_report.hpp"
#include "cli/paths.hpp"
#include "cli/values.hpp"
#include "freshet/partition/edges.hpp"

namespace freshet::cli {
namespace {

template <class Names>
auto find_method(const Names& names, const std::string& name) {
  const auto found = std::ranges::find_if(names, [&](const auto& named) { return named.first == name; });
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> chosen_methods(const std::string& text) {
  std::vector<std::string> known = partition_methods();
  if (text == "all") return known;
  known.emplace_back("all");
  std::vector<std::string> chosen;
  std::istringstream names(text);
  for (std::string name; std::getline(names, name, ',');) {
    if (name == "all") throw wrong_call("--method all already has every method; name it alone");
    if (std::ranges::count(known, name) == 0) throw unknown_name("method", name, known);
    chosen.push_back(name);
  }
  if (chosen.empty()) throw unknown_name("method", text, known);
  return chosen;
}

void refuse_misfits(const PartitionCall& call, const std::vector<std::string>& methods) {
  const RunOptions& run = call.run;
  if (run.inputs.empty() && run.base.empty() && run.vertices.empty())
    throw wrong_call("name an input, as in: freshet partition edges.txt --method fennel --parts 8");
  if (methods.size() > 1) {
    for (const auto& [flag, path] : {std::pair("--split", run.split), {"--changes", run.changes}}) {
      if (!path.empty())
        throw wrong_call(
            fmt::format("{} needs one method, since several only list their measures; choose one", flag));
    }
  }
  for (const std::string& name : methods) {
    const bool of_edges = find_method(kEdgeMethodNames, name).has_value();
    if (!call.from.empty() && (of_edges || name == "multilevel"))
      throw wrong_call(
          fmt::format("{} cannot start from earlier parts; drop --from, or choose spinner", name));
    if (of_edges && call.options.parts > kMaxEdgeParts)
      throw wrong_call(fmt::format("{} makes at most {} parts; ask for fewer, or choose a vertex method",
                                   name, kMaxEdgeParts));
    if (of_edges && methods.size() == 1 && call.balance == Balance::kVertices)
      throw wrong_call(
          fmt::format("{} keeps the edges even; drop --balance, or choose a vertex method", name));
  }
}

std::shared_ptr<const EarlierParts> read_earlier_parts(const PartitionCall& call) {
  if (call.from.empty()) return nullptr;
  // The table may replace the earlier one, which has been read whole by then.
  RunOptions others = call.run;
  others.out = "/dev/null";
  refuse_clashes(others, {call.from});
  configure_runtime(call.run.runtime);
  const auto earlier = std::make_shared<EarlierParts>();
  earlier->read(call.from);
  return earlier;
}

}  // namespace

std::vector<std::string> partition_methods() {
  std::vector<std::string> names;
  for (const auto& named : kVertexMethodNames) names.emplace_back(named.first);
  for (const auto& named : kEdgeMethodNames) names.emplace_back(named.first);
  return names;
}

void run_partition(const PartitionCall& call) {
  using Rows = PartitionReport::Rows;
  const std::vector<std::string> methods = chosen_methods(call.methods);
  refuse_misfits(call, methods);
  Rows rows = find_method(kEdgeMethodNames, methods.front()) ? Rows::kEdges : Rows::kVertices;
  EdgeListing listing = call.run.changes.empty() ? EdgeListing::kEdges : EdgeListing::kEdgesAndChanges;
  if (methods.size() > 1) {
    rows = Rows::kMethods;
    listing = EdgeListing::kNothing;
  }

  PartitionOptions options = call.options;
  options.balance = call.balance.value_or(Balance::kVertices);
  options.from = read_earlier_parts(call);
  Catalog catalog;
  for (const std::string& name : methods) {
    if (const std::optional<EdgeMethod> method = find_method(kEdgeMethodNames, name)) {
      catalog.push_back(
          describe(EdgePartitionOptions{*method, options.parts, options.imbalance, options.seed, listing}));
    } else {
      options.method = parse_choice("method", name, kVertexMethodNames);
      catalog.push_back(describe(options));
    }
  }

  PartitionReport report(call, rows);
  RunOptions run_options = call.run;
  run_options.algorithms = fmt::format("{}", fmt::join(methods, ","));
  run_options.report = &report;
  run(catalog, run_options);
}

}  // namespace freshet::cli
