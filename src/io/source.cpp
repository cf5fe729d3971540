#include "freshet/io/source.hpp"

#include <filesystem>

#include "io/file_source.hpp"
#include "io/folder_source.hpp"
#include "io/follow.hpp"
#include "io/kafka_feed.hpp"
#include "io/text.hpp"
#include "io/text_source.hpp"
#include "io/wrapped_source.hpp"

namespace freshet {

ReadOptions as_vertex_list(const ReadOptions& options) {
  return {.comments = options.comments,
          .vertex_list = true,
          .bipartite = options.bipartite,
          .stop = options.stop,
          .skip = options.skip};
}

std::unique_ptr<Source> open_source(const std::string& path, const ReadOptions& options) {
  namespace fs = std::filesystem;
  if (options.separator &&
      (*options.separator == '"' || *options.separator == '\0' || io::is_line_end(*options.separator)))
    throw Error("a quote or a line end cannot be the separator; choose another", Error::Kind::kWrongCall);
  if (options.time_unit && options.time_unit->count() <= 0)
    throw Error("the unit of time must be above zero", Error::Kind::kWrongCall);
  const auto live = [&](std::unique_ptr<io::ChunkFeed> feed) -> std::unique_ptr<Source> {
    auto text = std::make_unique<io::TextSource>(path, std::move(feed), options);
    if (options.bipartite || text->layout().bipartite) return io::with_two_sides(std::move(text));
    return text;
  };
  if (is_kafka(path)) return live(io::consume_topic(path, options));
  std::error_code ignored;  // opening the file reports it
  const fs::file_status status = path == "-" ? fs::file_status() : fs::status(path, ignored);
  if (options.follow && fs::is_directory(status)) return live(io::follow_folder(path, options.stop));
  if (options.follow && fs::is_regular_file(status)) return live(io::follow_file(path, options.stop));
  return fs::is_directory(status) ? io::open_folder(path, options) : io::open_file(path, options).source;
}

}  // namespace freshet
