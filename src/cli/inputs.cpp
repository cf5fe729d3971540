#include "cli/inputs.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/values.hpp"
#include "freshet/base/error.hpp"

namespace freshet::cli {
namespace {

/// Beyond this many, inputs are closed after the first look, so that thousands of files need no more.
constexpr std::size_t kMaxOpenInputs = 4;

bool can_reopen(const std::string& path) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  return path != "-" && (std::filesystem::is_regular_file(status) || std::filesystem::is_directory(status));
}

/// Whether opening or reading `path` may wait for a writer.
bool is_pipe(const std::string& path) {
  std::error_code ignored;
  const std::filesystem::file_status status =
      std::filesystem::status(path == "-" ? "/dev/stdin" : path, ignored);
  return std::filesystem::is_other(status);
}

}  // namespace

Inputs::Inputs(const RunOptions& options, WeightUse needed)
    : read_(options.read), weights_(needed), undirected_(options.undirected) {
  if (!options.vertices.empty()) inputs_.push_back({options.vertices, Role::kVertices});
  if (!options.base.empty()) inputs_.push_back({options.base, Role::kBase});
  for (const std::string& path : options.inputs) inputs_.push_back({path, Role::kUpdates});
  if (inputs_.empty())
    throw wrong_call("name an input after the algorithms: a file, a folder, or - for standard input");

  // A file of vertices holds nothing up: it has no writer to wait for, and no batch of its own.
  const std::size_t first = !options.vertices.empty() && !is_pipe(options.vertices) ? 1 : 0;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    Input& input = inputs_[i];
    if (i > first && is_pipe(input.path)) {
      can_delete_ = true;
      done_.total_bytes.reset();
      continue;
    }
    input.source = open(input);
    can_delete_ = can_delete_ || input.source->can_delete();
    undirected_ = undirected_ || input.source->declares_undirected();
    const std::optional<std::uint64_t> bytes = input.source->progress().total_bytes;
    done_.total_bytes =
        bytes && done_.total_bytes ? std::optional(*bytes + *done_.total_bytes) : std::nullopt;
    if (i >= kMaxOpenInputs && can_reopen(input.path)) input.source.reset();
  }
  // A deletion may name the weight of the copy that it removes.
  if (can_delete_) weights_ = std::max(weights_, WeightUse::kKept);
  for (Input& input : inputs_) {
    if (input.source) set_weights(input);
  }
}

std::unique_ptr<Source> Inputs::open(const Input& input) const {
  if (input.role != Role::kVertices) return open_source(input.path, read_);
  return open_source(input.path, {.comments = read_.comments, .vertex_list = true});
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
    set_weights(input);
  }
  return true;
}

ReadProgress Inputs::progress() const { return {done_.bytes + source().progress().bytes, done_.total_bytes}; }

}  // namespace freshet::cli
