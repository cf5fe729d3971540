#include "io/row_parser.hpp"

#include <fmt/core.h>

#include "io/json_rows.hpp"
#include "io/sample.hpp"
#include "io/text.hpp"

namespace freshet::io {

std::optional<Op> op_of(std::string_view word) {
  const std::string plain = lowered(word);
  if (is_among(plain, {"+", "a", "add", "insert"})) return Op::kAddEdge;
  if (is_among(plain, {"-", "d", "del", "delete", "remove"})) return Op::kRemoveEdge;
  return std::nullopt;
}

RowParser::RowParser(const Layout& layout)
    : layout_(layout),
      decimal_mark_(layout.decimal_mark),
      json_(layout.format == InputFormat::kJsonLines ? std::make_unique<JsonSplitter>() : nullptr) {}

RowParser::~RowParser() = default;

RowParser::Outcome RowParser::parse(std::string_view text) {
  // Files that were joined end to end have a mark at each seam.
  const std::size_t mark = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  text.remove_prefix(mark);
  const std::size_t start = text.find_first_not_of(layout_.separator == '\t' ? " " : " \t");
  const bool comment = start != std::string::npos && layout_.starts_comment(text[start]);
  has_cells_ = true;
  const std::size_t line = comment || json_ ? line_length(text) : 0;
  const Outcome outcome = comment ? parse_comment(text.substr(start, line - start))
                          : json_ ? parse_json(text.substr(0, line))
                                  : parse_cells(text);
  bytes_ = mark + (comment || json_ ? line : cells_.bytes());
  lines_ = comment || json_ ? 1 : cells_.lines();
  if (bytes_ <= kMaxRowBytes) return outcome;
  has_cells_ = false;
  fail(fmt::format("the row is longer than {} MB; look for a missing line end or an unclosed quote",
                   kMaxRowBytes >> 20));
  return Outcome::kFault;
}

RowParser::Outcome RowParser::parse_comment(std::string_view line) {
  const char second = line.size() > 1 ? line[1] : ' ';
  const bool prose = second == ' ' || is_line_end(second) || layout_.starts_comment(second) ||
                     (second == '\t' && layout_.separator != '\t');
  if (layout_.comments_chosen || prose) return Outcome::kNothing;
  // A row with a bad weight is a row still; what lines mean must not depend on the use of weights.
  cells_.split(line, layout_.separator);
  if (!read_shape()) return Outcome::kNothing;
  fail(fmt::format(
      "{} could be a comment or a row; pass --comments '{}' to skip such lines, or --comments '' to "
      "read them",
      shown(first_line(line)), layout_.comments));
  return Outcome::kFault;
}

RowParser::Outcome RowParser::parse_cells(std::string_view text) {
  const Cells::Status status = cells_.split(text, layout_.separator);
  has_cells_ = status == Cells::Status::kWhole;
  if (status == Cells::Status::kOpenQuote) return Outcome::kOpenQuote;
  if (status == Cells::Status::kTextAfterQuote) {
    fail("text follows a closing quote; quote the whole cell, and double each quote inside it");
    return Outcome::kFault;
  }
  if (cells_.size() == 0 || (layout_.header_repeats && is_header())) return Outcome::kNothing;

  if (layout_.separator == '\t' && cells_.size() == 1 && !layout_.vertex_list && !cells_.quoted(0) &&
      cells_[0].find_first_not_of("0123456789+-. ") == std::string::npos)
    cells_.split(text, kBlanks);  // numbers that someone typed with spaces into a file with tabs
  return read_cells();
}

RowParser::Outcome RowParser::parse_json(std::string_view line) {
  while (!line.empty() && is_line_end(line.back())) line.remove_suffix(1);
  line = trimmed(line);
  if (line.empty()) return Outcome::kNothing;
  fault_ = json_->split(line, layout_, cells_);
  return fault_.empty() ? read_cells() : Outcome::kFault;
}

RowParser::Outcome RowParser::read_cells() {
  return read_shape() && check_declared() && check_remarks() && read_time() && read_weight()
             ? Outcome::kRow
             : Outcome::kFault;
}

bool RowParser::check_declared() {
  if (!layout_.declared) return true;
  if (!layout_.tag.empty() && cells_[0] != layout_.tag)
    return fail(fmt::format("the row starts with {}, and an edge with \"{}\"; fix the row", shown(cells_[0]),
                            layout_.tag));
  const auto within = [&](Id id, std::uint64_t last) {
    return (id.type() == IdType::kUnsigned && id.word() - 1 < last) ||
           fail(fmt::format("vertex {} is not from 1 to {}, as line {} promises; fix the row",
                            shown(id.to_string()), last, layout_.preamble_lines));
  };
  return within(row_.source, layout_.declared->sources) && within(row_.target, layout_.declared->targets);
}

bool RowParser::is_header() const {
  const Roles& roles = layout_.roles;
  return layout_.has_header_row() && roles.id_width() <= layout_.header.size() &&
         cells_[roles.source] == layout_.header[roles.source] &&
         cells_[roles.target] == layout_.header[roles.target];
}

bool RowParser::may_be_list() const {
  return layout_.format == InputFormat::kText && is_blank(layout_.separator) && layout_.header.empty() &&
         layout_.roles.op == kNoColumn && !layout_.vertex_list;
}

/// Reads all but the weight and the time.
bool RowParser::read_shape() {
  const Roles& roles = layout_.roles;
  if (layout_.separator == kBlanks)
    cells_.drop_remark(
        std::max({roles.id_width(), layout_.header.size(), roles.label == kNoColumn ? 0 : roles.label + 1}),
        layout_.comments);
  if (is_header())
    return fail("the header comes again; remove it, or keep the parts apart and name their folder");
  if (!(layout_.vertex_list ? check_no_update() : read_op()) ||
      !read_id(roles.source, layout_.vertex_list ? "vertex" : "source", row_.source))
    return false;

  time_cells_ = time_cells(cells_, layout_);
  row_.target = row_.source;
  if (layout_.vertex_list) {
    row_.op = Op::kAddVertex;
  } else if (roles.op != kNoColumn && names_only_a_vertex()) {
    row_.op = row_.op == Op::kAddEdge ? Op::kAddVertex : Op::kRemoveVertex;
  } else if (!read_id(roles.target, "target", row_.target)) {
    return false;
  }
  return check_width() && (roles.label == kNoColumn || read_label());
}

bool RowParser::check_no_update() {
  // Where whole lines are ids, the operation has not been split from the first.
  const bool joined =
      layout_.seeds != Seeds::kNone && (cells_[0].starts_with("+ ") || cells_[0].starts_with("- "));
  const bool sign =
      is_among(cells_[0], {"+", "-"}) && (layout_.roles.source == 0 || layout_.seeds != Seeds::kNone);
  if (cells_.quoted(0) || !(joined || sign)) return true;
  return fail(
      fmt::format("{} is an operation, and a list of vertices takes no updates; remove it, or quote the id "
                  "that starts with it",
                  shown(cells_[0].substr(0, 1))));
}

bool RowParser::read_label() {
  const std::size_t column = layout_.roles.label;
  row_.label = cells_[column];
  if (trimmed(row_.label).empty()) {
    return fail(fmt::format("the label of {} is missing from column {}; {}",
                            shown(cells_[layout_.roles.source]), column + 1,
                            "add it, with the same separator in every row, or remove the row"));
  }
  const bool remark =
      layout_.starts_comment('#') && !cells_.quoted(column) &&
      (row_.label == "#" || row_.label.starts_with("# ") || row_.label.find(" # ") != std::string::npos);
  if (remark)
    return fail(fmt::format(
        "{} could be a label or hold a comment; give the comment its own line, or quote the label",
        shown(row_.label)));
  Id unused = 0;
  return read_id(column, "label", unused);
}

bool RowParser::read_op() {
  row_.op = Op::kAddEdge;
  const std::size_t column = layout_.roles.op;
  if (column == kNoColumn) {
    const bool sign = is_among(cells_[0], {"+", "-"});
    if (layout_.roles.source != 0 || cells_.quoted(0) || !(sign || layout_.letters_are_ops) ||
        !starts_with_op(cells_))
      return true;
    return fail(
        fmt::format("{} is an operation, but the first row has none; start every row with one, or quote "
                    "it if it is an id",
                    shown(cells_[0])));
  }
  if (layout_.keyed && cells_[column].empty()) return true;
  if (layout_.signed_ops) {
    row_.op = cells_[column] == "-1" ? Op::kRemoveEdge : Op::kAddEdge;
    return is_among(cells_[column], {"+1", "1", "-1"}) ||
           fail(fmt::format("a dynamic KONECT file has +1 or -1 in column 3, and not {}; fix the row",
                            shown(cells_[column])));
  }
  const std::optional<Op> op = op_of(cells_[column]);
  if (layout_.terse_ops && !starts_with_op(cells_)) {
    return fail(
        fmt::format("{} is no operation, though the first row has one; start every row with + or -, or "
                    "pass --columns op=none if the first column holds ids",
                    shown(cells_[column])));
  }
  if (!op) {
    return fail(fmt::format("{} is no operation; write +, add, - or delete, or pass --columns op=none",
                            shown(cells_[column])));
  }
  row_.op = *op;
  return true;
}

bool RowParser::read_id(std::size_t column, std::string_view part, Id& id) {
  const std::string_view cell = cells_[column];
  if (cell.empty() && json_ && column < layout_.header.size())
    return fail(fmt::format("the {} {} is missing; fix the row", part, shown(layout_.header[column])));
  if (cell.empty()) {
    return fail(fmt::format("the {} in column {} is missing; fix the row{}", part, column + 1,
                            cells_.size() > 1 || layout_.vertex_list ? ""
                            : may_be_list()
                                ? ", or pass --separator, or --format adjacency if the lines list neighbours"
                                : ", or pass --separator"));
  }
  if (cell.size() > Id::kMaxTextBytes) {
    return fail(fmt::format("the {} has {} bytes, and the limit is {}; shorten or hash it", part, cell.size(),
                            Id::kMaxTextBytes));
  }
  if (cell.find('\0') != std::string::npos)
    return fail(fmt::format("the {} {} holds a zero byte; check that the file is whole, and text", part,
                            shown(cell)));
  id = Id(cell);
  return true;
}

/// Whether nothing but a time stands beside the operation and the source.
bool RowParser::names_only_a_vertex() const {
  const Roles& roles = layout_.roles;
  if (!cells_[roles.target].empty() || !weight_cell().empty()) return false;
  const TimeCells time = roles.time == kNoColumn && layout_.header.empty()
                             ? time_cells_from(cells_, roles.id_width() + 1, [](std::size_t) { return true; })
                             : time_cells_;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (i != roles.op && i != roles.source && !time.contains(i) && !cells_[i].empty()) return false;
  }
  return true;
}

