#include <thread>

#include "io/live.hpp"

namespace freshet::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;
using ::testing::Contains;
using ::testing::ElementsAre;

/// The row `7 8`, without a line end.
constexpr std::string_view kGzipOfOneRow =
    "\x1F\x8B\x08\x00\x00\x00\x00\x00\x02\x03\x33\x57\xB0\x00\x00\x3B\xB6\xE3\x63\x03\x00\x00\x00"sv;

class Follow : public WithLiveInput {
 protected:
  Source& follow(const std::string& name, ReadOptions options = {}) {
    options.follow = true;
    return open(path(name), options);
  }
  Source& follow_empty_folder() {
    fs::create_directory(path("dir"));
    return follow("dir");
  }
  void append(std::string_view text, const std::string& name = "in") const {
    std::ofstream(path(name), std::ios::binary | std::ios::app) << text;
  }
  void overwrite(std::string_view text) const { std::ofstream(path("in"), std::ios::binary) << text; }
  void rename(const std::string& from, const std::string& to) const { fs::rename(path(from), path(to)); }
};

TEST_F(Follow, AFileGrowsAndItsHalfWrittenLineIsWaitedFor) {
  file("src,dst\n1,2\n3,4");
  const Source& source = follow("in");
  EXPECT_TRUE(source.is_live());
  EXPECT_TRUE(source.can_delete());
  EXPECT_THAT(source.description(), HasSubstr("source in \"src\""));
  EXPECT_EQ(take(1), Lines{"+ 1 2"});
  EXPECT_TRUE(is_idle());
  append("5\n6,7");
  EXPECT_EQ(take(1), Lines{"+ 3 45"});
  EXPECT_EQ(stop(), Lines{});
  EXPECT_THAT(notes(), ElementsAre(HasSubstr("\"6,7\"")));
}

TEST_F(Follow, AFileMayBeEmptyAtFirstButMustExist) {
  EXPECT_THAT(error_of([&] { follow("in"); }), HasSubstr("No such file"));
  file("");
  Source& source = follow("in", {.times = TimeUse::kNeeded});
  EXPECT_TRUE(source.has_times());
  source.read_weights(WeightUse::kKept);
  append("src,dst,time,weight\n");
  EXPECT_TRUE(is_idle());
  append("1,2,3,4\n");
  EXPECT_EQ(take(1), Lines{"+ 1 2 4 @1970-01-01T00:00:03Z"});
}

TEST_F(Follow, ARotatedFileIsFinishedAndTheNewOneHasItsOwnHeader) {
  file("src,dst\n1,2\n");
  follow("in");
  fs::create_directory(path("old"));
  rename("in", "old/in");
  append("3,4\n", "old/in");
  append("dst,src\n6,5\n");
  EXPECT_EQ(take(3), (Lines{"+ 1 2", "+ 3 4", "+ 5 6"}));
  append("7,8\n", "old/in");
  EXPECT_EQ(take(1), Lines{"+ 7 8"});
  append("9\n");
  EXPECT_THAT(error_of([&] { take(1); }), HasSubstr("in:3: the source"));
}

TEST_F(Follow, QuickRotationsLoseAndDoubleNothing) {
  file("");
  follow("in");
  Lines expected;
  for (int i = 0; i < 60; ++i) {
    append(fmt::format("src dst\n{} 0\n", i));
    expected.push_back(fmt::format("+ {} 0", i));
    for (int older = i; older > 0; --older)
      rename(fmt::format("in.{}", older), fmt::format("in.{}", older + 1));
    rename("in", "in.1");
  }
  EXPECT_EQ(take(expected.size()), expected);
  EXPECT_TRUE(is_idle());
}

TEST_F(Follow, AFileThatIsRemovedOrReplacedIsReadAnew) {
  file("1 2\n");
  follow("in");
  file("1 2\n");
  EXPECT_EQ(take(2), (Lines{"+ 1 2", "+ 1 2"}));
  file("- 1 2\n", "next");
  rename("next", "in");
  EXPECT_EQ(take(1), Lines{"- 1 2"});
}

TEST_F(Follow, ATruncatedFileKeepsItsColumnsAndUnitWithoutAHeader) {
  file("when,payee,payer\n1709294400000,bob,ann\n");
  follow("in", {.columns = "src=payer,dst=payee,time=when", .times = TimeUse::kNeeded});
  take(1);
  overwrite("5,dan,cat\n");
  EXPECT_EQ(take(1), Lines{"+ <cat> <dan> @1970-01-01T00:00:00.005000Z"});
  overwrite("payer,payee,when\neve,fay,6\n");
  EXPECT_EQ(take(1), Lines{"+ <eve> <fay> @1970-01-01T00:00:00.006000Z"});
  EXPECT_THAT(notes(), Contains(HasSubstr("cut short")));
}

