// The fast path. Vector code lists where the cells of a stretch of text start. Rows that have the same marks
// in the same order make a run, which is converted a column at a time. A row about which there is any doubt
// goes to the `RowParser`, so the fast path reports no fault itself.

#include "io/chunk_parser.hpp"

#include <array>

#include "io/id_writer.hpp"
#include "io/row_parser.hpp"
#include "io/row_run.hpp"
#include "io/scan.hpp"
#include "io/text.hpp"
#include "io/time_column.hpp"

namespace freshet::io {
namespace {

/// A stretch and its marks stay in the first-level cache.
constexpr std::size_t kStretchBytes = 8192;

std::string with_advice_to_skip(std::string cause) {
  constexpr std::string_view kRemedy = "; fix the row";
  const std::size_t remedy = cause.rfind(kRemedy);
  if (remedy != std::string::npos) return cause.insert(remedy + kRemedy.size(), " or pass --skip-bad-rows");
  // A row that another flag would make right should not be thrown away.
  return cause.find("--") == std::string::npos || cause.find("--format") != std::string::npos
             ? cause + ", or pass --skip-bad-rows"
             : cause;
}

class ChunkParser {
 public:
  /// `text` is followed by `kPadding` bytes.
  ChunkParser(std::string_view text, const Layout& layout, ParsedChunk& parsed, bool closed)
      : text_(text),
        closed_(closed),
        layout_(layout),
        roles_(layout.roles),
        parsed_(parsed),
        rows_(parsed.rows),
        general_(layout),
        sources_(rows_.sources, text.size()),
        targets_(rows_.targets, text.size()) {
    for (const char c : layout.comments + kByteOrderMark.front() + " \t")
      odd_start_[static_cast<std::uint8_t>(c)] = true;
  }

  void parse() {
    while (parsed_.bytes < text_.size() && parse_stretch()) {
    }
    parsed_.decimal_mark = general_.decimal_mark();
    make_room(count_);
    sources_.finish(count_);
    targets_.finish(count_);
    drop_if_all(rows_.ops, Op::kAddEdge);
    if (std::ranges::all_of(rows_.weights, [](Weight weight) { return std::isnan(weight); }))
      rows_.weights.clear();
  }

 private:
  bool has_ops() const { return roles_.op != kNoColumn || layout_.vertex_list; }
  bool has_weights() const { return layout_.weight_use != WeightUse::kIgnored; }

  void make_room(std::size_t rows) {
    sources_.make_room(rows);
    targets_.make_room(rows);
    if (has_ops()) rows_.ops.resize(rows);
    if (has_weights()) rows_.weights.resize(rows);
    if (layout_.timed) rows_.times.resize(rows);
  }

  /// Reads at least one line, and returns false at a fault or an open quote.
  bool parse_stretch() {
    if (layout_.format == InputFormat::kJsonLines) {
      make_room(count_ + 1);
      return parse_general_row();
    }
    const std::size_t origin = parsed_.bytes;
    const char* stretch = text_.data() + origin;
    std::size_t size = std::min(kStretchBytes, text_.size() - origin);
    while (size > 0 && stretch[size - 1] != '\n' && (stretch[size - 1] != '\r' || stretch[size] == '\n'))
      --size;

    std::array<std::uint32_t, kStretchBytes + kPadding> starts;
    starts[0] = 0;
    const std::size_t marks = find_marks(stretch, size, layout_.separator, starts.data() + 1);
    make_room(count_ + marks + 1);
    if (marks == 0) return parse_general_row();

    for (std::size_t next = 0; next < marks;) {
      RowRun run = find_run(stretch, starts.data() + next, marks - next);
      // Nothing lies before the chunk for vector code to read.
      if (parsed_.bytes < kLookBehind) run.rows = 0;
      if (run.rows > 0) convert(run);
      // Runs grow while they succeed, so that checks wasted on a run that ends early stay in proportion.
      run_limit_ = std::min(kMaxRunRows, std::max(2 * run.rows + 1, run_limit_ / 2));
      if (run.rows > 0) {
        next += run.rows * run.marks;
        parsed_.bytes = origin + starts[next];
      } else {
        if (!parse_general_row()) return false;
        while (next < marks && origin + starts[next] < parsed_.bytes) ++next;
      }
    }
    return true;
  }

  bool parse_general_row() {
    const RowParser::Outcome outcome = general_.parse(text_.substr(parsed_.bytes));
    if (outcome == RowParser::Outcome::kFault) return pass_over(general_.fault());
    if (outcome == RowParser::Outcome::kOpenQuote) return closed_ && pass_over(std::string(kUnclosedQuote));
    parsed_.bytes += general_.bytes();
    parsed_.lines += general_.lines();
    if (outcome == RowParser::Outcome::kNothing) return true;
    const RowParser::Row& row = general_.row();
    sources_.put(count_, row.source);
    targets_.put(count_, row.target);
    if (has_ops()) rows_.ops[count_] = row.op;
    if (has_weights()) rows_.weights[count_] = row.weight;
    if (layout_.timed) rows_.times[count_] = row.time;
    ++count_;
    return true;
  }

