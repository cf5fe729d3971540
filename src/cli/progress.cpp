#include "cli/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>

namespace freshet::cli {
namespace {

constexpr std::size_t kBarWidth = 20;

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string brief(double count) {
  if (count >= 1e9) return fmt::format("{:.1f}G", count / 1e9);
  if (count >= 1e6) return fmt::format("{:.1f}M", count / 1e6);
  return count >= 1e3 ? fmt::format("{:.1f}k", count / 1e3) : fmt::format("{:.0f}", count);
}

}  // namespace

bool can_redraw() {
  const char* kind = std::getenv("TERM");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

ProgressBar::ProgressBar(bool wanted) : enabled_(wanted && can_redraw()) {}

void ProgressBar::draw(const ReadProgress& read, std::uint64_t rows, std::uint64_t batch) {
  const double seconds = clock_.elapsed_ms() / 1000;
  next_ms_ = seconds * 1000 + kPeriodMs;
  const auto count = static_cast<double>(rows);
  std::string line = fmt::format("batch {}  {} rows  {}/s", batch, brief(count), brief(count / seconds));
  if (read.bytes > 0 && read.total_bytes.value_or(0) > 0) {
    const double share =
        std::min(1.0, static_cast<double>(read.bytes) / static_cast<double>(*read.total_bytes));
    const auto left = std::llround(seconds * (1 - share) / share);
    line = fmt::format("[{:<{}}] {:3.0f}%  {}  {}:{:02} left",
                       std::string(static_cast<std::size_t>(share * kBarWidth), '='), kBarWidth, share * 100,
                       line, left / 60, left % 60);
  }
  // A line that wraps could not be drawn over.
  fmt::print(stderr, "\r{:.{}}\x1b[K", line, terminal_width() - 1);
  shown_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(shown_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace freshet::cli
