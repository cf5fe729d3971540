#include "cli/memory_guard.hpp"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <new>
#include <system_error>

#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "freshet/base/error.hpp"
#include "io/open_outputs.hpp"

namespace freshet::cli {
namespace {

/// These are sent to the guard's thread alone, which keeps them blocked, so no handler is involved. They
/// differ, since a second signal would merge with a pending one, which setting the timer takes back.
constexpr int kGuardSignal = SIGVTALRM;
constexpr int kDismissalSignal = SIGURG;

/// Lets the thread that made it sleep while the process does a given amount of work.
class WorkTimer {
 public:
  using Nanoseconds = std::chrono::nanoseconds;

  WorkTimer() {
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = kGuardSignal;
    event._sigev_un._tid = gettid();
    has_timer_ = timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer_) == 0;
  }
  WorkTimer(const WorkTimer&) = delete;
  WorkTimer& operator=(const WorkTimer&) = delete;
  ~WorkTimer() {
    if (has_timer_) timer_delete(timer_);
  }

  /// Returns once the process has used `work` of CPU time, or sooner, as when it is dismissed.
  void sleep(Nanoseconds work) {
    // The kernel looks at CPU timers only on its ticks, which may be this far apart. While the process is
    // busy, a shorter sleep is therefore also ended by the clock.
    constexpr std::chrono::milliseconds kTick(10);
    const Nanoseconds worked = read(CLOCK_PROCESS_CPUTIME_ID) - read(CLOCK_THREAD_CPUTIME_ID);
    if (worked - worked_ > work / 4) busy_until_ = read(CLOCK_MONOTONIC) + kTick;
    worked_ = worked;
    const bool by_clock = !has_timer_ || (work < kTick && read(CLOCK_MONOTONIC) < busy_until_);

    const itimerspec once{.it_interval = {}, .it_value = {.tv_sec = 0, .tv_nsec = work.count()}};
    if (has_timer_) timer_settime(timer_, 0, &once, nullptr);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, kGuardSignal);
    sigaddset(&signals, kDismissalSignal);
    sigtimedwait(&signals, nullptr, by_clock ? &once.it_value : nullptr);
  }

 private:
  static Nanoseconds read(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + Nanoseconds(time.tv_nsec);
  }

  timer_t timer_{};
  bool has_timer_ = false;
  Nanoseconds worked_{};
  Nanoseconds busy_until_{};
};

/// The CPU time in which the process cannot fill `room`.
std::chrono::nanoseconds work_before_next_reading(std::int64_t room) {
  // A core clears huge pages more slowly than this.
  constexpr std::int64_t kBytesPerNanosecond = 32;
  // A reading takes some 50 microseconds. The longest wait is for what other processes take meanwhile.
  constexpr std::chrono::milliseconds kShortest(1);
  constexpr std::chrono::milliseconds kLongest(100);
  return std::clamp<std::chrono::nanoseconds>(std::chrono::nanoseconds(room / kBytesPerNanosecond), kShortest,
                                              kLongest);
}

[[noreturn]] void end_for_shortage(const MemoryReading& reading) {
  const std::string message = describe_shortage(reading);
  io::abandon_open_outputs();
  if (can_redraw()) std::fputs("\r\x1b[K", stderr);  // a progress bar may be there
  tell(message);
  std::_Exit(static_cast<int>(Error::Kind::kFailure));
}

void guard_memory(const std::stop_token& unneeded, std::size_t limit) try {
  WorkTimer timer;
  timer.sleep(work_before_next_reading(0));
  if (unneeded.stop_requested()) return;
  const MemoryGauge gauge(limit);
  while (!unneeded.stop_requested()) {
    const MemoryReading reading = gauge.read();
    if (reading.room() < 0) end_for_shortage(reading);
    timer.sleep(work_before_next_reading(reading.room()));
  }
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
  // Allocations fail, as under `ulimit -v`, so the run's own will too, and that is reported.
}

std::string memory_size_text(std::uint64_t bytes) {
  const auto mebibytes = static_cast<double>(bytes) / (1U << 20);
  return mebibytes < 1024 ? fmt::format("{:.4g} MiB", mebibytes)
                          : fmt::format("{:.4g} GiB", mebibytes / 1024);
}

}  // namespace

std::string describe_shortage(const MemoryReading& reading) {
  constexpr std::string_view kNeedLess = "or need less with a smaller --batch or fewer algorithms at once";
  const std::string limit = memory_size_text(reading.limit);
  if (reading.source == MemoryReading::Source::kOption) {
    return fmt::format(
        "out of memory: the run needs more than the {} that --memory-limit allows; raise it, {}", limit,
        kNeedLess);
  }
  const bool group = reading.source == MemoryReading::Source::kCgroup;
  return fmt::format("out of memory: the run holds {} and others {} of the {} that {}; {}, {}",
                     memory_size_text(reading.own >> 20 << 20), memory_size_text(reading.others >> 20 << 20),
                     limit, group ? "its cgroup allows" : "the machine has",
                     group ? "raise the limit of the container or job" : "free some, use a larger machine",
                     kNeedLess);
}

MemoryGuard::MemoryGuard(std::size_t limit) {
  // A thread starts with its creator's mask.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  try {
    watcher_ = std::jthread(guard_memory, limit);
  } catch (const std::system_error& fault) {
    tell(fmt::format("memory is not watched, since no thread can be started: {}", fault.code().message()));
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

MemoryGuard::~MemoryGuard() {
  if (watcher_.request_stop()) pthread_kill(watcher_.native_handle(), kDismissalSignal);
}

}  // namespace freshet::cli
