// The fast path. Vector code lists where the cells of a stretch of text end, and a tight loop turns plain
// rows into columns. It passes each row that it is not sure of to the `RowParser`, and so reports no fault
// itself.

#include "io/chunk_parser.hpp"

#include <array>
#include <cstring>

#include "io/digits.hpp"
#include "io/marks.hpp"
#include "io/row_parser.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

/// A stretch and its marks stay in the first-level cache.
constexpr std::size_t kStretchBytes = 8192;

/// Writes ids into a column that has room for them. It is copied into the loop, to live in registers.
struct IdWriter {
  std::uint64_t* words = nullptr;
  IdType* types = nullptr;
  char* text = nullptr;
  std::size_t text_size = 0;

  void put(std::size_t row, Id id) {
    types[row] = id.type();
    words[row] = id.word();
    if (!id.is_text()) return;
    id.text().copy(text + text_size, id.text().size());
    claim_text(row, id.text().size());
  }

  /// Writes a cell of padded text, unless it is empty or has spaces around it.
  [[gnu::always_inline]] bool put_cell(std::size_t row, const char* cell, std::size_t size) {
    std::uint64_t value = 0;
    const std::size_t minus = cell[0] == '-' ? 1 : 0;
    if (cell[0] <= '9' && to_unsigned(cell + minus, size - minus, value) &&
        (minus == 0 || value - 1 < std::uint64_t{1} << 63)) [[likely]] {
      words[row] = (value ^ (0 - minus)) + minus;
      types[row] = minus == 0 ? IdType::kUnsigned : IdType::kNegative;
      return true;
    }
    if (size == 0 || cell[0] == ' ' || cell[size - 1] == ' ') return false;
    constexpr std::size_t kShortText = 32;
    if (size <= kShortText) {
      std::memcpy(text + text_size, cell, kShortText);
    } else {
      std::memcpy(text + text_size, cell, size);
    }
    types[row] = IdType::kText;
    claim_text(row, size);
    return true;
  }

  void claim_text(std::size_t row, std::size_t size) {
    words[row] = text_size << IdColumn::kLengthBits | size;
    text_size += size;
  }

  void make_room(IdColumn& column, std::size_t rows) {
    column.words.resize(rows);
    column.types.resize(rows);
    words = column.words.data();
    types = column.types.data();
    text = column.text.data();
  }

  void finish(IdColumn& column, std::size_t rows) const {
    column.words.resize(rows);
    column.types.resize(rows);
    column.text.resize(text_size);
    drop_if_all(column.types, IdType::kUnsigned);
  }

  template <class T>
  static void drop_if_all(Buffer<T>& values, T usual) {
    // Each equals its successor; `memcmp` sees that a vector at a time.
    if (!values.empty() && values[0] == usual &&
        std::memcmp(values.data(), values.data() + 1, values.size() - 1) == 0)
      values.clear();
  }
};

class ChunkParser {
 public:
  /// `text` is followed by `kPadding` bytes.
  ChunkParser(std::string_view text, const Layout& layout, ParsedChunk& parsed)
      : text_(text), layout_(layout), parsed_(parsed), rows_(parsed.rows), general_(layout) {
    for (const char c : layout.comments + kByteOrderMark.front() + " \t")
      odd_start_[static_cast<std::uint8_t>(c)] = true;
    if (layout.roles.source < layout.header.size()) source_name_ = layout.header[layout.roles.source];
  }

  void run() {
    parsed_.bytes = parsed_.lines = 0;
    parsed_.fault.clear();
    rows_.clear();
    // A row that the fast path gives up on may leave its text twice. Memory that no text reaches is not
    // touched.
    rows_.sources.text.resize(2 * text_.size() + kPadding);
    rows_.targets.text.resize(2 * text_.size() + kPadding);
    while (parsed_.bytes < text_.size() && parse_stretch()) {
    }

    sources_.finish(rows_.sources, count_);
    targets_.finish(rows_.targets, count_);
    if (has_ops()) rows_.ops.resize(count_);
    IdWriter::drop_if_all(rows_.ops, Op::kAddEdge);
    if (has_weights()) rows_.weights.resize(count_);
    if (std::ranges::all_of(rows_.weights, [](Weight weight) { return std::isnan(weight); }))
      rows_.weights.clear();
  }

