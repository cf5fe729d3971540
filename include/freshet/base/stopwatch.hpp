#pragma once

#include <chrono>
#include <utility>

namespace freshet {

class Stopwatch {
 public:
  /// Milliseconds since the start or the last lap.
  double elapsed_ms() const { return Milliseconds(Clock::now() - start_).count(); }

  /// Like `elapsed_ms`, and starts again.
  double lap_ms() {
    const Clock::time_point now = Clock::now();
    return Milliseconds(now - std::exchange(start_, now)).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;

  Clock::time_point start_ = Clock::now();
};

}  // namespace freshet
