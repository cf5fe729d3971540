// Reads a Parquet file in rounds. A round gives each lane the next range of rows, and each column of each
// lane is a task. So memory does not grow with the row groups, and even a single one is shared by all
// threads.

#include <fmt/core.h>
#include <sys/stat.h>

#include <numeric>

#include "freshet/runtime/parallel.hpp"
#include "io/file.hpp"
#include "io/parquet.hpp"
#include "io/parquet_layout.hpp"
#include "io/parquet_rows.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

/// Many pages, since one that two lanes share is decompressed twice.
constexpr std::size_t kParquetLaneRows = std::size_t{1} << 18;
/// Each lane holds a page and a dictionary of each column, and has to step over the pages of the others.
constexpr std::size_t kParquetMostLanes = 16;
/// Fewer rows are decoded sooner than the team wakes.
constexpr std::size_t kParquetSharedRows = 16384;

/// Throws what Arrow throws as an `Error`.
template <class Call>
auto blaming_parquet_file(const std::string& path, const Call& call) {
  try {
    return call();
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& fault) {
    std::string cause(first_line(fault.what()).substr(0, 200));
    std::erase_if(cause, [](char c) { return c < ' ' || c > '~'; });
    throw Error(
        path, 0,
        fmt::format("cannot read this as Parquet ({}); check that the file is whole, or write it again",
                    cause));
  }
}

class ParquetSource final : public Source {
 public:
  ParquetSource(std::string path, const ParquetModule& module, const ReadOptions& options)
      : path_(std::move(path)),
        skip_(options.skip),
        file_(module.open(path_)),
        layout_(parquet_layout(*file_, path_, options)),
        total_rows_(std::reduce(file_->group_rows.begin(), file_->group_rows.end())) {}

  bool can_delete() const override { return layout_.roles.op != kNoColumn; }
  void read_weights(WeightUse use) override { use_parquet_weights(layout_, use, *file_, path_); }
  bool has_times() const override { return layout_.timed; }
  std::string description() const override { return path_ + ": " + describe_parquet(layout_, *file_); }
  InputShape shape() const override { return parquet_shape(layout_); }

  std::span<const RowSlice> next(std::size_t limit) override {
    slices_.clear();
    while (limit > 0 && !has_rows_left()) {
      if (failure_) std::rethrow_exception(failure_);
      if (place_.file_row == total_rows_) return {};
      read_round();
    }
    while (limit > 0 && has_rows_left()) {
      const Rows& rows = lanes_[lane_].rows->rows();
      const std::size_t count = std::min(limit, rows.size() - row_);
      slices_.push_back({&rows, row_, row_ + count});
      limit -= count;
      row_ += count;
    }
    return slices_;
  }

  /// The bytes are taken to be spread evenly over the rows.
  ReadProgress progress() const override {
    const std::uint64_t done = lane_ < settled_ ? lanes_[lane_].start.file_row + row_ : place_.file_row;
    if (done == total_rows_) return {file_->bytes, file_->bytes};
    const double share = static_cast<double>(done) / static_cast<double>(total_rows_);
    return {static_cast<std::uint64_t>(share * static_cast<double>(file_->bytes)), file_->bytes};
  }

 private:
  struct Place {
    std::size_t group = 0;
    std::uint64_t group_row = 0;
    std::uint64_t file_row = 0;

    Place after(std::size_t rows) const { return {group, group_row + rows, file_row + rows}; }
  };

  struct Lane {
    std::unique_ptr<ParquetRows> rows;
    Place start;
    std::size_t count = 0;
    std::array<std::exception_ptr, ParquetRows::kParts> faults;
  };

  bool has_rows_left() {
    for (; lane_ < settled_ && row_ == lanes_[lane_].rows->rows().size(); row_ = 0) ++lane_;
    return lane_ < settled_;
  }