 private:
  bool has_ops() const { return layout_.roles.op != kNoColumn || layout_.vertex_list; }
  bool has_weights() const { return layout_.weight_use != WeightUse::kIgnored; }

  /// Reads at least one row, and returns false if it cannot.
  bool parse_stretch() {
    const std::size_t origin = parsed_.bytes;
    const char* stretch = text_.data() + origin;
    std::size_t size = std::min(kStretchBytes, text_.size() - origin);
    while (size > 0 && stretch[size - 1] != '\n' && (stretch[size - 1] != '\r' || stretch[size] == '\n'))
      --size;

    std::array<std::uint32_t, kStretchBytes + kPadding> starts;  // NOLINT: only what is written is read
    starts[0] = 0;
    const std::size_t marks = find_marks(stretch, size, layout_.separator, starts.data() + 1);
    make_room(count_ + marks + 1);
    if (size == 0) return parse_general_row();

    const std::uint32_t* last = starts.data() + marks;
    for (const std::uint32_t* row = starts.data(); row < last;) {
      row = parse_plain_rows(stretch, row, last);
      parsed_.bytes = origin + *row;
      if (row == last) break;
      if (!parse_general_row()) return false;
      while (row < last && origin + *row < parsed_.bytes) ++row;
    }
    return true;
  }

  void make_room(std::size_t rows) {
    sources_.make_room(rows_.sources, rows);
    targets_.make_room(rows_.targets, rows);
    if (has_ops()) rows_.ops.resize(rows);
    if (has_weights()) rows_.weights.resize(rows);
  }

  bool parse_general_row() {
    const RowParser::Outcome outcome = general_.parse(text_.substr(parsed_.bytes));
    if (outcome == RowParser::Outcome::kFault) parsed_.fault = general_.fault();
    if (outcome == RowParser::Outcome::kFault || outcome == RowParser::Outcome::kOpenQuote) return false;
    parsed_.bytes += general_.bytes();
    parsed_.lines += general_.lines();
    if (outcome == RowParser::Outcome::kNothing) return true;
    const RowParser::Row& row = general_.row();
    sources_.put(count_, row.source);
    targets_.put(count_, row.target);
    if (has_ops()) rows_.ops[count_] = row.op;
    if (has_weights()) rows_.weights[count_] = row.weight;
    ++count_;
    return true;
  }

  /// Reads rows while they are plain, and returns where it stopped. Cell `i` of a row starts at `row[i]`, and
  /// ends at the mark just before `row[i + 1]`. The last mark is a line end.
  const std::uint32_t* parse_plain_rows(const char* text, const std::uint32_t* row,
                                        const std::uint32_t* last) {
    if (has_weights())
      return has_ops() ? plain_rows<true, true>(text, row, last) : plain_rows<false, true>(text, row, last);
    return has_ops() ? plain_rows<true, false>(text, row, last) : plain_rows<false, false>(text, row, last);
  }

