// Every flag, described once. This is the only file that sees CLI11, which is slow to compile.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "cli/commands.hpp"
#include "cli/listing.hpp"
#include "cli/machine.hpp"
#include "cli/terminal.hpp"
#include "cli/values.hpp"
#include "freshet/io/generator.hpp"

namespace freshet::cli {
namespace {

using Text = const std::string&;

constexpr std::array<std::pair<std::string_view, NumaPolicy>, 3> kNumaNames{
    {{"local", NumaPolicy::kLocal}, {"interleave", NumaPolicy::kInterleave}, {"off", NumaPolicy::kOff}}};

/// Adds flags to one section of a command's help. Values are parsed by us, for the sake of the messages.
class Section {
 public:
  Section(CLI::App& command, std::string title) : command_(command), title_(std::move(title)) {}

  CLI::Option* value(Text name, Text kind, Text help, const std::function<void(Text)>& take) {
    const auto checked = [name, kind, take](Text text) {
      // CLI11 takes whatever comes next as the value, the next flag included.
      if (text.starts_with("--"))
        throw wrong_call(fmt::format("{} needs its {} before {}", name, kind, text));
      take(text);
    };
    return command_.add_option_function<std::string>(name, checked, help)->type_name(kind)->group(title_);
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
    for (const auto& named : choices) kind += (kind.empty() ? "" : "|") + std::string(named.first);
    const std::string what = name.starts_with('-') ? "value of " + name : CLI::detail::to_lower(name);
    return value(name, kind, help,
                 [what, &choices, &place](Text text) { place = parse_choice(what, text, choices); });
  }

  CLI::Option* flag(Text name, Text help, const std::function<void()>& take) {
    return command_.add_flag_callback(name, take, help)->group(title_);
  }
  void flag(Text name, Text help, bool& place) {
    flag(name, help, [&place] { place = true; });
  }

 private:
  CLI::App& command_;
  std::string title_;
};

void add_input_flags(CLI::App& command, RunOptions& options) {
  Section input(command, "Input");
  ReadOptions& read = options.read;
  input.path("--base", "FILE", "Load this whole, as batch 0", options.base);
  input.path("--vertices", "FILE", "Declare these vertices, one a line", options.vertices);
  input.count("--batch", "Rows in a batch, such as 500k (default: a whole input)", options.batch, 1);
  input.value("--columns", "ROLES", "src=A,dst=B,weight=C,time=D,op=E, by header name or position from 1",
              [&read](Text text) { read.columns = text; });
  input.value("--separator", "CHAR", "What separates the columns",
              [&read](Text text) { read.separator = parse_separator("--separator", text); });
  input.value("--comments", "CHARS", "The characters that start a comment line",
              [&read](Text text) { read.comments = text; });
  CLI::Option* header =
      input.flag("--header", "The first row names the columns", [&read] { read.header = true; });
  input.flag("--no-header", "The first row is data", [&read] { read.header = false; })->excludes(header);
  command.add_option("--kafka", read.kafka, "A setting for librdkafka, as name=value, or a file of them")
      ->type_name("SETTING")
      ->allow_extra_args(false)
      ->group("Input");
  input.flag("--undirected", "Every edge leads both ways", options.undirected);
  input.flag("--simple", "Parallel copies of an edge count once", options.simple);
  input.value("--min-weight", "X", "Leave out lighter rows", [&options](Text text) {
    options.min_weight = to_number<Weight>(text);
    if (!std::isfinite(options.min_weight.value_or(NAN))) throw wrong_value("--min-weight", text, "a number");
  });
}

void add_time_flags(CLI::App& command, RunOptions& options) {
  using namespace std::chrono_literals;
  static constexpr std::array<std::pair<std::string_view, std::chrono::nanoseconds>, 7> kTimeUnits{
      {{"ns", 1ns}, {"us", 1us}, {"ms", 1ms}, {"s", 1s}, {"min", 1min}, {"h", 1h}, {"d", 24h}}};
  Section time(command, "Time");
  time.duration("--window", "Keep the edges of this long a time, such as 7d", options.window.length);
  time.duration("--slide", "Make a batch this often (default: the window's length)", options.window.slide);
  time.count("--last", "Keep this many of the latest insertions", options.window.last, 1);
  time.choice("--time-unit", "What a time of 1 means (default: told by size)", kTimeUnits,
              options.read.time_unit);
  time.flag("--follow", "Keep reading the last input as it grows, is rotated or gains files", options.follow);
  time.duration("--interval", "Also end a batch by the clock (default: 1s with --follow or Kafka)",
                options.interval);
  time.duration("--lateness", "How long a window waits for live rows that are out of order", options.lateness,
                true);
  time.duration("--deadline", "Pause iterating after this long, and take the next batch", options.deadline,
                true);
}

void add_output_flags(CLI::App& command, RunOptions& options) {
  Section output(command, "Output");
  Selection& selection = options.selection;
  output.path("--out", "FILE", "The final table: .tsv, .csv or .jsonl (default: standard output)",
              options.out);
  output.duration("--out-every", "Replace --out this often while the run goes on", options.out_every, true);
  output.count("--top", "Only the N highest rows", selection.top, 1);
  output.value("--by", "COLUMN",
               "What --top ranks by (default: the first score, or else size), or --path-to follows",
               [&selection](Text text) { selection.by = text; });
  output.flag("--sizes", "List components or communities and their sizes instead of vertices",
              selection.sizes);
  output.value("--path-to", "ID", "Only the rows of the path to this vertex, from its start",
               [&selection](Text text) {
                 if (text.empty()) throw wrong_value("--path-to", text, "the id of a vertex");
                 selection.path_to = text;
               });
  output.path("--changes", "FILE", "The rows that each batch adds, changes or removes", options.changes);
  output.share("--change-threshold", "How far a real value moves before it has changed (default: 1%)",
               options.change_threshold);
  output.path("--events", "FILE", "The components that appear, merge, split, are renamed or vanish",
              options.events);
  output.path("--snapshots", "DIR", "The whole table after every batch", options.snapshots);
  output.path("--stats", "FILE", "One JSON line for each batch", options.stats);
  output.flag("--quiet", "No notes and no progress bar", options.quiet);
}

void add_threads_flag(Section& section, RuntimeOptions& runtime) {
  section.value("--threads", "N", "Threads to use (default: the physical cores allowed)",
                [&runtime](Text text) {
                  runtime.threads =
                      static_cast<unsigned>(parse_count("--threads", text, 1, RuntimeOptions::kMaxThreads));
                });
}

void add_machine_flags(Section& section, RuntimeOptions& runtime) {
  add_threads_flag(section, runtime);
  section.choice("--numa", "Where memory is placed (default: local)", kNumaNames, runtime.numa);
}

/// The parameters of a catalog that have one name, and whose they are.
struct Namesakes {
  std::vector<std::string> owners;
  std::vector<const Parameter*> parameters;