bool RowParser::check_remarks() {
  for (const std::size_t column : {layout_.roles.source, layout_.roles.target}) {
    const std::string_view cell = cells_[column];
    if (!cell.empty() && is_integer_with_remark(cell) && !cells_.quoted(column) &&
        layout_.starts_comment('#'))
      return fail(fmt::format(
          "{} could be an id and a comment; give the comment its own line, or quote the id", shown(cell)));
  }
  return true;
}

/// Where both marks occur, one of them may group thousands.
bool RowParser::check_decimal_mark(std::string_view cell) {
  const std::size_t place = layout_.separator == ';' ? cell.find_first_of(".,") : std::string::npos;
  if (place == std::string::npos) return true;
  if (decimal_mark_ == 0) decimal_mark_ = cell[place];
  return cell[place] == decimal_mark_ || fail(fmt::format("weight {} has '{}' where an earlier one has '{}'; "
                                                          "use one decimal mark, and none between thousands",
                                                          shown(cell), cell[place], decimal_mark_));
}

/// Surplus cells are the sign of an id that holds the separator, unless they may be a weight and a time.
bool RowParser::check_width() {
  const std::size_t usual = std::max(layout_.width, layout_.roles.id_width());
  if (cells_.size() <= usual) return true;
  if (layout_.seeds != Seeds::kNone) return check_seed_width();
  if (layout_.vertex_list && layout_.header.empty()) {
    const bool weighted = layout_.weight_use != WeightUse::kIgnored && cells_.size() == usual + 1 &&
                          to_number(cells_[usual], layout_.separator == ';');
    return weighted ||
           fail(fmt::format("the row has {} cells; put one vertex on a line, and if ids hold spaces or "
                            "commas, quote them or start the list with the line \"vertex\"",
                            cells_.size()));
  }
  const std::size_t widest = layout_.header.empty() ? layout_.roles.id_width() + kFurtherColumns : 0;
  bool fits = true;
  for (std::size_t i = usual; fits && i < cells_.size(); ++i) {
    fits = time_cells_.contains(i) ||
           (i < widest && (cells_[i].empty() || to_number(cells_[i], layout_.separator == ';')));
  }
  return fits ||
         fail(fmt::format("the row has {} cells, and the {} has {}; put one {} on a line, and quote an id "
                          "that holds the separator{}",
                          cells_.size(), layout_.header.empty() ? "first" : "header", layout_.width,
                          layout_.vertex_list ? "vertex" : "edge",
                          may_be_list() ? ", or pass --format adjacency if the lines list neighbours" : ""));
}

