#include "cli/terminal.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "io/file.hpp"

namespace freshet::cli {
namespace {

/// The bytes of the character that starts `text`, or 0 if that is a control character or malformed.
std::size_t harmless_prefix(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return lead >= ' ' && lead != 0x7f ? 1 : 0;
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7fU >> length);
  for (const unsigned char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3f);
  }
  // Anything lower is a second spelling of a shorter character, or one of the controls from 0x80 to 0x9f.
  const char32_t least = length == 2 ? 0xa0 : length == 3 ? 0x800 : 0x10000;
  const bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return code >= least && !reorders ? length : 0;
}

class PrintableSink final : public Sink {
 public:
  explicit PrintableSink(std::unique_ptr<Sink> sink) : sink_(std::move(sink)) {}

  void write(const Table& piece) override {
    Table safe = piece;
    for (Column& column : safe.columns) {
      auto* ids = std::get_if<IdColumn>(&column.values);
      if (ids == nullptr) continue;
      IdColumn shown;
      for (std::size_t row = 0; row < ids->size(); ++row) shown.push_back(printable((*ids)[row].to_string()));
      *ids = std::move(shown);
    }
    sink_->write(safe);
  }
  void flush() override { sink_->flush(); }
  void close() override { sink_->close(); }

 private:
  std::unique_ptr<Sink> sink_;
};

}  // namespace

bool is_terminal(const std::string& path) {
  if (path == "-") return isatty(STDOUT_FILENO) != 0;
  if (std::error_code ignored; !std::filesystem::is_character_file(path, ignored)) return false;
  const io::Descriptor device(::open(path.c_str(), O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  return isatty(device.get()) != 0;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = harmless_prefix(text);
    shown += length > 0 ? std::string(text.substr(0, length))
                        : fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

std::unique_ptr<Sink> make_printable(std::unique_ptr<Sink> sink) {
  return std::make_unique<PrintableSink>(std::move(sink));
}

void print(std::string_view text) {
  Output output("-", Output::Mode::kLog);
  output.write(text);
  output.close();
}

void tell(std::string_view message) { std::fputs(("freshet: " + printable(message) + "\n").c_str(), stderr); }

}  // namespace freshet::cli
