#include "cli/inputs.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/values.hpp"
#include "freshet/base/error.hpp"
#include "io/formats.hpp"
#include "io/wrapped_source.hpp"

namespace freshet::cli {
namespace {

/// Beyond this many, inputs are closed after the first look, so that thousands of files need no more.
constexpr std::size_t kMaxOpenInputs = 4;

/// Whether opening or reading `path` may wait for a writer.
bool may_wait(const std::string& path, bool follow = false) {
  std::error_code ignored;
  const std::filesystem::file_status status =
      std::filesystem::status(path == "-" ? "/dev/stdin" : path, ignored);
  return follow || is_kafka(path) || std::filesystem::is_other(status);
}

}  // namespace

bool has_live_input(const RunOptions& options) {
  return std::ranges::any_of(options.inputs,
                             [&](const std::string& path) { return may_wait(path, options.follow); });
}

Inputs::Inputs(const RunOptions& options, WeightUse needed, std::stop_token stop, Reporter report,
               SkippedRows& skipped)
    : read_(options.read),
      weights_(options.min_weight ? std::max(needed, WeightUse::kSigned) : needed),
      undirected_(options.undirected) {
  read_.times = options.window.by_time() ? TimeUse::kNeeded
                : options.windowed()     ? TimeUse::kIfNamed
                                         : TimeUse::kIgnored;
  read_.stop = std::move(stop);
  read_.report = std::move(report);
  if (options.skip_bad_rows) read_.skip = skipped.listener();
  if (!options.vertices.empty()) inputs_.push_back({options.vertices, Role::kVertices});
  if (!options.base.empty()) inputs_.push_back({options.base, Role::kBase});
  for (const std::string& path : options.inputs) inputs_.push_back({path, Role::kUpdates});
  if (inputs_.empty())
    throw wrong_call("name an input after the algorithms: a file, a folder, or - for standard input");
  inputs_.back().follow = options.follow;

  // A file of vertices holds nothing up: it has no writer to wait for, and no batch of its own.
  const std::size_t first = !options.vertices.empty() && !may_wait(options.vertices) ? 1 : 0;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    Input& input = inputs_[i];
    if (i > first && may_wait(input.path, input.follow)) {
      can_delete_ = true;
      done_.total_bytes.reset();
      continue;
    }
    input.source = open(input);
    can_delete_ = can_delete_ || input.source->can_delete();
    undirected_ = undirected_ || input.source->declares_undirected();
    read_.bipartite = read_.bipartite || input.source->is_bipartite();
    const std::optional<std::uint64_t> bytes = input.source->progress().total_bytes;
    done_.total_bytes =
        bytes && done_.total_bytes ? std::optional(*bytes + *done_.total_bytes) : std::nullopt;
    if (i >= kMaxOpenInputs && can_reopen(input.path, read_options(input))) input.source.reset();
  }
  // A deletion may name the weight of the copy that it removes.
  if (can_delete_) weights_ = std::max(weights_, WeightUse::kKept);
  for (Input& input : inputs_) {
    if (!input.source) continue;
    if (bipartite() && !input.source->is_bipartite())
      input.source = io::with_two_sides(std::move(input.source));
    set_weights(input);
  }
}

ReadOptions Inputs::read_options(const Input& input) const {
  if (input.role == Role::kVertices) return as_vertex_list(read_);
  ReadOptions options = read_;
  options.follow = input.follow;
  // A format for whole graphs is meant for the base, and not for what follows it.
  const bool after_base =
      input.role == Role::kUpdates && std::ranges::count(inputs_, Role::kBase, &Input::role) != 0;
  if (after_base && options.format && io::has_fixed_columns(*options.format)) options.format.reset();
  if (input.role == Role::kBase) options.times = TimeUse::kIgnored;
  return options;
}

std::unique_ptr<Source> Inputs::open(const Input& input) const {
  return open_source(input.path, read_options(input));
}

std::vector<std::string> Inputs::paths_before_live() const {
  std::vector<std::string> paths;
  for (std::size_t i = next_ - 1; i < inputs_.size() && !may_wait(inputs_[i].path, inputs_[i].follow); ++i)
    paths.push_back(inputs_[i].path);
  return paths;
}

void Inputs::set_weights(Input& input) const {
  if (input.role != Role::kVertices) input.source->read_weights(weights_);
}

bool Inputs::advance() {
  if (next_ > 0) {
    done_.bytes += source().progress().bytes;
    inputs_[next_ - 1].source.reset();
  }
  if (next_ == inputs_.size()) return false;
  Input& input = inputs_[next_++];
  if (!input.source) {
    input.source = open(input);
    if (input.source->declares_undirected() && !undirected_)
      throw Error(input.path, 0, "its edges lead both ways, unlike those before it; pass --undirected");
    if (input.source->is_bipartite() && !bipartite())
      throw Error(input.path, 0, "it is bipartite, unlike the inputs before it; pass --bipartite");
    set_weights(input);
  }
  return true;
}

ReadProgress Inputs::progress() const {
  const std::unique_ptr<Source>& current = inputs_[next_ - 1].source;
  return {done_.bytes + (current ? current->progress().bytes : 0), done_.total_bytes};
}

}  // namespace freshet::cli
