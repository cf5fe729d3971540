#include "io/parquet_rows.hpp"

#include <fmt/core.h>

#include "io/id_writer.hpp"
#include "io/parquet_cells.hpp"
#include "io/parquet_layout.hpp"
#include "io/text.hpp"

namespace freshet::io {

ParquetRows::ParquetRows(const ParquetFile& file, const Layout& layout) : file_(file), layout_(layout) {
  const auto use = [&](Part part, std::size_t column) {
    parts_.push_back(part);
    decoded_[part].column = column;
    decoded_[part].cursor = file.cursor(column);
  };
  const Roles& roles = layout.roles;
  use(kSource, roles.source);
  if (!layout.vertex_list) use(kTarget, roles.target);
  if (layout.timed) use(kTime, roles.time);
  if (layout.weight_use != WeightUse::kIgnored) use(kWeight, roles.weight);
  if (roles.op != kNoColumn) use(kOp, roles.op);
}

void ParquetRows::read(Part part, std::size_t group, std::uint64_t first, std::size_t count) {
  Decoded& decoded = decoded_[part];
  ParquetCells& cells = decoded.cells;
  decoded.cursor->read(group, first, count, cells);
  decoded.size = cells.size();
  decoded.text_bytes = cells.text.size();
  if (part == kTime) return convert_parquet_times(field(part), layout_.time_format, cells, rows_.times);
  if (part == kWeight) return convert_parquet_weights(field(part), layout_.weight_use, cells, rows_.weights);
  if (part == kOp) return convert_parquet_ops(cells, rows_.ops);
  convert_parquet_ids(field(part), cells, part == kSource ? rows_.sources : rows_.targets);
}

std::size_t ParquetRows::size() const {
  std::size_t rows = decoded_[kSource].size;
  for (const Part part : parts_) rows = std::min(rows, decoded_[part].size);
  return rows;
}

std::size_t ParquetRows::longest_text() const {
  return std::ranges::max_element(decoded_, {}, &Decoded::text_bytes)->text_bytes;
}

void ParquetRows::settle(FunctionRef<bool(std::size_t, const std::string&)> refuse) {
  std::size_t kept = size();
  if (std::ranges::any_of(decoded_, [](const Decoded& decoded) { return !decoded.cells.flaws.empty(); })) {
    for (std::size_t row = 0, count = std::exchange(kept, 0); row < count; ++row) {
      if (const Part faulty = judge(row); faulty == kParts) {
        move_row(row, kept++);
      } else if (!refuse(row, explain(faulty, row))) {
        break;
      }
    }
  }
  keep_first(kept);
  if (layout_.vertex_list) {
    rows_.targets = rows_.sources;
    rows_.ops.assign(kept, Op::kAddVertex);
  }
  drop_if_all(rows_.ops, Op::kAddEdge);
}

ParquetRows::Part ParquetRows::judge(std::size_t row) {
  const auto is_absent = [&](Part part) {
    return !decoded_[part].cursor || flaw(part, row) == ParquetFlaw::kNull ||
           flaw(part, row) == ParquetFlaw::kEmpty;
  };
  for (const Part part : {kOp, kSource}) {
    if (flaw(part, row) != ParquetFlaw::kNone) return part;
  }
  if (flaw(kTarget, row) != ParquetFlaw::kNone) {
    if (!decoded_[kOp].cursor || !is_absent(kTarget) || !is_absent(kWeight)) return kTarget;
    turn_into_vertex(row);
  }
  if (flaw(kTime, row) != ParquetFlaw::kNone) return kTime;
  if (flaw(kWeight, row) == ParquetFlaw::kNone) return kParts;
  const bool adds_edge = !layout_.vertex_list && (!decoded_[kOp].cursor || rows_.ops[row] == Op::kAddEdge);
  return !is_absent(kWeight) || (adds_edge && needs_weights(layout_.weight_use)) ? kWeight : kParts;
}

void ParquetRows::turn_into_vertex(std::size_t row) {
  rows_.ops[row] = rows_.ops[row] == Op::kAddEdge ? Op::kAddVertex : Op::kRemoveVertex;
  IdColumn& targets = rows_.targets;
  targets.push_back(rows_.sources[row]);
  targets.words[row] = targets.words.back();
  targets.words.pop_back();
  if (targets.types.empty()) return;
  targets.types[row] = targets.types.back();
  targets.types.pop_back();
}

std::string ParquetRows::explain(Part part, std::size_t row) const {
  constexpr std::array<std::string_view, kParts> kNames{"source", "target", "time", "weight", "operation"};
  const bool is_id = part == kSource || part == kTarget;
  const IdColumn& ids = part == kSource ? rows_.sources : rows_.targets;
  const ParquetCells& cells = decoded_[part].cells;
  const auto sentence = [&](std::string_view fault) {
    return fmt::format("the {} in {} {}; fix the row or pass --skip-bad-rows",
                       layout_.vertex_list && is_id ? "vertex" : kNames[part], shown(field(part).name),
                       fault);
  };
  switch (flaw(part, row)) {
    case ParquetFlaw::kNull:
      return sentence("is null");
    case ParquetFlaw::kEmpty:
      return sentence("is empty");
    case ParquetFlaw::kTooLong:
      return sentence(fmt::format("has {} bytes, and the limit is {}",
                                  is_id ? ids.words[row] : cells.words[row], Id::kMaxTextBytes));
    case ParquetFlaw::kZeroByte:
      return sentence(fmt::format("is {}, which holds a zero byte", shown(ids[row].text())));
    default:
      break;
  }
  const std::string text = parquet_cell_text(field(part), cells, row);
  if (part == kOp) return sentence(fmt::format("is {}, and not +, add, - or delete", shown(text)));
  if (part == kWeight) {
    const std::optional<double> weight = to_number(trimmed(text));
    return sentence(fmt::format("is {}, which {}", weight ? fmt::format("{}", *weight) : shown(text),
                                weight ? weight_fault(*weight, layout_.weight_use) : "is not a number"));
  }
  if (field(part).kind == ParquetField::Kind::kInstant)
    return sentence("is more than 31,000 years from 1970");
  Time unused;
  return fmt::format("time {} {}", shown(text), read_time(trimmed(text), layout_.time_format, unused));
}

void ParquetRows::move_row(std::size_t from, std::size_t to) {
  if (from == to) return;
  each_column([&](auto& values) {
    if (from < values.size()) values[to] = values[from];
  });
}

void ParquetRows::keep_first(std::size_t count) {
  each_column([&](auto& values) { values.resize(std::min(values.size(), count)); });
}

}  // namespace freshet::io