/// For a row of seeds that has more cells than usual.
bool RowParser::check_seed_width() {
  constexpr std::string_view kWholeLines =
      "if ids hold spaces or commas, quote them or start the list with the line \"vertex\"";
  const bool labelled = layout_.seeds == Seeds::kLabelled;
  if (labelled || !layout_.header.empty()) {
    return fail(
        fmt::format("the row has {} cells, not {}; quote {} that holds the separator, or name every column "
                    "in a header such as \"vertex {} note\"",
                    cells_.size(), layout_.width, labelled ? "an id or a label" : "an id",
                    labelled ? "label" : "weight"));
  }
  if (cells_.size() > 2)
    return fail(fmt::format("the row has {} cells; give one id and at most a weight, and {}", cells_.size(),
                            kWholeLines));
  return to_number(cells_[1], layout_.separator == ';') ||
         fail(fmt::format("weight {} is not a number; fix the row, or {}", shown(cells_[1]), kWholeLines));
}

bool RowParser::read_time() {
  if (!layout_.timed) return true;
  // Where edges have weights, only the addition of one cannot do without.
  const bool displaced = row_.op == Op::kAddEdge && time_cells_.begin < layout_.roles.time;
  std::string text(displaced ? "" : cells_[time_cells_.begin]);
  if (text.empty()) {
    return fail(fmt::format("the time in column {} is missing; give every row one{}", layout_.roles.time + 1,
                            layout_.roles.op == kNoColumn || layout_.separator != kBlanks
                                ? ""
                                : ", as in - 1 2 TIME, or for a vertex - 1 \"\" TIME"));
  }
  for (std::size_t i = time_cells_.begin + 1; i < time_cells_.end; ++i) text.append(" ").append(cells_[i]);
  const std::string_view fault = io::read_time(text, layout_.time_format, row_.time);
  return fault.empty() || fail(fmt::format("time {} {}", shown(text), fault));
}

