#include "io/files.hpp"
#include "io/layout.hpp"

namespace freshet::test {
namespace {

using namespace std::string_view_literals;
using Reader = WithFiles;
constexpr WeightUse kKept = WeightUse::kKept;
constexpr WeightUse kNeeded = WeightUse::kNonNegative;

TEST_F(Reader, KeepsIdsAsWritten) {
  EXPECT_EQ(read("9000000000000000001 7\n7 18446744073709551615\n18446744073709551616 -0\n"),
            (Lines{"+ 9000000000000000001 7", "+ 7 18446744073709551615", "+ <18446744073709551616> <-0>"}));
  EXPECT_EQ(read("-5 3\n-9223372036854775808 -9223372036854775809\n"),
            (Lines{"+ -5 3", "+ -9223372036854775808 <-9223372036854775809>"}));
  EXPECT_EQ(read("7 a\n07 b\n007 c\n"), (Lines{"+ 7 <a>", "+ <07> <b>", "+ <007> <c>"}));
  EXPECT_EQ(read("p#1 q#1\np#2 q#2\n"), (Lines{"+ <p#1> <q#1>", "+ <p#2> <q#2>"}));
  EXPECT_EQ(read("1 2 1\n2 x9 2\n", {}, kNeeded), (Lines{"+ 1 2 1", "+ 2 <x9> 2"}));
  EXPECT_EQ(read("0 0\n"), Lines{"+ 0 0"});
}

TEST_F(Reader, ReadsTheSameGraphHoweverItWasSaved) {
  for (const char* text :
       {"1 2\n2 3\n", "1\t2\n2\t3", "1,2\r\n2,3\r\n", "1;2\r2;3\r", "1|2\n2|3\n", "  1   2 \n\t2\t\t3\n",
        "1\t2\n2 3\n", "# Nodes: 9 Edges: 9\n1 2\n\n2 3", "1 , 2\n,\n 2,3 ,\n", "\"1\",\"2\"\n\"2\" , 3\n",
        "1 2 # one\n% so\n2 3\n", "\xEF\xBB\xBFsrc,dst\r\n1,2\r\n2,3\r\n", "To;FROM\n2;1\n3;2\n",
        "sep=;\n1;2\n2;3\n", "Edges, as of May\n\nnote\tTarget ID\tSource ID\n\"x\ny\"\t2\t1\n\t3\t2\n",
        "My graph,,\nnode1,node2,x\n1,2,3\n2,3,4\n", ",source,target\n0,1,2\n1,2,3\n",
        "% asym unweighted\n1 2\t1\n2 3\t1\n"})
    EXPECT_EQ(read(text), (Lines{"+ 1 2", "+ 2 3"})) << text;
}

TEST_F(Reader, FindsNoRowsInAnEmptyFile) {
  for (const char* text : {"", "\n\n", "# nothing\n", "src,dst", "\xEF\xBB\xBF"})
    EXPECT_EQ(read(text, {}, kNeeded), Lines{}) << text;
}

TEST_F(Reader, ReadsQuotedCellsAndIdsWithSpaces) {
  EXPECT_EQ(read("src,dst\n\"a,\"\"b\"\"\",\" c\nd\"\nNew York,5\" disk\n"),
            (Lines{"+ <a,\"b\"> < c\nd>", "+ <New York> <5\" disk>"}));
  EXPECT_EQ(read("1\t2\nApt 5\t7\n"), (Lines{"+ 1 2", "+ <Apt 5> 7"}));
}

TEST_F(Reader, TakesAFirstRowOfTextForAnEdgeWhereNothingSetsItApart) {
  for (const char* text : {"m n\nx y\n", "alice,bob\nbob,carol\n", "user1,user2\nuser3,user4\n", "c d\np q\n",
                           "ann,bob,1\ncy,dee,2\n"})
    EXPECT_EQ(read(text).size(), 2) << text;
}

TEST_F(Reader, AsksWhereAHeaderCannotBeToldFromAnEdge) {
  for (const char* text :
       {"u v\n1 2\n", "payer payee\nann bob\n", "gene,drug\nbrca,taxol\n", "a,n/a\nc,3\n",
        "node1 node2\nnode2 node3\n", "source target\ntarget sink\n", "Report 2024\n1\t2\n"}) {
    EXPECT_THAT(refusal(text), AllOf(HasSubstr("in:1: "), HasSubstr("--header or --no-header"))) << text;
    EXPECT_EQ(read(text, {.header = true}).size(), 1) << text;
    EXPECT_EQ(read(text, {.header = false}).size(), 2) << text;
  }
  EXPECT_THAT(refusal("a b\nfrom to\nc d\n"), HasSubstr("in:2: "));
  EXPECT_THAT(refusal("src,dst\n1,2\nsrc,dst\n2,3\n"), HasSubstr("in:3: the header comes again"));
}

TEST_F(Reader, NeverDropsACommentShapedLikeARow) {
  const char* text = "a b\n#tag1 #tag2\n# just words\n#this is no row\n";
  EXPECT_THAT(refusal(text), AllOf(HasSubstr("in:2: "), HasSubstr("--comments")));
  EXPECT_EQ(read(text, {.comments = "#"}), Lines{"+ <a> <b>"});
  EXPECT_THAT(refusal("#a #b\n#b #c\n"), HasSubstr("--comments"));
  EXPECT_EQ(read("#a #b\n#b #c\n", {.comments = ""}), (Lines{"+ <#a> <#b>", "+ <#b> <#c>"}));
}

TEST_F(Reader, ReadsUpdatesInEveryForm) {
  EXPECT_EQ(read("+ 9\n+ 1 2 0.5\n- 1 2\n- x\nd 3 4\n", {}, kKept),
            (Lines{"+ 9", "+ 1 2 0.5", "- 1 2", "- <x>", "- 3 4"}));
  EXPECT_EQ(read("a 1 2\nd 1 2\n"), (Lines{"+ 1 2", "- 1 2"}));
  EXPECT_EQ(read("a b 2\nd c 2\n"), (Lines{"+ <a> <b>", "+ <d> <c>"}));
  EXPECT_EQ(read("from,to,Action\n1,2,Insert\n1,2,remove\n3,,add\n"), (Lines{"+ 1 2", "- 1 2", "+ 3"}));
  EXPECT_TRUE(open_source(file("+ 1 2\n"))->can_delete());
  EXPECT_FALSE(open_source(file("-1 2\n"))->can_delete());
}

TEST_F(Reader, RefusesOperationsOnOnlySomeRows) {
  EXPECT_THAT(refusal("1 2\n- 1 2\n"), HasSubstr("in:2: \"-\" is an operation"));
  EXPECT_THAT(refusal("1 2 5\nd 1 2\n"), HasSubstr("in:2: \"d\" is an operation"));
  EXPECT_THAT(refusal("+ 1 2\n3 4\n"), HasSubstr("in:2: \"3\" is no operation"));
  EXPECT_THAT(refusal("a 1 2\na x 2\n"), HasSubstr("in:2: "));
  EXPECT_THAT(refusal("add x y\n"), HasSubstr("--columns op=1"));
  EXPECT_THAT(refusal("1 2 +\n1 2 -\n"), HasSubstr("--columns op=3"));
  EXPECT_EQ(read("1 2 +\n1 2 -\n", {.columns = "op=3"}), (Lines{"+ 1 2", "- 1 2"}));
  EXPECT_EQ(read("add x y\n", {.columns = "op=1"}), Lines{"+ <x> <y>"});
  EXPECT_EQ(read("a 1 2\nb 1 2\n", {.columns = "op=none"}), (Lines{"+ <a> 1", "+ <b> 1"}));
}

TEST_F(Reader, ReadsWeightsOnlyWhenAsked) {
  EXPECT_EQ(read("1 2 2.5e-1\n2 3 1E+1\n1 3 +1.1e1\n", {}, kNeeded),
            (Lines{"+ 1 2 0.25", "+ 2 3 10", "+ 1 3 11"}));
  EXPECT_EQ(read("Weight;src;dst\n0,5;1;2\n", {}, kNeeded), Lines{"+ 1 2 0.5"});
  EXPECT_EQ(read("1 2 2\n1 3 -1\n"), (Lines{"+ 1 2", "+ 1 3"}));
  EXPECT_EQ(read("+ 1 2 knows\n", {}, kKept), Lines{"+ 1 2"});
  EXPECT_EQ(read("op,src,dst,time\n+,1,2,99\n", {}, kKept), Lines{"+ 1 2"});
  EXPECT_EQ(read("- 1 2\n", {}, kNeeded), Lines{"- 1 2"});
  EXPECT_THAT(refusal("1 2 2\n1 3 -1\n", {}, kNeeded), HasSubstr("in:2: weight \"-1\" is negative"));
  EXPECT_THAT(refusal("1 2 2\n1 3 nan\n", {}, kKept), HasSubstr("in:2: weight \"nan\" is not a finite"));
  EXPECT_THAT(refusal("src,dst,weight\n1,2,\n", {}, kNeeded), HasSubstr("in:2: the weight is missing"));
  EXPECT_THAT(refusal("1 2\n", {}, kNeeded), HasSubstr("no weight column"));
}

TEST_F(Reader, TakesColumnsByNameOrPosition) {
  const char* text = "booked,payee,memo,Payer,amount\n2024-01-01,b,\"x, y\",a,7\n";
  EXPECT_EQ(read(text, {.columns = "src=payer,dst=payee,weight=5,time=booked"}, kKept), Lines{"+ <a> <b> 7"});
  EXPECT_EQ(read("1 2 3\n", {.columns = "src=2,dst=1,time=3"}, kKept), Lines{"+ 2 1"});
  EXPECT_THAT(refusal(text, {.header = true}), HasSubstr("--columns"));
  EXPECT_THAT(refusal(text, {.columns = "src=buyer,dst=payee"}),
              AllOf(HasSubstr("\"buyer\""), HasSubstr("\"Payer\"")));
  for (const char* columns : {"src", "colour=1", "src=0", "src=1,dst=1", "src=1,src=2"})
    EXPECT_THAT(refusal("1 2\n", {.columns = columns}), ::testing::StartsWith("--columns: ")) << columns;
}

TEST_F(Reader, ReadsVertexLists) {
  EXPECT_EQ(read("1\n2\na\n", {.vertex_list = true}), (Lines{"+ 1", "+ 2", "+ <a>"}));
  EXPECT_EQ(read("vertex\nOslo\nNew York\n", {.vertex_list = true}), (Lines{"+ <Oslo>", "+ <New York>"}));
  EXPECT_EQ(read("1 0.25\n2\n", {.vertex_list = true}, kKept), (Lines{"+ 1 0.25", "+ 2"}));
}

TEST_F(Reader, NeedsSignedWeightsLikeAnyOthers) {
  EXPECT_EQ(read("1 2 -1.5\n", {}, WeightUse::kSigned), (Lines{"+ 1 2 -1.5"}));
  EXPECT_THAT(refusal("1 2\n", {}, WeightUse::kSigned), HasSubstr("weights are needed"));
  EXPECT_THAT(refusal("src,dst,weight\n1,2,3\n1,3,\n", {}, WeightUse::kSigned),
              HasSubstr("in:3: the weight is missing"));
}

TEST_F(Reader, NeverTakesAnUpdateForAHeader) {
  for (const ReadOptions& options :
       {ReadOptions{.header = true}, ReadOptions{.columns = "src=payer,dst=payee"}})
    EXPECT_EQ(read("- a b\n+ c d\n", options), (Lines{"- <a> <b>", "+ <c> <d>"}));
  EXPECT_EQ(read("delete 1 2\n", {.columns = "op=1", .header = true}), Lines{"- 1 2"});
}

TEST_F(Reader, CountsPositionsAfterAnOperationThatTheyLeaveNoRoomFor) {
  EXPECT_EQ(read("- 1 2\n", {.columns = "time=3"}, kKept), Lines{"- 1 2"});
  for (const char* columns : {"weight=3", "weight=4", "src=1,dst=2", "src=2,dst=3"})
    EXPECT_EQ(read("+ 7 8 5\n", {.columns = columns}, kNeeded), Lines{"+ 7 8 5"}) << columns;
  EXPECT_EQ(read("+ 7 8\n", {.columns = "src=2,dst=1"}), Lines{"+ 8 7"});
}

TEST_F(Reader, NeverGuessesIdsAmongNamedColumns) {
  for (const char* text : {"id,sender,receiver,timestamp\n1,a,b,5\n", "id,from,receiver,time\n1,a,b,5\n"})
    EXPECT_THAT(refusal(text), HasSubstr("--columns src=")) << text;
  EXPECT_EQ(read("sender,receiver,time\na,b,5\n"), Lines{"+ <a> <b>"});
  EXPECT_THAT(refusal("src,dst,amount\n1,2,3\n", {}, kNeeded), HasSubstr("unused: \"amount\""));
}

TEST_F(Reader, StopsAtWhatCouldBeAnOperation) {
  for (const char* text :
       {"type,src,dst\nadd,1,2\ndelete,1,2\n", "src,dst,type\n1,2,+\n1,2,-\n", "1 2 a\n1 2 d\n",
        "a alice bob\nd alice bob\n", "del 1 2\nadd 3 4\n", "+1 2\n+2 3\n-1 2\n"}) {
    EXPECT_THAT(refusal(text), HasSubstr("could be an operation")) << text;
    EXPECT_EQ(refusal(text, {.columns = "op=none"}), "no error") << text;
  }
  EXPECT_EQ(read("del 1 2\nadd 3 4\n", {.columns = "op=1"}), (Lines{"- 1 2", "+ 3 4"}));
  EXPECT_EQ(read("+4915 +4916\n"), Lines{"+ <+4915> <+4916>"});
}

TEST_F(Reader, DropsNoCellOfAVertexList) {
  const ReadOptions list{.vertex_list = true};
  for (const char* text : {"Room 1\nRoom 2\n", "Smith, John\n", "1\n2 3\n"}) {
    EXPECT_THAT(refusal(text, list), HasSubstr("the line \"vertex\"")) << text;
    EXPECT_EQ(refusal(std::string("vertex\n") + text, list), "no error") << text;
  }
  EXPECT_THAT(refusal("ada,ben\n", list, kKept), HasSubstr("2 cells"));
  EXPECT_THAT(refusal("who\n1\n2\n", list), HasSubstr("the line \"vertex\""));
}

TEST_F(Reader, RemovesAVertexOnlyIfTheRowHoldsNothingElse) {
  EXPECT_THAT(refusal("op,src,dst,amount\n+,1,2,5\n-,1,,5\n"), HasSubstr("in:3: the target"));
  EXPECT_EQ(read("op,src,dst,time\n-,1,,5\n"), Lines{"- 1"});
}

TEST_F(Reader, RefusesRemarksInIdsAndMixedDecimalMarks) {
  std::string commas;
  std::string semicolons;
  for (int i = 0; i < 100000; ++i) {
    commas += "1,2\n";
    semicolons += "1;2;3\n";
  }
  EXPECT_THAT(refusal(commas + "2,3 # note\n"), HasSubstr("in:100001: \"3 # note\""));
  EXPECT_EQ(read("1,2\n2,\"3 # b\"\n").back(), "+ 2 <3 # b>");
  EXPECT_THAT(refusal("1;2;2,5\n1;2;1.200\n", {}, kNeeded), HasSubstr("in:2: weight"));
  EXPECT_THAT(refusal(semicolons + "1;2;1.200\n" + semicolons + "1;2;2,5\n", {}, kNeeded),
              HasSubstr("in:200002: weight"));
}

TEST(Recognise, WaitsForMoreRowsBeforeItAsks) {
  EXPECT_FALSE(io::recognise("alice,bob\ncarol,dave\n", false, "pipe", {}));
  EXPECT_TRUE(io::recognise("alice,bob\ncarol,dave\nbob,carol\n", false, "pipe", {}));
  EXPECT_THROW(io::recognise("alice,bob\ncarol,dave\n", true, "pipe", {}), Error);
}

TEST_F(Reader, NamesTheLineAndCauseOfAMalformedRow) {
  EXPECT_THAT(refusal("# c\r\n1 2\r\n\r\n3\r\n"), HasSubstr("in:4: the target in column 2 is missing"));
  EXPECT_THAT(refusal("1 2\nNew York Boston\n"), HasSubstr("in:2: the row has 3 cells"));
  EXPECT_THAT(refusal("1,2\n\"a\nb\",2\n\"3,4\n5,6\n"), HasSubstr("in:4: a quote is never closed"));
  EXPECT_THAT(refusal("\"3,4\n5,6\n"), HasSubstr("in:1: a quote is never closed"));
  EXPECT_THAT(refusal("1,2\n\"a\"b,2\n"), HasSubstr("in:2: text follows a closing quote"));
  EXPECT_THAT(refusal("1 2\n3 4\0\0"sv), HasSubstr("in:2: the target \"4\\x00\\x00\" holds a zero byte"));
  EXPECT_THAT(refusal("1 2\n3 " + std::string(1 << 20, 'x')),
              HasSubstr("in:2: the target has 1048576 bytes"));
  EXPECT_THAT(refusal("1 2\n" + std::string(5 << 20, 'x') + "\n"),
              HasSubstr("in:2: the row is longer than 4 MB"));
}

TEST_F(Reader, RefusesOtherFormatsByName) {
  const std::vector<std::pair<std::string_view, const char*>> formats{
      {"[\n  {\"src\": 1, \"dst\": 2}\n]\n", "JSON Lines"},
      {"{\"nodes\": [1, 2], \"links\": [[1, 2]]}", "JSON Lines"},
      {"*Vertices 2\n", "Pajek"},
      {"<?xml version=\"1.0\"?>\n", "XML"},
      {"PAR1\x15\x04", "Parquet"},
      {"\xFF\xFE\x31\0 \0\x32\0"sv, "UTF-16"},
      {"1\0 \0\x32\0"sv, "UTF-16"}};
  for (const auto& format : formats) EXPECT_THAT(refusal(format.first), HasSubstr(format.second));
}

TEST_F(Reader, LearnsThatEdgesAreUndirectedOnlyFromADeclaration) {
  EXPECT_TRUE(open_source(file("% sym positive\n% 1 2 2\n1 2 1 9\n"))->declares_undirected());
  EXPECT_FALSE(open_source(file("% asym positive\n1 2\n"))->declares_undirected());
  EXPECT_FALSE(open_source(file("# Undirected graph\n1 2\n"))->declares_undirected());
}

TEST_F(Reader, ReadsAFolderOfPartsInOrder) {
  file("", "job/_SUCCESS");
  file("junk", "job/.part-1.crc");
  file("src,dst\n1,2\n", "job/part-2");
  file("src,dst\n", "job/part-3");
  file("src,dst\n2,3\n", "job/part-10");
  const std::unique_ptr<Source> source = open_source(path("job"));
  EXPECT_EQ(all_rows(*source), (Lines{"+ 1 2", "+ 2 3"}));
  EXPECT_EQ(source->progress().bytes, source->progress().total_bytes);

  file("dst,src\n1,2\n", "split/a");
  file("3,4\n", "split/b");
  EXPECT_THAT(error_of([&] { open_source(path("split")); }), HasSubstr("header is unlike"));
  EXPECT_THAT(error_of([&] { open_source(path("absent")); }), HasSubstr("absent: cannot read: No such file"));
}

}  // namespace
}  // namespace freshet::test