  template <bool kOps, bool kWeights>
  [[gnu::noinline]] const std::uint32_t* plain_rows(const char* text, const std::uint32_t* row,
                                                    const std::uint32_t* last) {
    const Roles roles = layout_.roles;
    const char separator = layout_.separator;
    const bool blanks = separator == kBlanks;
    const char other_separator = blanks ? '\t' : separator;
    const std::size_t fewest = std::max(roles.id_width(), roles.op + 1);
    // One further cell may come if it is read as a weight, which shows that it is a number.
    const bool optional_weight = kWeights && layout_.header.empty() && roles.weight == roles.id_width();
    const std::size_t most = std::max(layout_.width, roles.id_width() + (optional_weight ? 1 : 0));
    IdWriter sources = sources_;
    IdWriter targets = targets_;
    std::size_t count = count_;

    while (row < last) {
      const auto cell = [&](std::size_t i) {
        return std::string_view(text + row[i], row[i + 1] - row[i] - 1);
      };
      std::size_t cells = 1;
      bool odd = odd_start_[static_cast<std::uint8_t>(text[row[0]])];
      char mark = text[row[1] - 1];
      for (; mark == separator || mark == other_separator; mark = text[row[++cells] - 1]) {
        // Between blanks a cell is never empty, and one that starts like a comment begins a remark.
        if (blanks) odd |= odd_start_[static_cast<std::uint8_t>(text[row[cells]])];
      }
      if (odd || !is_line_end(mark) || cells < fewest || cells > most) break;

      const std::string_view source = cell(roles.source);
      const std::string_view target = cell(roles.target);
      if (source.size() == source_name_.size() && source == source_name_) break;
      if (roles.op == kNoColumn && source.size() == 1 && !is_digit(source[0]) && op_of(source)) break;
      if constexpr (kWeights) {
        if (!read_weight(roles.weight < cells ? cell(roles.weight) : "", rows_.weights[count])) break;
      }
      if (!sources.put_cell(count, source.data(), source.size()) ||
          !targets.put_cell(count, target.data(), target.size()))
        break;
      if constexpr (kOps) {
        const bool integers = sources.types[count] != IdType::kText && targets.types[count] != IdType::kText;
        if (!read_op(roles.op < cells ? cell(roles.op) : "", integers, rows_.ops[count])) break;
      }
      row += cells + (mark == '\r' && text[row[cells]] == '\n' ? 1 : 0);
      ++count;
    }

    parsed_.lines += count - count_;
    sources_ = sources;
    targets_ = targets;
    count_ = count;
    return row;
  }

  bool read_op(std::string_view cell, bool before_integers, Op& op) const {
    if (cell.size() == 1 && ((cell[0] - '+') & ~2) == 0) [[likely]] {  // a sign, and no branch on which
      op = cell[0] == '+' ? Op::kAddEdge : Op::kRemoveEdge;
      return !layout_.vertex_list;
    }
    if (layout_.vertex_list) {
      op = Op::kAddVertex;
      return layout_.roles.op == kNoColumn;
    }
    if (layout_.terse_ops) {
      op = cell == "a" ? Op::kAddEdge : Op::kRemoveEdge;
      return is_among(cell, {"a", "d"}) && before_integers && layout_.roles.id_width() == 3;
    }
    const std::optional<Op> named = op_of(cell);
    op = named.value_or(op);
    return named.has_value();
  }

  bool read_weight(std::string_view cell, Weight& weight) const {
    weight = kNoWeight;
    if (cell.empty()) return layout_.header.empty();
    std::uint64_t whole = 0;
    weight = to_unsigned(cell.data(), cell.size(), whole) ? static_cast<Weight>(whole)
                                                          : to_number(cell).value_or(kNoWeight);
    return weight_fault(weight, layout_.weight_use).empty();
  }

  std::string_view text_;
  const Layout& layout_;
  ParsedChunk& parsed_;
  Rows& rows_;
  RowParser general_;
  /// The bytes with which no plain row starts.
  std::array<bool, 256> odd_start_{};
  std::string_view source_name_;
  IdWriter sources_;
  IdWriter targets_;
  std::size_t count_ = 0;
};

}  // namespace

void parse_chunk(Chunk& chunk, const Layout& layout, ParsedChunk& parsed) {
  const std::size_t size = chunk.bytes.size();
  chunk.bytes.resize(size + kPadding, '\0');
  ChunkParser({chunk.bytes.data() + chunk.begin, size - chunk.begin}, layout, parsed).run();
  chunk.bytes.resize(size);
}

}  // namespace freshet::io
