#pragma once

// From the words on the command line to algorithms and their arguments.

#include <deque>
#include <set>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "freshet/stream/session.hpp"

namespace freshet::cli {

/// The algorithms of one run, with their arguments.
class Choice {
 public:
  /// Reads the files that parameters name. Throws for a name, a flag or a value that does not suit.
  Choice(const Catalog& catalog, const RunOptions& options);

  /// What all of them together ask of the graph.
  Needs needs() const;
  const std::vector<Arguments>& arguments() const { return arguments_; }
  std::vector<std::string> files() const;

  /// Has `session` follow them, and returns their results.
  Results attach(Session& session) const;
  /// Takes note of the vertices that left in the last batch.
  void note_departures(const Session& session);
  /// Throws if a parameter names a vertex that has never been in the graph.
  void require_named_vertices(const Graph& graph) const;

 private:
  struct NamedVertices {
    std::string file;
    VertexList list;
    /// Those of `list` that have not been seen to leave.
    std::set<Id> unseen;
  };

  void assign(const Catalog& catalog, const std::string& flag, const std::string& text,
              const ReadOptions& read);
  Value parse(const Parameter& parameter, const std::string& flag, const std::string& text,
              const ReadOptions& read);

  std::vector<const Description*> descriptions_;
  std::vector<Arguments> arguments_;
  std::deque<NamedVertices> named_;
};

}  // namespace freshet::cli