  /// Skips the row that the general parser has refused, or else makes it the chunk's fault.
  bool pass_over(std::string cause) {
    const std::string_view rest = text_.substr(parsed_.bytes);
    // Where the quotes are wrong, only the first line can be blamed. One without its end has been cut.
    const bool split = general_.has_cells();
    const std::size_t bytes = split ? general_.bytes() : line_length(rest);
    if (!layout_.skips_bad_rows || bytes > kMaxRowBytes) {
      parsed_.fault = bytes > kMaxRowBytes ? std::move(cause) : with_advice_to_skip(std::move(cause));
      return false;
    }
    if (parsed_.causes.empty() || parsed_.causes.back() != cause) parsed_.causes.push_back(std::move(cause));
    parsed_.skipped.push_back({static_cast<std::uint32_t>(parsed_.lines + 1),
                               static_cast<std::uint32_t>(parsed_.causes.size() - 1)});
    parsed_.bytes += bytes;
    parsed_.lines += split ? general_.lines() : 1;
    return true;
  }

  /// The rows that have the marks of the first, if that is plain. The last of the `marks` is a line end.
  RowRun find_run(const char* text, const std::uint32_t* starts, std::size_t marks) const {
    RowRun run{text, starts};
    const bool blanks = layout_.separator == kBlanks;
    while (blanks ? is_blank(run.mark(run.cells - 1)) : run.mark(run.cells - 1) == layout_.separator)
      ++run.cells;
    const char end = run.mark(run.cells - 1);
    // A separator or a space at the row's end adds a mark, but no cell.
    const bool trailing = run.column(run.cells - 1)[0].empty();
    if (!is_line_end(end) || !is_plain_width(run.cells - (trailing ? 1 : 0))) return run;

    const bool crlf = end == '\r' && text[starts[run.cells]] == '\n';
    run.marks = run.cells + (crlf ? 1 : 0);
    run.rows = std::min(run_limit_, marks / run.marks);
    for (std::size_t i = 0; i < run.cells; ++i) {
      const auto marked = [mark = run.mark(i)](std::string_view cell) {
        return *(cell.data() + cell.size()) == mark;
      };
      // Between blanks no cell is empty, and one that starts like a comment begins a remark.
      if (i == 0 || blanks) {
        run.keep_while(i, [&](std::size_t, std::string_view cell) {
          return marked(cell) && !odd_start_[static_cast<std::uint8_t>(*cell.data())];
        });
      } else {
        run.keep_while(i, [&](std::size_t, std::string_view cell) { return marked(cell); });
      }
    }
    if (end == '\r') {
      run.keep_while(run.cells - 1, [&](std::size_t, std::string_view cell) {
        return (*(cell.data() + cell.size() + 1) == '\n') == crlf;
      });
    }
    if (trailing)
      run.keep_while(--run.cells, [](std::size_t, std::string_view cell) { return cell.empty(); });
    return run;
  }

  bool is_plain_width(std::size_t cells) const {
    // One further cell may come if it is read as a weight, which shows that it is a number.
    const bool optional_weight =
        has_weights() && layout_.header.empty() && roles_.weight == roles_.id_width();
    return cells >= roles_.id_width() && (roles_.op == kNoColumn || roles_.op < cells) &&
           cells <= std::max(layout_.width, roles_.id_width() + (optional_weight ? 1 : 0));
  }

  void convert(RowRun& run) {
    const TimeCells time = layout_.timed ? time_cells(run.row(0), layout_) : TimeCells();
    if (has_weights()) convert_weights(run, time);
    if (!layout_.tag.empty())
      run.keep_while(0, [&](std::size_t, std::string_view cell) { return cell == layout_.tag; });
    const std::string_view name =
        roles_.source < layout_.header.size() ? layout_.header[roles_.source] : std::string_view();
    const auto doubtful = [name, has_op = roles_.op != kNoColumn](std::string_view cell) {
      return cell == name || (!has_op && cell.size() == 1 && op_of(cell)) || is_integer_with_remark(cell);
    };
    const std::size_t sources = sources_.put_cells(count_, run.column(roles_.source), run.rows, doubtful);
    const std::size_t targets =
        targets_.put_cells(count_, run.column(roles_.target), sources,
                           [](std::string_view cell) { return is_integer_with_remark(cell); });
    run.rows = targets;
    if (const std::optional<DeclaredSize>& size = layout_.declared) {
      run.rows = sources_.count_within(count_, run.rows, size->sources);
      run.rows = targets_.count_within(count_, run.rows, size->targets);
    }
    if (has_ops()) convert_ops(run);
    if (layout_.timed) convert_times(run, time);

    sources_.take_back(count_ + run.rows, count_ + sources);
    targets_.take_back(count_ + run.rows, count_ + targets);
    count_ += run.rows;
    parsed_.lines += run.rows;
  }

