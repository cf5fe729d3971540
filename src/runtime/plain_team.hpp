#pragma once

#include <barrier>
#include <thread>
#include <vector>

#include "freshet/base/function_ref.hpp"

namespace freshet {

/// Stands in for OpenMP's team under ThreadSanitizer, which cannot see OpenMP synchronise.
class PlainTeam {
 public:
  explicit PlainTeam(unsigned size) : gate_(size) {
    for (unsigned thread = 1; thread < size; ++thread) {
      threads_.emplace_back([this, thread] {
        for (gate_.arrive_and_wait(); work_ != nullptr; gate_.arrive_and_wait()) {
          (*work_)(thread);
          gate_.arrive_and_wait();
        }
      });
    }
  }
  PlainTeam(const PlainTeam&) = delete;
  PlainTeam& operator=(const PlainTeam&) = delete;
  ~PlainTeam() { gate_.arrive_and_wait(); }

  std::size_t size() const { return threads_.size() + 1; }

  void run(FunctionRef<void(unsigned)> work) {
    work_ = &work;
    gate_.arrive_and_wait();
    work(0);
    gate_.arrive_and_wait();
    work_ = nullptr;
  }

 private:
  std::barrier<> gate_;
  const FunctionRef<void(unsigned)>* work_ = nullptr;
  std::vector<std::jthread> threads_;
};

}  // namespace freshet
