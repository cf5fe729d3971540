#pragma once

// From the words on the command line to algorithms and their arguments.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "freshet/stream/session.hpp"

namespace freshet::cli {

/// The algorithms of one run, with their arguments.
class Choice {
 public:
  /// Reads the files that parameters name. Throws for a name, a flag or a value that does not suit, and for a
  /// required flag that is missing.
  Choice(const Catalog& catalog, const RunOptions& options);

  /// What all of them together ask of the graph.
  Needs needs() const;
  const std::vector<Arguments>& arguments() const { return arguments_; }
  const std::vector<std::string>& files() const { return files_; }
  /// What the user should know before the work: how files were read, and which algorithms recompute.
  const std::vector<std::string>& notes() const { return notes_; }

  /// Has `session` follow them, and returns their results.
  Results attach(Session& session) const;
  /// Takes note of the vertices that left in the last batch.
  void note_departures(const Session& session);
  /// Throws if a parameter names a vertex that has never been in the graph.
  void require_named_vertices(const Graph& graph) const;

 private:
  /// Where a vertex is named: on a line of a file, or else by a flag.
  struct Mention {
    std::string id;
    /// The file or the flag.
    std::string place;
    std::uint64_t line = 0;
    /// Whether it has been seen to leave the graph.
    bool departed = false;
  };

  /// One flag that was given, and the chosen algorithms that it sets.
  struct Setting {
    std::string flag;
    std::string text;
    std::vector<std::size_t> algorithms;
  };

  Setting resolve(const Catalog& catalog, const std::string& flag, const std::string& text) const;
  void require_flags(const RunOptions& options) const;
  void assign(const Setting& setting, const ReadOptions& read);
  Value parse(const Parameter& parameter, const std::string& flag, const std::string& text,
              const ReadOptions& read);
  Value read_list(const std::string& file, bool labelled, const ReadOptions& read);
  void mention(const std::string& id, const std::string& place, std::uint64_t line);

  std::vector<const Description*> descriptions_;
  std::vector<Arguments> arguments_;
  std::vector<std::string> files_;
  std::vector<std::string> notes_;
  /// The first mention of each vertex, in order, and by its id.
  std::deque<Mention> mentions_;
  std::map<Id, Mention*> mentioned_;
};

}  // namespace freshet::cli