  void convert_weights(RowRun& run, TimeCells time) const {
    Weight* weights = rows_.weights.data() + count_;
    if (roles_.weight >= run.cells || time.contains(roles_.weight)) {
      if (!layout_.header.empty()) run.rows = 0;
      std::fill_n(weights, run.rows, kNoWeight);
      return;
    }
    const bool points = layout_.separator != ';' || general_.decimal_mark() == '.';
    run.keep_while(roles_.weight, [&](std::size_t row, std::string_view cell) {
      cell = without_quotes(cell);
      std::uint64_t whole = 0;
      if (to_unsigned(cell.data(), cell.size(), whole)) {
        weights[row] = static_cast<Weight>(whole);
      } else {
        if (!points && cell.find('.') != std::string::npos) return false;
        weights[row] = to_number(cell).value_or(kNoWeight);
      }
      return weight_fault(weights[row], layout_.weight_use).empty();
    });
  }

  /// `place` is that of the first row's time.
  void convert_times(RowRun& run, TimeCells place) const {
    if (place.end > run.cells) {
      run.rows = 0;
      return;
    }
    if (place.begin < roles_.time) {
      run.keep_while(place.begin, [&](std::size_t row, std::string_view) {
        return rows_.op(count_ + row) != Op::kAddEdge;
      });
    }
    Time* times = rows_.times.data() + count_;
    const WholeTimes scale = whole_times_;
    const bool one_cell = place.end == place.begin + 1;
    const bool settled = one_cell && place.end == run.cells;
    run.keep_while(place.begin, [&](std::size_t row, std::string_view cell) {
      if (one_cell) cell = without_quotes(cell);
      std::uint64_t whole = 0;
      if (one_cell && to_unsigned(cell.data(), cell.size(), whole) && scale.scale(whole, times[row]))
        return true;
      if (!settled && time_cells(run.row(row), layout_) != place) return false;
      const std::string_view last = one_cell ? cell : run.column(place.end - 1)[row];
      return read_time({cell.data(), last.data() + last.size()}, layout_.time_format, times[row]).empty();
    });
  }

  void convert_ops(RowRun& run) const {
    Op* ops = rows_.ops.data() + count_;
    if (layout_.vertex_list) {
      if (roles_.op != kNoColumn) run.rows = 0;
      std::fill_n(ops, run.rows, Op::kAddVertex);
      return;
    }
    run.keep_while(roles_.op, [&](std::size_t row, std::string_view cell) {
      // No branch depends on the sign, which is as good as random.
      ops[row] = *cell.data() == '+' ? Op::kAddEdge : Op::kRemoveEdge;
      if (layout_.signed_ops) return cell == "+1" || cell == "-1";
      if (cell.size() == 1 && ((cell[0] - '+') & ~('-' - '+')) == 0) return true;
      if (layout_.terse_ops) {
        ops[row] = cell == "a" ? Op::kAddEdge : Op::kRemoveEdge;
        return (cell == "a" || cell == "d") && roles_.id_width() == 3 && !sources_.is_text(count_ + row) &&
               !targets_.is_text(count_ + row);
      }
      const std::optional<Op> op = op_of(without_quotes(cell));
      ops[row] = op.value_or(Op::kAddEdge);
      return op.has_value();
    });
  }

  std::string_view text_;
  bool closed_;
  const Layout& layout_;
  const Roles& roles_;
  ParsedChunk& parsed_;
  Rows& rows_;
  RowParser general_;
  WholeTimes whole_times_{layout_.time_format};
  IdWriter sources_;
  IdWriter targets_;
  /// The bytes with which no plain row starts.
  std::array<bool, 256> odd_start_{};
  std::size_t count_ = 0;
  std::size_t run_limit_ = kMaxRunRows;
};

}  // namespace

void parse_chunk(Chunk& chunk, const Layout& layout, ParsedChunk& parsed, bool closed) {
  parsed.rows.clear();
  parsed.skipped.clear();
  parsed.causes.clear();
  parsed.bytes = parsed.lines = 0;
  parsed.fault.clear();
  const std::size_t size = chunk.bytes.size();
  chunk.bytes.resize(size + kPadding, '\0');
  ChunkParser({chunk.bytes.data() + chunk.begin, size - chunk.begin}, layout, parsed, closed).parse();
  chunk.bytes.resize(size);
}

}  // namespace freshet::io
