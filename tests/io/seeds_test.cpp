#include "io/seeds.hpp"

#include "io/files.hpp"

namespace freshet::test {
namespace {

using io::Seeds;
using ::testing::Not;

class SeedLists : public WithFiles {
 protected:
  static Lines seeds_in(const std::string& path, Seeds kind) {
    Lines lines;
    io::read_seeds(path, kind, {}, [&](const io::Seed& seed) {
      lines.push_back(seed.id + "=" + (kind == Seeds::kLabelled ? seed.label : fmt::to_string(seed.weight)));
    });
    return lines;
  }
  Lines labelled(std::string_view text) const { return seeds_in(file(text), Seeds::kLabelled); }
  Lines weighted(std::string_view text) const { return seeds_in(file(text), Seeds::kWeighted); }

  struct Fault {
    const char* text;
    int line;
    const char* cause;
  };

  void expect_refused(Seeds kind, std::initializer_list<Fault> faults) const {
    for (const Fault& fault : faults) {
      EXPECT_THAT(
          error_of([&] { seeds_in(file(fault.text), kind); }),
          AllOf(HasSubstr(fmt::format("in:{}: ", fault.line)), HasSubstr(fault.cause),
                Not(HasSubstr("--header")), Not(HasSubstr("--columns")), Not(HasSubstr("--separator"))))
          << fault.text;
    }
  }
};

TEST_F(SeedLists, LabelsAreReadAsUsersSaveThem) {
  for (const char* text :
       {"1 red\n2 blue\n", "vertex,label\n1,red\n2,blue", "id;class\r\n1;red\r\n2;blue\r\n",
        "node category\n1 red # sure\n2 blue\n", "\xEF\xBB\xBF# known\n1\tred\n\n% more\n2\tblue\n",
        "\"Node ID\"|\"Party\"\n\"1\"|\"red\"\n2|blue\n",
        "sep=;\nKnown accounts\n\nuser_id;label\n1;red\n2;blue\n", "label,vertex\nred,1\nblue,2\n",
        "account,class\n1,red\n2,blue\n", ",label\n1,red\n2,blue\n",
        ",id,class,label,note\n0,1,x,red,sure\n1,2,y,blue,\n", "1,red,0.9\n2,blue,0.8\n",
        "1 red\n2 blue\n1 red\n"})
    EXPECT_EQ(labelled(text), (Lines{"1=red", "2=blue"})) << text;
}

TEST_F(SeedLists, AFirstRowOfWordsMayBeASeed) {
  EXPECT_EQ(labelled("ann,red\nbob,blue\n"), (Lines{"ann=red", "bob=blue"}));
  EXPECT_EQ(labelled("ann group\nbob group\n"), (Lines{"ann=group", "bob=group"}));
  EXPECT_EQ(labelled("New York\teast coast\nOslo\t007\n"), (Lines{"New York=east coast", "Oslo=007"}));
  EXPECT_EQ(labelled("vertex,label\nann,label\n"), (Lines{"ann=label"}));
}

TEST_F(SeedLists, MalformedLabelsAreRefusedByLine) {
  expect_refused(Seeds::kLabelled, {{"1 red\n2\n", 2, "label of \"2\" is missing"},
                                    {"1\n2\n", 1, "is missing"},
                                    {"vertex,label\n1,red\n2,\"\"\n", 3, "is missing"},
                                    {"1,red\n,blue\n", 2, "the vertex in column 1 is missing"},
                                    {"1 red\n# note\n1 blue\n", 3, "but \"red\" on line 1"},
                                    {"+ 1 red\n", 1, "takes no updates"},
                                    {"1,red\n-,1,red\n", 2, "takes no updates"},
                                    {"op,vertex,label\ndelete,1,red\n", 1, "takes no updates"},
                                    {"", 1, "names no vertex"},
                                    {"vertex,label\n", 1, "names no vertex"},
                                    {"1 New York\n2 New Jersey\n", 1, "quote an id or a label"},
                                    {"1,red # sure\n", 1, "its own line"},
                                    {"1,red\n2,\"blue\n", 2, "never closed"},
                                    {"person,party\n1,red\n", 1, "\"vertex,label\" the first line"},
                                    {"class,score\n1,0.5\n", 1, "named as the vertex"},
                                    {"id,weight\n1,2\n", 1, "named as the label"},
                                    {"id,class,type\n1,a,b\n", 1, "call only one \"label\""},
                                    {"id,class\n1,a\nid,class\n", 3, "header comes again"}});
}

TEST_F(SeedLists, WeightsAreOptional) {
  EXPECT_EQ(weighted("1\n2 0.5\n"), (Lines{"1=1", "2=0.5"}));
  EXPECT_EQ(weighted("id;weight\r\nann;0,5\r\n"), (Lines{"ann=0.5"}));
  EXPECT_EQ(weighted("Old Route 66\nOslo\n"), (Lines{"Old Route 66=1", "Oslo=1"}));
  EXPECT_EQ(weighted("vertex\n10 Downing Street\n"), (Lines{"10 Downing Street=1"}));
}

TEST_F(SeedLists, MalformedWeightsAreRefusedByLine) {
  expect_refused(Seeds::kWeighted, {{"1 2\n2 0\n", 2, "is zero"},
                                    {"# seeds\n1 -2\n", 2, "is negative"},
                                    {"1 nan\n", 1, "not a finite number"},
                                    {"1 heavy\n", 1, "not a number"},
                                    {"1,2\n2,n/a\n", 2, "not a number"},
                                    {"id,weight\n1,2\n2,\n", 3, "is missing"},
                                    {"+ 1\n", 1, "takes no updates"},
                                    {"ann\n- bob\n", 2, "takes no updates"},
                                    {"# nobody\n", 1, "names no vertex"}});
}

TEST_F(SeedLists, MayComeInParts) {
  file("id,label\n1,red\n", "parts/part-1");
  file("id,label\n2,blue\n1,red\n", "parts/part-2");
  EXPECT_EQ(seeds_in(path("parts"), Seeds::kLabelled), (Lines{"1=red", "2=blue"}));
}

}  // namespace
}  // namespace freshet::test
