#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/file.hpp"

namespace freshet::io {

/// A file, a pipe or standard input, open for reading.
class Input {
 public:
  explicit Input(const std::string& path);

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
  /// Makes a `read` that waits, now or later, throw. Any thread may call this.
  void cancel() const;

  /// Fills `out` from `offset`, within `size()`. Any thread may call this.
  void read_at(std::uint64_t offset, std::span<char> out) const;
  /// Has the system fetch these bytes in the background.
  void expect(std::uint64_t offset, std::uint64_t count) const;

 private:
  std::size_t read_descriptor(std::span<char> out);

  std::string name_;
  Descriptor file_;
  Descriptor cancelled_;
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
/// The data files in `folder`, with `part-2` before `part-10`.
std::vector<std::string> list_parts(const std::string& folder);

}  // namespace freshet::io