  /// Returns the lanes that have rows to read.
  std::size_t plan_round() {
    // Counting the threads examines the machine, which a small input should not wait for.
    const std::size_t most =
        total_rows_ < kParquetSharedRows
            ? 1
            : std::min(kParquetMostLanes, divide_up(thread_count(), layout_.vertex_list ? 1 : 2));
    std::size_t count = 0;
    for (Place place = place_; count < most && place.file_row < total_rows_; ++count) {
      while (place.group_row == file_->group_rows[place.group]) place = {place.group + 1, 0, place.file_row};
      if (count == lanes_.size()) lanes_.push_back({std::make_unique<ParquetRows>(*file_, layout_)});
      Lane& lane = lanes_[count];
      lane.start = place;
      lane.count = std::min<std::uint64_t>(lane_rows_, file_->group_rows[place.group] - place.group_row);
      place = place.after(lane.count);
    }
    return count;
  }

  void read_round() {
    lane_ = settled_ = 0;
    const std::size_t count = blaming_parquet_file(path_, [&] { return plan_round(); });
    const std::vector<ParquetRows::Part>& parts = lanes_.front().rows->parts();
    const bool shared =
        lanes_[count - 1].start.file_row + lanes_[count - 1].count - place_.file_row >= kParquetSharedRows;
    const auto read = [&](std::size_t task) {
      Lane& lane = lanes_[task % count];
      const ParquetRows::Part part = parts[task / count];
      try {
        blaming_parquet_file(
            path_, [&] { lane.rows->read(part, lane.start.group, lane.start.group_row, lane.count); });
      } catch (const Error&) {
        lane.faults[part] = std::current_exception();
      }
    };
    const std::size_t tasks = count * parts.size();
    parallel_for(tasks, shared ? 1 : tasks, read);
    while (settled_ < count && settle(lanes_[settled_])) {
    }
  }

  /// Takes a lane's rows in their turn. False if those of later lanes do not follow on from them.
  bool settle(Lane& lane) {
    for (const std::exception_ptr& fault : lane.faults) failure_ = failure_ ? failure_ : fault;
    if (failure_) return false;
    const std::size_t count = lane.rows->size();
    lane.rows->settle([&](std::size_t row, const std::string& cause) {
      const Error fault(path_, lane.start.file_row + row + 1, cause);
      skip_ ? skip_(fault) : void(failure_ = std::make_exception_ptr(fault));
      return !failure_;
    });
    ++settled_;
    place_ = lane.start.after(count);
    // Long ids fill a lane early. The next round then starts where it stopped, with shorter ranges.
    if (count < lane.count) {
      lane_rows_ = divide_up(count, 2);
    } else if (count == lane_rows_ && lane.rows->longest_text() < ParquetCells::kFullText / 4) {
      lane_rows_ = std::min(2 * lane_rows_, kParquetLaneRows);
    }
    return !failure_ && count == lane.count;
  }

  std::string path_;
  std::function<void(const Error&)> skip_;
  std::unique_ptr<ParquetFile> file_;
  Layout layout_;
  std::uint64_t total_rows_;

  /// Where the next round starts.
  Place place_;
  std::size_t lane_rows_ = kParquetLaneRows;
  std::vector<Lane> lanes_;
  /// The lanes whose rows can be handed out, and the next of those rows.
  std::size_t settled_ = 0;
  std::size_t lane_ = 0;
  std::size_t row_ = 0;
  std::exception_ptr failure_;
  std::vector<RowSlice> slices_;
};

}  // namespace

std::unique_ptr<Source> open_parquet(const std::string& path, const ReadOptions& options) {
  const std::string name = path == "-" ? "standard input" : path;
  const ParquetModule& module = parquet_module(name, Error::Kind::kFailure);
  struct stat status {};
  if (path != "-" && (::stat(path.c_str(), &status) != 0 || ::access(path.c_str(), R_OK) != 0))
    throw system_failure(path, "read");
  if (!S_ISREG(status.st_mode))
    throw Error(
        name, 0,
        "Parquet is read from its end, so it cannot come from a pipe; save it as a file, and name that");
  if (options.follow) throw Error(path, 0, "a Parquet file cannot grow; leave out --follow");
  return blaming_parquet_file(path, [&] { return std::make_unique<ParquetSource>(path, module, options); });
}

}  // namespace freshet::io
