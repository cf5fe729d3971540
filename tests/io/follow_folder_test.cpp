// These drive the follower from the test's own thread, so that it sees several changes at one look.

#include <condition_variable>
#include <mutex>
#include <thread>

#include "io/files.hpp"
#include "io/follow.hpp"

namespace freshet::test {
namespace {

class FolderLooks : public WithFiles {
 protected:
  void SetUp() override {
    WithFiles::SetUp();
    feed_ = io::follow_folder(path(""), patience_.get_token());
    for (io::Chunk chunk; feed_->read(chunk) && !chunk.label.caught_up;) chunk.clear();
  }

  void move_in(std::string_view text, const std::string& name) const {
    // `file` would look at the folder's times, after which newer kernels date a birth more finely.
    std::ofstream(path(".draft")) << text;
    std::filesystem::rename(path(".draft"), path(name));
  }

  /// The text of the next chunk that has any.
  std::string next_text() {
    io::Chunk chunk;
    while (feed_->read(chunk) && chunk.text().empty()) chunk.clear();
    return std::string(chunk.text());
  }

 private:
  std::stop_source patience_;
  std::jthread timer_{[this](const std::stop_token& done) {
    std::mutex lock;
    std::unique_lock hold(lock);
    std::condition_variable_any().wait_for(hold, done, std::chrono::seconds(15), [] { return false; });
    patience_.request_stop();
  }};
  std::unique_ptr<io::ChunkFeed> feed_;
};

TEST_F(FolderLooks, AFileThatGetsTheInodeOfOneJustRemovedIsNew) {
  for (int i = 0; i < 300; ++i) {
    move_in("1 2\n", "a");
    // By the time that this one is read, the first is closed, and so its inode can be freed.
    move_in("3 4\n", fmt::format("b{}", i));
    ASSERT_EQ(next_text(), "1 2\n") << i;
    ASSERT_EQ(next_text(), "3 4\n") << i;
    std::filesystem::remove(path("a"));
  }
}

TEST_F(FolderLooks, AFileThatIsMovedOverOneWrittenHereIsFinished) {
  file("", "a");
  move_in("1 2", "a");
  EXPECT_EQ(next_text(), "1 2");
}

TEST_F(FolderLooks, AFileStaysFinishedWhileTheOneThatItReplacedIsWrittenTo) {
  std::ofstream writer(path("a"));
  move_in("1 2", "a");
  writer << "3 4" << std::flush;
  EXPECT_EQ(next_text(), "1 2");
}

TEST_F(FolderLooks, ARenamingLeavesAFileAsFinishedAsItWas) {
  file("1 2", "a");
  std::filesystem::rename(path("a"), path("b"));
  move_in("3 4", "c");
  std::filesystem::rename(path("c"), path("d"));
  EXPECT_EQ(next_text(), "3 4");
  std::ofstream(path("b"), std::ios::app) << "5\n";
  EXPECT_EQ(next_text(), "1 25\n");
}

}  // namespace
}  // namespace freshet::test
