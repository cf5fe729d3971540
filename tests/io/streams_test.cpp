// Compressed files and pipes.

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <thread>

#include "io/files.hpp"
#include "io/text_source.hpp"

namespace freshet::test {
namespace {

using Streams = WithFiles;

struct Packing {
  int filter;
  int format;
};
constexpr Packing kGzip{ARCHIVE_FILTER_GZIP, ARCHIVE_FORMAT_RAW};
constexpr Packing kZip{ARCHIVE_FILTER_NONE, ARCHIVE_FORMAT_ZIP};
constexpr std::array<Packing, 8> kPackings{{kGzip,
                                            {ARCHIVE_FILTER_BZIP2, ARCHIVE_FORMAT_RAW},
                                            {ARCHIVE_FILTER_XZ, ARCHIVE_FORMAT_RAW},
                                            {ARCHIVE_FILTER_ZSTD, ARCHIVE_FORMAT_RAW},
                                            {ARCHIVE_FILTER_LZ4, ARCHIVE_FORMAT_RAW},
                                            kZip,
                                            {ARCHIVE_FILTER_NONE, ARCHIVE_FORMAT_TAR_USTAR},
                                            {ARCHIVE_FILTER_GZIP, ARCHIVE_FORMAT_TAR_GNUTAR}}};

std::string pack(Packing packing, const std::string& text, const Lines& members = {"edges"}) {
  std::string bytes(members.size() * text.size() + 30000, '\0');
  std::size_t used = 0;
  archive* writer = archive_write_new();
  archive_write_add_filter(writer, packing.filter);
  archive_write_set_format(writer, packing.format);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const std::string& member : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, member.c_str());
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, static_cast<la_int64_t>(text.size()));
    archive_write_header(writer, entry);
    archive_write_data(writer, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

std::string path_graph(int edges) {
  std::string text;
  for (int i = 0; i < edges; ++i) text += fmt::format("{} {}\r\n", i, i + 1);
  return text;
}

TEST_F(Streams, EveryPackingGivesTheRowsOfThePlainFile) {
  const std::string text = path_graph(20000);
  const Lines expected = read(text);
  for (const Packing packing : kPackings) {
    SCOPED_TRACE(fmt::format("filter {}, format {}", packing.filter, packing.format));
    io::TextSource source(file(pack(packing, text)), {}, 999);
    EXPECT_EQ(all_rows(source), expected);
    EXPECT_EQ(read(pack(packing, "1 2")), Lines{"+ 1 2"});
    if (packing.filter == ARCHIVE_FILTER_LZ4) continue;  // libarchive cannot write an empty one
    EXPECT_EQ(read(pack(packing, "")), Lines{});
  }
}

TEST_F(Streams, ATruncatedFileIsAnErrorAndNeverAShortResult) {
  const std::string text = path_graph(100);
  for (const Packing packing : kPackings) {
    const std::string bytes = pack(packing, text);
    for (std::size_t size = 2; size < bytes.size(); size += size < 20 ? 1 : 7) {
      Lines rows;
      // A cut that takes only an archive's closing records loses no row.
      if (error_of([&] { rows = read(bytes.substr(0, size)); }) != "no error") continue;
      ASSERT_EQ(rows.size(), 100) << "filter " << packing.filter << ", format " << packing.format << ", size "
                                  << size;
    }
    EXPECT_THAT(refusal(bytes.substr(0, bytes.size() / 3)), HasSubstr("truncated"));
  }
}

TEST_F(Streams, JoinedStreamsAreReadWholeOrRefused) {
  for (const Packing packing : std::span(kPackings).first(4)) {
    const std::string first = pack(packing, "1 2\n");
    const std::string both = first + pack(packing, "2 3\n");
    EXPECT_EQ(read(both), (Lines{"+ 1 2", "+ 2 3"}));
    for (std::size_t size = first.size() + 1; size < both.size(); ++size)
      EXPECT_THAT(refusal(both.substr(0, size)), HasSubstr("truncated")) << packing.filter << " " << size;
  }
}

TEST_F(Streams, AWrongChecksumIsAnError) {
  std::string bytes = pack(kGzip, "1 2\n");
  bytes[bytes.size() - 6] ^= 1;
  EXPECT_THAT(refusal(bytes), HasSubstr("damaged"));
}

TEST_F(Streams, AnArchiveMustHoldOneDataFile) {
  EXPECT_EQ(read(pack(kZip, "1 2\n", {"README.txt", "edges", "__MACOSX/._edges"})), Lines{"+ 1 2"});
  EXPECT_THAT(refusal(pack(kZip, "1 2\n", {"a", "b"})), HasSubstr("several files"));
}

TEST_F(Streams, TextIsNeverTakenForAnArchive) {
  EXPECT_EQ(read("#mtree\na type=file\n"), Lines{"+ <a> <type=file>"});
  EXPECT_EQ(read(pack(kGzip, "#mtree\na type=file\n")), Lines{"+ <a> <type=file>"});
  EXPECT_EQ(read("BZh91 PK\n"), Lines{"+ <BZh91> <PK>"});
}

TEST_F(Streams, RowsOfASlowPipeComeAsTheyArriveAndClosingItDoesNotWait) {
  ASSERT_EQ(::mkfifo(path("pipe").c_str(), 0600), 0);
  const io::Descriptor writer(::open(path("pipe").c_str(), O_RDWR));
  const auto send = [&](std::string_view text) {
    ASSERT_EQ(::write(writer.get(), text.data(), text.size()), text.size());
  };
  send("0 1\n1");
  // Chunks this small start the background thread after a few rows.
  io::TextSource source(path("pipe"), {}, 32);
  EXPECT_EQ(source.progress().total_bytes, std::nullopt);
  for (int i = 0; i < 50; ++i) {
    Lines rows;
    append_rows(source.next(100), rows);
    ASSERT_EQ(rows, Lines{fmt::format("+ {} {}", i, i + 1)});
    send(fmt::format(" {0}\n{0}", i + 2));
  }
}

TEST_F(Streams, APipeMayCarryCompressedText) {
  ASSERT_EQ(::mkfifo(path("pipe").c_str(), 0600), 0);
  const std::string text = path_graph(50000);
  const std::jthread writer([&] { std::ofstream(path("pipe"), std::ios::binary) << pack(kGzip, text); });
  EXPECT_EQ(all_rows(*open_source(path("pipe"))), read(text));
}

TEST_F(Streams, ASmallInputStartsNoThread) {
  const auto threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  const auto before = threads();
  const std::unique_ptr<Source> source = open_source(file(pack(kGzip, path_graph(10))));
  EXPECT_EQ(source->next(100).front().size(), 10);
  EXPECT_LE(threads(), before);
}

}  // namespace
}  // namespace freshet::test
