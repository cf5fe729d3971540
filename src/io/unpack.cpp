#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <isa-l/igzip_lib.h>

#include <array>
#include <exception>
#include <filesystem>

#include "freshet/base/buffer.hpp"
#include "io/bytes.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kPackedBytes = std::size_t{64} << 10;

[[noreturn]] void report_damage(const Input& input, const char* detail) {
  throw Error(input.name(), 0,
              fmt::format("the {} data is truncated or damaged{}; fetch or make the file again",
                          packing_of(input.signature()),
                          detail == nullptr ? "" : fmt::format(" ({})", first_line(detail))));
}

/// libarchive's own gzip filter does not compare checksums, so a damaged file could pass for other rows. And
/// ISA-L is about twice as fast as its zlib.
class GzipReader final : public Unpacker {
 public:
  explicit GzipReader(Input& input) : input_(input) { isal_inflate_init(stream_.get()); }

  std::size_t read(std::span<char> out) override {
    inflate_state& stream = *stream_;
    stream.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    stream.avail_out = static_cast<std::uint32_t>(out.size());
    while (stream.avail_out == out.size()) {
      // The decoder may still hold text that it had no room for.
      const bool starved = stream.avail_in == 0 && !std::exchange(was_full_, false);
      if (starved) {
        stream.next_in = reinterpret_cast<std::uint8_t*>(packed_.data());
        stream.avail_in = static_cast<std::uint32_t>(input_.read(packed_));
        if (stream.avail_in == 0 && between_members_) break;
        if (stream.avail_in == 0) report_damage(input_, nullptr);
      }
      if (between_members_) {
        for (; stream.avail_in != 0 && *stream.next_in == 0; --stream.avail_in)
          ++stream.next_in;  // tar's padding
        if (stream.avail_in == 0) continue;
        isal_inflate_reset(&stream);
        stream.crc_flag = ISAL_GZIP;
      }
      if (isal_inflate(&stream) != ISAL_DECOMP_OK) report_damage(input_, nullptr);
      between_members_ = stream.block_state == ISAL_BLOCK_FINISH;
      was_full_ = stream.avail_out == 0 && !between_members_;
    }
    return out.size() - stream.avail_out;
  }

 private:
  Input& input_;
  Buffer<char> packed_ = Buffer<char>(kPackedBytes);
  std::unique_ptr<inflate_state> stream_ = std::make_unique_for_overwrite<inflate_state>();
  bool between_members_ = true;
  bool was_full_ = false;
};

class ArchiveReader final : public Unpacker {
 public:
  explicit ArchiveReader(Input& input) : input_(input) {
    if (packing_of(input.signature()) == "gzip") gzip_.emplace(input);
    // Only these: libarchive's other formats, mtree among them, would claim some plain text.
    for (const auto support : {archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                               archive_read_support_filter_zstd, archive_read_support_filter_lz4,
                               archive_read_support_format_tar, archive_read_support_format_zip_streamable,
                               archive_read_support_format_raw, archive_read_support_format_empty})
      support(archive_.get());
    if (archive_read_open(archive_.get(), this, nullptr, feed, nullptr) != ARCHIVE_OK) fail();
    open_ = next_member();
    if (open_) return;
    if (archive_format(archive_.get()) != ARCHIVE_FORMAT_EMPTY)
      throw Error(input_.name(), 0, "the archive holds no data file; check the path");
    finish();
  }

  std::size_t read(std::span<char> out) override {
    if (!open_) return 0;
    const la_ssize_t count = archive_read_data(archive_.get(), out.data(), out.size());
    if (count < 0) fail();
    if (count == 0) finish();
    return static_cast<std::size_t>(count);
  }

 private:
  static la_ssize_t feed(archive* /*unused*/, void* reader, const void** bytes) noexcept {
    auto& self = *static_cast<ArchiveReader*>(reader);
    try {
      *bytes = self.packed_.data();
      return static_cast<la_ssize_t>(self.gzip_ ? self.gzip_->read(self.packed_)
                                                : self.input_.read(self.packed_));
    } catch (...) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  bool next_member() {
    for (archive_entry* entry = nullptr;;) {
      const int status = archive_read_next_header(archive_.get(), &entry);
      if (status == ARCHIVE_EOF) return false;
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
      if (archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW) return true;
      const char* path = archive_entry_pathname(entry);
      if (archive_entry_filetype(entry) == AE_IFREG && (path == nullptr || is_data_file(path))) return true;
    }
  }

  void finish() {
    const int format = archive_format(archive_.get());
    if (format == ARCHIVE_FORMAT_RAW || format == ARCHIVE_FORMAT_EMPTY) {
      // libarchive takes a further stream that is cut within its header for the end, and one that is cut
      // within its signature for text.
      const auto used = static_cast<std::uint64_t>(archive_filter_bytes(archive_.get(), -1));
      if (!gzip_ && (archive_filter_count(archive_.get()) == 1 || used != input_.position())) fail();
    } else if (next_member()) {
      throw Error(input_.name(), 0,
                  "the archive holds several files; unpack it, and name one or their folder");
    }
    while (gzip_ && gzip_->read(packed_) > 0) {  // the checksum comes last
    }
    open_ = false;
  }

  [[noreturn]] void fail() const {
    if (failure_) std::rethrow_exception(failure_);
    report_damage(input_, archive_error_string(archive_.get()));
  }

  Input& input_;
  Buffer<char> packed_ = Buffer<char>(kPackedBytes);
  std::optional<GzipReader> gzip_;
  std::exception_ptr failure_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  bool open_ = false;
};

}  // namespace

std::string_view packing_of(std::string_view signature) {
  struct Magic {
    std::size_t offset;
    std::string_view bytes;
    std::string_view packing;
  };
  // bzip2 starts with letters, so it is known by its first block, or by the end mark of an empty stream.
  constexpr std::array<Magic, 11> kMagic{{{0, "\x1F\x8B", "gzip"},
                                          {4, "1AY&SY", "bzip2"},
                                          {4, "\x17rE8P\x90", "bzip2"},
                                          {0, "\xFD\x37zXZ", "xz"},
                                          {0, "\x28\xB5\x2F\xFD", "zstd"},
                                          {0, "P*M\x18", "zstd"},
                                          {0, "\x04\x22M\x18", "lz4"},
                                          {0, "PK\x03\x04", "zip"},
                                          {0, "PK\x05\x06", "zip"},
                                          {257, "ustar\0"sv, "tar"},
                                          {257, "ustar  \0"sv, "tar"}}};
  for (const Magic& magic : kMagic) {
    if (magic.offset < signature.size() && signature.substr(magic.offset).starts_with(magic.bytes))
      return magic.packing;
  }
  return {};
}

std::unique_ptr<Unpacker> unpack(Input& input) { return std::make_unique<ArchiveReader>(input); }

bool is_data_file(std::string_view path) {
  const std::string name = lowered(std::filesystem::path(path).filename().string());
  return !name.starts_with('.') && !name.starts_with('_') && !name.starts_with("readme");
}

}  // namespace freshet::io
