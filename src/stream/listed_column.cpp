#include "stream/listed_column.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>
#include <utility>

namespace freshet {
namespace {

/// Intervals of scale are narrowed by this share, far above rounding, so that no change is missed.
constexpr double kMargin = 1e-12;

/// Most of a column may be `kNoId`, so it has a code that takes no lock.
constexpr std::uint64_t kNoIdCode = ~std::uint64_t{0};

bool moved(double now, double listed, double threshold) {
  if (now == listed || (std::isnan(now) && std::isnan(listed))) return false;
  return !(std::abs(now - listed) < threshold * std::abs(listed));
}

}  // namespace

ListedColumn::ListedColumn(Column shape, const Results::Field& field, const Dictionary& ids, double threshold)
    : shape_(std::move(shape)),
      algorithm_(*field.follower->algorithm),
      names_vertices_(field.column->names_vertices),
      ids_(ids),
      threshold_(threshold) {}

bool ListedColumn::begin(Buffer<Vertex>& suspects) {
  codes_.grow(ids_.bound());
  if (!std::holds_alternative<RealColumn>(shape_.values)) return true;
  quiet_.grow(ids_.bound());
  const double before = std::exchange(scale_, algorithm_.scale());
  if (scale_ == before) return true;
  // Values say nothing about one another across a scale of 0 or infinity.
  if (!std::isnormal(before) || !std::isnormal(scale_)) return false;
  quiet_.expire(scale_, suspects);
  return true;
}

bool ListedColumn::differs(Vertex v, const Column& now, std::size_t row) {
  if (const auto* reals = std::get_if<RealColumn>(&now.values))
    return moved((*reals)[row], std::bit_cast<double>(codes_[v]), threshold_);
  return encode(now, row) != codes_[v];
}

void ListedColumn::settle(Vertex v, const Column& now, std::size_t row, bool listed) {
  if (listed) codes_[v] = encode(now, row);
  const auto* reals = std::get_if<RealColumn>(&now.values);
  if (reals == nullptr || (*reals)[row] == 0 || !std::isfinite((*reals)[row])) return;
  // At this scale, the value would be the listed one again.
  const double centre = scale_ * (std::bit_cast<double>(codes_[v]) / (*reals)[row]);
  const double reach = std::abs(centre) * (threshold_ - kMargin);
  quiet_.narrow(v, {centre - reach, centre + reach});
}

std::uint64_t ListedColumn::encode(const Column& now, std::size_t row) {
  if (const auto* reals = std::get_if<RealColumn>(&now.values))
    return std::bit_cast<std::uint64_t>((*reals)[row]);
  if (const auto* integers = std::get_if<IntegerColumn>(&now.values))
    return std::bit_cast<std::uint64_t>((*integers)[row]);
  const Id id = std::get<IdColumn>(now.values)[row];
  if (id == kNoId) return kNoIdCode;
  if (const Vertex v = names_vertices_ ? ids_.find(id) : kNoVertex; v != kNoVertex) return v;
  const std::scoped_lock lock(others_mutex_);
  if (const auto known = other_codes_.find(id); known != other_codes_.end()) return known->second;
  const std::uint64_t code = kMaxVertices + others_.size();
  other_codes_.emplace(others_.emplace_back(id).get(), code);
  return code;
}

Id ListedColumn::decode_id(std::uint64_t code) const {
  if (code == kNoIdCode) return kNoId;
  if (code < kMaxVertices) return ids_[static_cast<Vertex>(code)];
  return others_[code - kMaxVertices].get();
}

Column ListedColumn::values(std::span<const Vertex> vertices) const {
  Column column = shape_;
  const auto fill = [&]<class Values>(Values& out) {
    for (const Vertex v : vertices) {
      if constexpr (std::is_same_v<Values, IdColumn>) {
        out.push_back(decode_id(codes_[v]));
      } else {
        out.push_back(std::bit_cast<typename Values::value_type>(codes_[v]));
      }
    }
  };
  std::visit(fill, column.values);
  return column;
}

}  // namespace freshet
