#pragma once

// Parquet, through Apache Arrow. In a build without Arrow, both functions throw, and say how to get one.

#include <memory>
#include <string>

#include "freshet/io/sink.hpp"
#include "freshet/io/source.hpp"

namespace freshet::io {

std::unique_ptr<Source> open_parquet(const std::string& path, const ReadOptions& options);
std::unique_ptr<Sink> open_parquet_sink(const std::string& path, Output::Mode mode);

}  // namespace freshet::io