  Namesakes(const Catalog& catalog, Text name) {
    for (const Description& description : catalog) {
      const auto found = std::ranges::find(description.parameters, name, &Parameter::name);
      if (found == description.parameters.end()) continue;
      owners.push_back(description.name);
      parameters.push_back(&*found);
    }
  }

  template <class Aspect>
  bool agree_in(const Aspect& aspect) const {
    return std::ranges::all_of(
        parameters, [&](const Parameter* other) { return aspect(*other) == aspect(*parameters[0]); });
  }
};

bool is_switch(const Parameter& parameter) { return std::holds_alternative<bool>(parameter.fallback); }

void add_parameter_flags(CLI::App& command, const Catalog& catalog, RunOptions& options) {
  const auto add = [&](Text title, Text name, Text kind, Text help) {
    Section section(command, title);
    const auto take = [name, &options](Text text) { options.parameters[name] = text; };
    kind.empty() ? section.flag("--" + name, help, [take] { take(""); })
                 : section.value("--" + name, kind, help, take);
  };
  std::vector<Namesakes> shared;
  for (const Description& description : catalog) {
    const std::string title = "Parameters of " + description.name;
    for (const Parameter& parameter : description.parameters) {
      const Namesakes namesakes(catalog, parameter.name);
      // A name that is one of our own flags, or a switch to some algorithms only, has just its qualified
      // form.
      const bool plain =
          command.get_option_no_throw("--" + parameter.name) == nullptr && namesakes.agree_in(is_switch);
      // Help leaves out a section that has no title.
      add(plain ? "" : title, description.name + "." + parameter.name, placeholder(parameter),
          parameter_help(parameter));
      if (!plain) continue;
      if (namesakes.owners.size() == 1) {
        add(title, parameter.name, placeholder(parameter), parameter_help(parameter));
      } else if (namesakes.parameters[0] == &parameter) {
        shared.push_back(namesakes);
      }
    }
  }
  for (const Namesakes& namesakes : shared) {
    const Parameter& first = *namesakes.parameters[0];
    add("Parameters of several algorithms (see freshet algorithms NAME)", first.name,
        namesakes.agree_in(placeholder) ? placeholder(first) : "VALUE",
        fmt::format("for {}", fmt::join(namesakes.owners, ", ")));
  }
}

CLI::App* add_run(CLI::App& app, const Catalog& catalog, RunOptions& options) {
  CLI::App& command = *app.add_subcommand("run", "Keep algorithms up to date as edges come and go");
  std::string names;
  for (const Description& description : catalog) names += (names.empty() ? "" : ",") + description.name;
  command.add_option("ALGORITHMS", options.algorithms, "One or more of " + names)->type_name("");
  command.add_option("INPUT", options.inputs, "Files, folders of part files, or - for standard input")
      ->type_name("");
  add_input_flags(command, options);
  add_time_flags(command, options);
  add_output_flags(command, options);
  Section computing(command, "Computing");
  computing.flag("--verify", "Compare every batch with an independent serial computation", options.verify);
  computing.flag("--recompute", "Compute every batch from nothing, for comparison", options.recompute);
  add_machine_flags(computing, options.runtime);
  computing.value("--placement", "METHOD",
                  "Number and place the vertices by a method of partition (default: none)",
                  [&options](Text text) {
                    if (text != "none")
                      options.placement = parse_choice("value of --placement", text, kVertexMethodNames);
                  });
  add_parameter_flags(command, catalog, options);
  return &command;
}

/// The flags of `run` that mean nothing to `partition`, and why.
constexpr std::array<std::pair<const char*, std::string_view>, 8> kNotForPartition{
    {{"--top", "parts have no ranking"},
     {"--by", "parts have no ranking"},
     {"--sizes", "it reports the balance instead"},
     {"--path-to", "it finds no paths"},
     {"--change-threshold", "every move is a change"},
     {"--events", "parts are no components"},
     {"--deadline", "it cannot pause"},
     {"--verify", "a heuristic has no one right answer"}}};

CLI::App* add_partition(CLI::App& app, PartitionCall& call) {
  CLI::App& command = *app.add_subcommand("partition", "Split the vertices or the edges into even parts");
  RunOptions& run = call.run;
  command.add_option("INPUT", run.inputs, "Files, folders of part files, or - for standard input")
      ->type_name("");
  Section parts(command, "Parts");
  parts
      .value("--method", "NAME",
             fmt::format("{}; several or all are compared", fmt::join(partition_methods(), ",")),
             [&call](Text text) { call.methods = text; })
      ->required();
  parts
      .value("--parts", "K", "How many parts",
             [&call](Text text) {
               call.options.parts = static_cast<std::uint32_t>(parse_count("--parts", text, 1, kMaxParts));
             })
      ->required();
  parts.choice("--balance", "What a vertex method keeps even (default: vertices)", kBalanceNames,
               call.balance);
  parts.share("--imbalance", "How far above the mean a part may be (default: 5%)", call.options.imbalance);
  parts.count("--seed", "The same seed gives the same parts (default: 1)", call.options.seed, 0);
  parts.path("--from", "FILE", "Start from the parts that an earlier run wrote", call.from);
  add_input_flags(command, run);
  add_time_flags(command, run);
  add_output_flags(command, run);
  Section(command, "Output").path("--split", "DIR", "A file for each part", run.split);
  Section computing(command, "Computing");
  computing.flag("--verify", "", run.verify);
  computing.flag("--recompute", "Partition every batch from nothing, for comparison", run.recompute);
  add_machine_flags(computing, run.runtime);
  for (const auto& refused : kNotForPartition) command.get_option(refused.first)->group("");
  return &command;
}

void carry_out_partition(const CLI::App& command, const PartitionCall& call) {
  for (const auto& [flag, reason] : kNotForPartition) {
    if (command.count(flag) != 0)
      throw wrong_call(fmt::format("partition takes no {}, since {}; drop it", flag, reason));
  }
  run_partition(call);
}

struct GenerateOptions {
  GeneratorOptions graph;
  std::string out = "-";
  RuntimeOptions runtime;
};

CLI::App* add_generate(CLI::App& app, GenerateOptions& options) {
  CLI::App& command =
      *app.add_subcommand("generate", "Write a synthetic graph, or the updates that follow it");
  Section flags(command, "Options");
  GeneratorOptions& graph = options.graph;
  flags.choice("SHAPE", "The kind of graph", kShapeNames, graph.shape)->required();
  flags.count("--vertices", "How many ids to draw from", graph.vertices, 1)->required();
  flags.count("--edges", "How many edges the graph has", graph.edges, 0)->required();
  flags.count("--seed", "The same seed gives the same rows (default: 1)", graph.seed, 0);
  flags.choice("--ids", "What ids look like (default: dense)", kIdStyleNames, graph.ids);
  flags.count("--updates", "Write this many updates instead of the graph", graph.updates, 1);
  flags.share("--deletions", "The share of the updates that delete (default: 50%)", graph.deletions);
  flags.choice("--delete", "Which edges are deleted (default: oldest)", kDeletionOrderNames,
               graph.deletion_order);
  flags.path("--out", "FILE", "Where to write (default: standard output)", options.out);
  add_threads_flag(flags, options.runtime);
  return &command;
}

void generate(const GenerateOptions& options) {
  configure_runtime(options.runtime);
  Output output(options.out, Output::Mode::kWhole);
  write_generated(options.graph, output);
  output.close();
}

std::string help_command(const CLI::App& command) {
  return command.get_parent() == nullptr ? "freshet --help" : "freshet " + command.get_name() + " --help";
}

/// Throws for the first word that `command` has no use for.
void refuse_leftovers(const CLI::App& command) {
  for (const std::string& word : command.remaining()) {
    if (word == "--") continue;
    std::vector<std::string> known;
    if (word.starts_with('-')) {
      for (const CLI::Option* option : command.get_options()) {
        for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
      }
      throw unknown_name("flag", word.substr(0, word.find('=')), known, "see " + help_command(command));
    }
    for (const CLI::App* sub : command.get_subcommands({})) known.push_back(sub->get_name());
    if (!known.empty()) throw unknown_name("command", word, known);
    throw wrong_call(fmt::format("\"{}\" is one argument too many; see {}", word, help_command(command)));
  }
}

/// Says whether there is a command to carry out, which there is not after `--help` or `--version`.
bool parse(CLI::App& app, int argc, const char* const* argv) {
  const auto chosen = [&]() -> const CLI::App& {
    return app.get_subcommands().empty() ? app : *app.get_subcommands()[0];
  };
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return false;
  } catch (const CLI::CallForVersion& version) {
    print(fmt::format("{}\n", version.what()));
    return false;
  } catch (const CLI::ParseError& error) {
    refuse_leftovers(chosen());
    throw wrong_call(fmt::format("{}; see {}", error.what(), help_command(chosen())));
  }
  refuse_leftovers(app);
  refuse_leftovers(chosen());
  if (&chosen() == &app)
    throw wrong_call("name a command, as in: freshet run wcc edges.txt; see freshet --help");
  return true;
}

}  // namespace

