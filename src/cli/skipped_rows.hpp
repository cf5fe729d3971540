#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "freshet/base/error.hpp"
#include "freshet/stream/operator.hpp"

namespace freshet::cli {

/// Counts the malformed rows that readers leave out, and reports the first few.
class SkippedRows {
 public:
  static constexpr std::size_t kShown = 5;

  explicit SkippedRows(Reporter report) : report_(std::move(report)) {}

  /// For `ReadOptions::skip`. It refers to this object.
  std::function<void(const Error&)> listener() {
    return [this](const Error& fault) {
      if (++count_ <= kShown) report_(fault.what());
    };
  }

  std::uint64_t count() const { return count_; }

 private:
  Reporter report_;
  std::uint64_t count_ = 0;
};

}  // namespace freshet::cli
