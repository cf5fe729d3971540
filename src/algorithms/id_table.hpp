#pragma once

#include <deque>
#include <memory>
#include <string>
#include <unordered_map>

#include "freshet/base/id.hpp"

namespace freshet {

/// A value for each of a few ids, such as seeds. It owns their text.
template <class T>
class IdTable {
 public:
  T& operator[](const std::string& id) {
    const auto found = values_.find(Id(id));
    return found != values_.end() ? found->second : values_[Id(texts_->emplace_back(id))];
  }
  T value_or(Id id, T fallback) const {
    const auto found = values_.find(id);
    return found == values_.end() ? fallback : found->second;
  }
  const std::unordered_map<Id, T>& all() const { return values_; }

 private:
  /// Copies of the table share these.
  std::shared_ptr<std::deque<std::string>> texts_ = std::make_shared<std::deque<std::string>>();
  std::unordered_map<Id, T> values_;
};

}  // namespace freshet