void dispatch(int argc, const char* const* argv, const Program& program) {
  constexpr std::size_t kHelpColumn = 32;
  CLI::App app("Graph analytics that stay fresh as edges come and go", "freshet");
  app.set_version_flag("--version", "freshet " FRESHET_VERSION, "Print the version and exit");
  app.allow_extras()->require_subcommand(0, 1)->get_formatter()->column_width(kHelpColumn);

  RunOptions run_options{.runtime = program.runtime};
  const CLI::App* run_command = add_run(app, program.algorithms, run_options);
  PartitionCall partition_call{.run = {.runtime = program.runtime}};
  const CLI::App* partition_command = add_partition(app, partition_call);
  std::string name;
  CLI::App* list_command =
      app.add_subcommand("algorithms", "List the algorithms, their parameters and columns");
  list_command->add_option("NAME", name, "Only this one")->type_name("");
  GenerateOptions generate_options{.runtime = program.runtime};
  const CLI::App* generate_command = add_generate(app, generate_options);
  RuntimeOptions machine = program.runtime;
  CLI::App* topology_command =
      app.add_subcommand("topology", "Show the nodes, cores and threads that a run would use");
  Section topology(*topology_command, "Options");
  add_machine_flags(topology, machine);

  if (!parse(app, argc, argv)) return;
  if (topology_command->parsed()) {
    configure_runtime(machine);
    print(describe_topology());
  }
  if (run_command->parsed()) run(program.algorithms, run_options);
  if (partition_command->parsed()) carry_out_partition(*partition_command, partition_call);
  if (list_command->parsed()) print(list_algorithms(program.algorithms, name));
  if (generate_command->parsed()) generate(generate_options);
}

}  // namespace freshet::cli
