#include "io/growing_file.hpp"

#include <fcntl.h>
#include <sys/uio.h>

namespace freshet::io {
namespace {

/// Several rows, so that other text is unlikely to have the same bytes in the same place.
constexpr std::size_t kTailBytes = 256;

/// Discards up to `count` bytes, and returns how many there were.
std::uint64_t skip(Unpacker& unpacker, std::uint64_t count) {
  Buffer<char> bytes(kChunkBytes);
  std::uint64_t skipped = 0;
  for (std::size_t got = 1; got != 0 && skipped < count; skipped += got)
    got = unpacker.read(std::span(bytes).first(std::min<std::uint64_t>(bytes.size(), count - skipped)));
  return skipped;
}

}  // namespace

GrowingFile::GrowingFile(std::string path, FileIdentity identity, Descriptor descriptor)
    : path_(std::move(path)),
      identity_(std::move(identity)),
      descriptor_(std::move(descriptor)),
      stays_open_(descriptor_) {}

void GrowingFile::grow(std::uint64_t size, bool at_rest) {
  size_ = size;
  at_rest_ |= at_rest;
}

void GrowingFile::go_on_packed(FileIdentity identity) {
  identity_ = std::move(identity);
  descriptor_.close();
  packed_ = at_rest_ = true;
}

void GrowingFile::measure(bool at_rest) {
  const std::optional<FileStatus> status = status_of(descriptor_);
  if (!status) throw system_failure(path_, "read");
  grow(status->size, at_rest);
}

/// False if the file has another name by now, of which its folder's watch will tell.
bool GrowingFile::open() {
  if (descriptor_) return true;
  Descriptor file(uninterrupted([&] { return ::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK); }));
  if (!file && errno != ENOENT) throw system_failure(path_, "read");
  const std::optional<FileStatus> status = file ? status_of(file) : std::nullopt;
  if (!status || status->identity != identity_) return false;
  descriptor_ = std::move(file);
  return true;
}

bool GrowingFile::read(Chunk& chunk) {
  if (open() && read_lines(chunk)) {
    if (!label_) label_ = std::make_shared<const std::string>(path_);
    chunk.label.file = label_;
    return true;
  }
  if (truncated_) return start_over(chunk);
  unpacker_.reset();
  input_.reset();
  if (!stays_open_) descriptor_.close();
  if (!std::exchange(retired_, false)) return false;
  const bool unread = packed_ ? tried_size_ != size_ : offset_ < size_;
  const bool ended = end(chunk);
  if (unread) chunk.label.note = path_ + ": it was taken away before all its rows were read";
  return ended || unread;
}

bool GrowingFile::read_lines(Chunk& chunk) {
  if (!label_ && !packed_) {
    std::string signature(kOverlapBytes, '\0');
    const ssize_t count = ::pread(descriptor_.get(), signature.data(), signature.size(), 0);
    signature.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    packed_ = !packing_of(signature).empty();
    if (packed_) {
      lines_ = LineCutter(kChunkBytes);
      offset_ = 0;
    }
  }
  if (packed_ && std::exchange(at_rest_, false) && tried_size_ != size_) start_unpacking();
  if (lines_.cut(chunk, [&](std::span<char> out) { return packed_ ? read_packed(out) : read_plain(out); }))
    return true;
  if (truncated_ || !std::exchange(whole_, false) || !lines_.has_rest()) return false;
  lines_.take_rest(chunk);
  return true;
}

std::size_t GrowingFile::read_plain(std::span<char> out) {
  for (;;) {
    std::array<char, kTailBytes> tail;
    const std::size_t wanted = std::min<std::uint64_t>(out.size(), size_ - std::min(size_, offset_));
    const std::array<iovec, 2> places{{{tail.data(), tail_.size()}, {out.data(), wanted}}};
    const ssize_t count = uninterrupted([&] {
      return ::preadv(descriptor_.get(), places.data(), places.size(),
                      static_cast<off_t>(offset_ - tail_.size()));
    });
    if (count < 0) throw system_failure(path_, "read");
    truncated_ = count < std::ssize(tail_) || tail_ != std::string_view(tail.data(), tail_.size());
    if (truncated_) return 0;

    const std::string_view text(out.data(), static_cast<std::size_t>(count) - tail_.size());
    // A writer that does not append goes on at its old offset, which leaves zeros where the old text was.
    if (tail_.empty() && text.starts_with('\0')) {
      offset_ += std::min(text.size(), text.find_first_not_of('\0'));
      continue;
    }
    offset_ += text.size();
    tail_ += text.substr(text.size() - std::min(text.size(), kTailBytes));
    tail_.erase(0, tail_.size() - std::min(tail_.size(), kTailBytes));
    return text.size();
  }
}

/// A first pass shows whether the file is whole, so that no row of a damaged one gets out.
void GrowingFile::start_unpacking() {
  const std::string path = "/proc/self/fd/" + std::to_string(descriptor_.get());
  tried_size_ = size_;
  try {
    Input trial(path);
    text_size_ = skip(*unpack(trial), ~std::uint64_t{0});
    damaged_ = false;
  } catch (const Error&) {
    damaged_ = true;
    return;
  }
  truncated_ = text_size_ < offset_;
  if (truncated_) return;
  input_ = std::make_unique<Input>(path);
  unpacker_ = unpack(*input_);
  skip(*unpacker_, offset_);
  whole_ = true;
}

std::size_t GrowingFile::read_packed(std::span<char> out) {
  if (!unpacker_ || offset_ == text_size_) return 0;
  const std::size_t count =
      unpacker_->read(out.first(std::min<std::uint64_t>(out.size(), text_size_ - offset_)));
  offset_ += count;
  return count;
}

bool GrowingFile::start_over(Chunk& chunk) {
  end(chunk);
  if (chunk.label.note.empty()) chunk.label.note = path_ + ": it was cut short; reading on from its start";
  offset_ = tried_size_ = 0;
  tail_.clear();
  truncated_ = packed_ = false;
  measure(true);
  return true;
}

bool GrowingFile::end(Chunk& chunk) {
  // The rest of a line that is only not read yet is no fault of the writer's.
  if (!truncated_ && offset_ < (packed_ ? text_size_ : size_)) lines_ = LineCutter(kChunkBytes);
  lines_.drop_rest(chunk, path_);
  if (std::exchange(damaged_, false)) chunk.label.note = path_ + ": left out, as it is unfinished or damaged";
  if (!label_ && chunk.text().empty()) return !chunk.label.note.empty();
  chunk.label.file = label_ ? std::exchange(label_, nullptr) : std::make_shared<const std::string>(path_);
  chunk.label.ends_file = true;
  return true;
}

}  // namespace freshet::io