std::string_view RowParser::weight_cell() const {
  return time_cells_.contains(layout_.roles.weight) ? std::string_view() : cells_[layout_.roles.weight];
}

bool RowParser::read_weight() {
  row_.weight = kNoWeight;
  if (layout_.weight_use == WeightUse::kIgnored) return true;
  const std::string_view cell = weight_cell();
  if (cell.empty()) {
    const bool needed = needs_weights(layout_.weight_use) &&
                        (row_.op == Op::kAddEdge || layout_.seeds == Seeds::kWeighted) &&
                        !layout_.header.empty();
    return !needed || fail("the weight is missing; fix the row");
  }
  const std::optional<double> weight = to_number(cell, layout_.separator == ';');
  const std::string_view fault = weight ? weight_fault(*weight, layout_.weight_use) : "is not a number";
  if (layout_.seeds == Seeds::kWeighted && weight == 0.0)
    return fail(fmt::format("weight {} is zero; give one above 0, or remove the row", shown(cell)));
  if (!fault.empty()) {
    return fail(
        fmt::format("weight {} {}; fix the row{}", shown(cell), fault,
                    layout_.vertex_list ? "" : ", or choose another column with --columns weight=COLUMN"));
  }
  row_.weight = *weight;
  return check_decimal_mark(cell);
}

bool RowParser::fail(std::string cause) {
  fault_ = std::move(cause);
  return false;
}

}  // namespace freshet::io
