// Each kind of parameter, from its flag to the algorithm.

#include <optional>

#include "cli/own_program.hpp"
#include "freshet/base/error.hpp"
#include "freshet/stream/session.hpp"

namespace freshet::cli {
namespace {

class Idle final : public Algorithm {
 public:
  void start() override {}
  void update(const Delta& /*delta*/) override {}
  void recompute() override {}
  std::vector<Figure> figures() const override { return {}; }
  void append_columns(std::span<const Vertex> /*vertices*/, Table& /*table*/) const override {}
};

class Parameters : public OwnProgram {
 protected:
  Parameters() {
    write("in.txt", "1 2\n-5 bob\n");
    const Parameter source{.name = "source",
                           .help = "where to start",
                           .fallback = VertexName(),
                           .presence = Presence::kRequired};
    add("walk", {source,
                 {.name = "engine", .help = "how", .fallback = "forest", .choices = {"forest", "monotone"}},
                 {.name = "rounds",
                  .help = "stop early",
                  .fallback = std::int64_t{0},
                  .least = 1,
                  .presence = Presence::kOptional}});
    add("stroll", {source});
    add("spread-labels", {{"seeds", "known vertices", LabelList()}, {"fast", "hurry", false}});
    add("jump", {{"seeds", "known vertices", VertexList()}, {"fast", "how fast", 1.0}});
  }

  void add(const std::string& name, std::vector<Parameter> parameters) {
    program_.algorithms.push_back({.name = name,
                                   .parameters = std::move(parameters),
                                   .make = [this](Graph&, const Arguments& arguments) {
                                     last_ = arguments;
                                     return std::make_unique<Idle>();
                                   }});
  }

  const Arguments& arguments(const std::string& words) {
    table(words + " in.txt");
    return last_.value();
  }

 private:
  std::optional<Arguments> last_;
};

TEST_F(Parameters, AChoiceIsCheckedAndSuggested) {
  EXPECT_EQ(arguments("walk --source 1").get<std::string>("engine"), "forest");
  EXPECT_EQ(arguments("walk --source 1 --engine monotone").get<std::string>("engine"), "monotone");
  EXPECT_THAT(refusal(2, "walk in.txt --source 1 --engine monotne"),
              HasSubstr("--engine \"monotne\"; did you mean monotone?"));
  EXPECT_THAT(refusal(2, "walk in.txt --source 1 --engine 7"), HasSubstr("choose from forest, monotone"));
}

TEST_F(Parameters, AVertexMayHaveAnyId) {
  for (const std::string id : {"1", "-5", "bob"})
    EXPECT_EQ(arguments("walk,stroll --source " + id).get<VertexName>("source").id, id);
}

TEST_F(Parameters, ASourceMustHaveBeenInTheGraphAfterSomeBatch) {
  write("updates.txt", "+ 1 2\n+ 3 4\n- 3 4\n");
  EXPECT_EQ(table("walk updates.txt --source 3 --batch 1"), "vertex; 1; 2");
  EXPECT_THAT(refusal(1, "walk updates.txt --source 3"),
              HasSubstr("--source: vertex \"3\" was never in the graph"));
  EXPECT_EQ(table("walk updates.txt --source 9 --walk.source 1"), "vertex; 1; 2");
}

TEST_F(Parameters, ARequiredFlagIsAskedForBeforeAnyFileIsRead) {
  EXPECT_THAT(refusal(2, "jump,walk absent.txt --seeds absent.txt"),
              HasSubstr("walk needs --source ID: where to start"));
  EXPECT_THAT(refusal(2, "walk,stroll in.txt --walk.source 1"), HasSubstr("stroll needs --source ID"));
}

TEST_F(Parameters, AnOptionalOneKnowsWhetherItWasGiven) {
  EXPECT_FALSE(arguments("walk --source 1").given("rounds"));
  EXPECT_TRUE(arguments("walk --source 1 --rounds 3").given("rounds"));
}

TEST_F(Parameters, AFlagTakesTheTypeOfTheChosenAlgorithm) {
  write("seeds.txt", "1 3\nbob 4\n");
  EXPECT_EQ(arguments("jump --seeds seeds.txt").get<VertexList>("seeds").at(1).weight, 4);
  EXPECT_EQ(arguments("spread-labels --seeds seeds.txt").get<LabelList>("seeds").at(1).label, "4");
  EXPECT_EQ(arguments("jump,spread-labels --spread-labels.seeds seeds.txt").get<LabelList>("seeds").size(),
            2);
  EXPECT_THAT(refusal(2, "jump,spread-labels in.txt --seeds seeds.txt"),
              HasSubstr("as in --spread-labels.seeds"));
  EXPECT_THAT(refusal(2, "jump in.txt --source 1"), HasSubstr("a parameter of walk, stroll"));
  EXPECT_EQ(arguments("jump --jump.fast 2").get<double>("fast"), 2);
}

TEST_F(Parameters, ALabelledSeedMustComeToo) {
  write("seeds.csv", "id,class\n1,red\n8,red\n9,blue\n");
  EXPECT_THAT(refusal(1, "spread-labels in.txt --seeds seeds.csv"),
              HasSubstr("seeds.csv: vertex \"8\" was never in the graph, like 1 more; fix the id on line 3"));
}

TEST_F(Parameters, HelpShowsASharedFlagOnce) {
  const std::string help = call("run --help").out;
  EXPECT_EQ(help.find("--seeds FILE"), help.rfind("--seeds"));
  EXPECT_THAT(help, AllOf(HasSubstr("for spread-labels, jump\n"), HasSubstr("freshet algorithms NAME"),
                          Not(HasSubstr("known vertices")), HasSubstr("--engine forest|monotone"),
                          HasSubstr("--jump.fast X")));
  EXPECT_THAT(call("algorithms walk").out,
              AllOf(HasSubstr("where to start (required)\n"), HasSubstr("how (default: forest)\n"),
                    HasSubstr("stop early; a whole number from 1\n")));
  EXPECT_THAT(call("algorithms spread-labels").out, HasSubstr("an id and its label"));
}

TEST_F(Parameters, TheLibraryChecksThemToo) {
  const Description& walk = program_.algorithms.front();
  Arguments given = walk.defaults();
  Session session;
  EXPECT_THROW(session.follow(walk, given), Error);
  EXPECT_THROW(given.set("engine", "tree"), Error);
  EXPECT_THROW(given.set("source", ""), Error);
  EXPECT_THROW(program_.algorithms[2].defaults().set("seeds", LabelList{{"1", ""}}), Error);
  EXPECT_EQ(given.set("source", -5).get<VertexName>("source").id, "-5");
  EXPECT_EQ(given.set("source", "bob").get<VertexName>("source").id, "bob");
  EXPECT_NO_THROW(session.follow(walk, given));
}

TEST_F(Parameters, ARunSaysOnceThatItRecomputes) {
  program_.algorithms.back().recomputes = true;
  EXPECT_THAT(split(call("run jump in.txt --batch 1").err),
              ElementsAre(HasSubstr("every batch from nothing"), HasSubstr("in.txt")));
  EXPECT_EQ(call("run jump in.txt --quiet").err, "");
  EXPECT_THAT(call("run spread-labels in.txt").err, Not(HasSubstr("from nothing")));
}

}  // namespace
}  // namespace freshet::cli
