#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/alarm.hpp"
#include "io/file.hpp"

namespace freshet::io {

/// A file, a pipe or standard input, open for reading.
class Input {
 public:
  /// `stop` acts like `cancel`. With `follow`, a FIFO does not end when its writers leave.
  explicit Input(const std::string& path, const std::stop_token& stop = {}, bool follow = false);

  /// What messages call it.
  const std::string& name() const { return name_; }
  /// Known for a file that can be read at any offset.
  std::optional<std::uint64_t> size() const { return size_; }
  /// The bytes that `read` has returned.
  std::uint64_t position() const { return position_; }

  /// The first bytes, enough to tell text from an archive. `read` returns them too.
  std::string_view signature() const { return signature_; }
  /// Waits for some bytes, and returns how many came: none at the end.
  std::size_t read(std::span<char> out);
  /// Whether it is no file, so that `read` may wait.
  bool is_live() const { return alarm_ != nullptr; }
  /// Ends a live input after the bytes that it has been sent already. Any thread may call this.
  void cancel() const;
  /// Whether the end that `read` has met may be of our making.
  bool stopped() const { return stopped_; }

  /// Fills `out` from `offset`, within `size()`. Any thread may call this.
  void read_at(std::uint64_t offset, std::span<char> out) const;
  /// Has the system fetch these bytes in the background.
  void expect(std::uint64_t offset, std::uint64_t count) const;

 private:
  std::size_t read_descriptor(std::span<char> out);

  std::string name_;
  Descriptor file_;
  Descriptor own_writer_;
  std::unique_ptr<Alarm> alarm_;
  bool stopped_ = false;
  /// Once stopped, what is still to be read.
  std::size_t bytes_left_ = 0;
  std::optional<std::uint64_t> size_;
  std::string signature_;
  std::uint64_t position_ = 0;
};

/// Yields the text inside a compressed file, or inside an archive of one file.
class Unpacker {
 public:
  Unpacker() = default;
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;
  virtual ~Unpacker() = default;

  /// Like `Input::read`. Throws where the input is damaged or cut short.
  virtual std::size_t read(std::span<char> out) = 0;
};

/// The packing that `signature` announces, such as "gzip", or nothing for plain text.
std::string_view packing_of(std::string_view signature);
std::unique_ptr<Unpacker> unpack(Input& input);

/// False for what accompanies data in a folder or an archive: hidden files, `_SUCCESS`, a README.
bool is_data_file(std::string_view path);
/// Puts `part-2` before `part-10`.
struct NaturalOrder {
  bool operator()(const std::string& a, const std::string& b) const {
    return ::strverscmp(a.c_str(), b.c_str()) < 0;
  }
};

}  // namespace freshet::io
