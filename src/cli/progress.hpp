#pragma once

#include <cstdint>

#include "freshet/base/stopwatch.hpp"
#include "freshet/io/source.hpp"

namespace freshet::cli {

/// Whether standard error is a terminal on which a line can be drawn over.
bool can_redraw();

/// A bar on standard error, with the rate and the time left. A short run shows none.
class ProgressBar {
 public:
  /// It stays hidden unless it is `wanted` and standard error is a terminal that can redraw a line.
  explicit ProgressBar(bool wanted);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// Whether it is time to `draw`.
  bool due() const { return enabled_ && clock_.elapsed_ms() >= next_ms_; }
  void draw(const ReadProgress& read, std::uint64_t rows, std::uint64_t batch);
  /// Frees the line for other text.
  void clear();

 private:
  static constexpr double kPeriodMs = 100;

  bool enabled_;
  bool shown_ = false;
  Stopwatch clock_;
  double next_ms_ = 2 * kPeriodMs;
};

}  // namespace freshet::cli