TEST_F(Follow, ATruncationIsSeenEvenIfTheFileIsNoShorter) {
  file("1 2\n");
  follow("in");
  take(1);
  std::fstream(path("in"), std::ios::in | std::ios::out) << "3 4\n5 6\n";
  EXPECT_EQ(take(2), (Lines{"+ 3 4", "+ 5 6"}));
}

TEST_F(Follow, AWriterMayKeepItsOffsetThroughATruncation) {
  std::ofstream writer(path("in"));
  writer << "1 2\n" << std::flush;
  follow("in");
  take(1);
  fs::resize_file(path("in"), 0);
  writer << "3 4\n" << std::flush;
  EXPECT_EQ(take(1), Lines{"+ 3 4"});
}

TEST_F(Follow, ALinkIsFollowedThroughItsTargetsRotation) {
  fs::create_symlink(file("1 2\n", "logs/real"), path("in"));
  follow("in");
  rename("logs/real", "logs/old");
  file("3 4\n", "logs/real");
  EXPECT_EQ(take(2), (Lines{"+ 1 2", "+ 3 4"}));
}

TEST_F(Follow, AFolderIsReadInNaturalOrderAndThenAsFilesCome) {
  file("cat dan\n", "dir/part-10");
  file("ann bob\n", "dir/part-2");
  file("9 9\n", "dir/_SUCCESS");
  file("9 9\n", "dir/inner/part");
  follow("dir");
  EXPECT_EQ(take(2), (Lines{"+ <ann> <bob>", "+ <cat> <dan>"}));
  file("- ann bob\n", "dir/part-1");
  EXPECT_EQ(take(1), Lines{"- <ann> <bob>"});
  EXPECT_THAT(notes(), ElementsAre(HasSubstr("inner: left out")));
}

TEST_F(Follow, FilesOfAFolderMayGrowSideBySideAndBeRenamed) {
  EXPECT_THAT(follow_empty_folder().description(), HasSubstr("no rows yet"));
  append("1 2\n3 ", "dir/a");
  EXPECT_EQ(take(1), Lines{"+ 1 2"});
  append("5,6\n", "dir/b");
  EXPECT_EQ(take(1), Lines{"+ 5 6"});
  rename("dir/a", "dir/c");
  append("4\n", "dir/c");
  EXPECT_EQ(take(1), Lines{"+ 3 4"});
  EXPECT_TRUE(is_idle());
}

TEST_F(Follow, AFileThatIsMovedInNeedsNoLastLineEnd) {
  follow_empty_folder();
  for (int i = 0; i < 600; ++i) {
    file("1 2", "dir/.draft");
    rename("dir/.draft", "dir/a");
    ASSERT_EQ(take(1), Lines{"+ 1 2"}) << i;
    if (i % 3 == 0) fs::remove(path("dir/a"));
  }
  EXPECT_EQ(stop(), Lines{});
  EXPECT_EQ(notes(), Lines{});
}

TEST_F(Follow, ACompressedFileIsReadOnceItIsWhole) {
  follow_empty_folder();
  append(kGzipOfOneRow.substr(0, kGzipOfOneRow.size() - 3), "dir/a.gz");
  EXPECT_TRUE(is_idle());
  append(kGzipOfOneRow.substr(kGzipOfOneRow.size() - 3), "dir/a.gz");
  EXPECT_EQ(take(1), Lines{"+ 7 8"});

  append(kGzipOfOneRow.substr(0, 12), "dir/b.gz");
  append("7 8\n", "dir/c");
  EXPECT_EQ(take(1), Lines{"+ 7 8"});
  append(kGzipOfOneRow, "dir/c.gz");
  EXPECT_TRUE(hears("compressed copy of c"));
  EXPECT_EQ(stop(), Lines{});
  EXPECT_THAT(notes(), Contains(HasSubstr("b.gz: left out")));
}

TEST_F(Follow, AFirstRowThatIsHeldIsReported) {
  file("ann bob\n");
  follow("in");
  EXPECT_TRUE(hears("--no-header"));
  append("bob cat\n");
  EXPECT_EQ(take(2), (Lines{"+ <ann> <bob>", "+ <bob> <cat>"}));
}

TEST_F(Follow, AWriterThatCutsLinesAnywhereLosesNothing) {
  std::string text;
  for (int i = 0; i < 100'000; ++i) text += fmt::format("{} {}\r\n", i, i + 1);
  const Lines expected = read(text);
  file("");
  follow("in");
  const std::jthread writer([&] {
    for (std::size_t done = 0; done < text.size(); done += 997)
      append(std::string_view(text).substr(done, 997));
  });
  EXPECT_TRUE(take(expected.size()) == expected);
}

}  // namespace
}  // namespace freshet::test
