#include "io/text_intake.hpp"

namespace freshet::io {
namespace {

/// A writer that sends a header and rows together needs less than this between them.
constexpr std::chrono::seconds kSilentHold{1};

}  // namespace

TextIntake::TextIntake(std::string name, ChunkReader& reader, ReadOptions options, std::size_t sample_bytes)
    : name_(std::move(name)), reader_(reader), options_(std::move(options)), sample_bytes_(sample_bytes) {
  while (!first_.has_rows && !ended_ && !caught_up_) take(true);
  // What the caller learns now holds for all later files.
  const bool timed = first_.timed || (options_.times == TimeUse::kNeeded && !options_.vertex_list);
  options_.times = timed ? TimeUse::kNeeded : TimeUse::kIgnored;
  opened_ = true;
}

void TextIntake::read_weights(WeightUse use) {
  weight_use_ = use;
  for (const Piece& piece : std::span(pieces_).first(piece_count_))
    piece.part->layout()->use_weights(use, piece.part->name());
  first_.use_weights(use, name_);
}

void TextIntake::report(const std::string& note) const {
  if (options_.report && !note.empty()) options_.report(note);
}

bool TextIntake::wait_until(Deadline deadline) {
  if (ended_) return true;
  if (held_ && remind_at_ && *remind_at_ < deadline && !reader_.wait_until(*remind_at_)) {
    remind_at_.reset();
    if (held_->judge_held(options_, earlier()) != TextPart::Held::kNoRows) {
      report(held_->name() +
             ": waiting for more rows to tell how to read the first; --header, --no-header or --columns may "
             "settle it at once");
    }
  }
  return reader_.wait_until(deadline);
}

bool TextIntake::take(bool wait) {
  if (ended_) return false;
  if (wait && held_ && sample_bytes_ == 0) wait_until(Deadline::max());
  if (!reader_.claim(chunk_, wait)) {
    if (!wait) return false;
    for (const auto& [file, part] : std::exchange(parts_, {})) close(part);
    ended_ = true;
    return true;
  }
  position_ = std::max(position_, chunk_.to);
  const Chunk::Label& label = chunk_.label;
  report(label.note);
  caught_up_ |= label.caught_up;
  const bool ends = label.ends_file;
  if (!ends && chunk_.text().empty() && (label.caught_up || !label.note.empty())) return true;

  const auto [place, is_new] = parts_.try_emplace(label.file);
  if (is_new) place->second = std::make_shared<TextPart>(label.file ? *label.file : name_);
  admit(place->second);
  if (ends) {
    close(place->second);
    parts_.erase(place);
  }
  return true;
}

void TextIntake::admit(const Part& part) {
  // Rows that wait for more of their file must not be overtaken by those of the next.
  if (held_ && held_ != part && held_->judge_held(options_, earlier()) == TextPart::Held::kRows) {
    Chunk arrived = std::exchange(chunk_, {});
    tell(std::exchange(held_, nullptr), true);
    chunk_ = std::move(arrived);
  }
  if (part->layout() != nullptr) return add_piece(part, false);
  reader_.load(chunk_);
  part->hold(chunk_);
  if (part->held_bytes() >= sample_bytes_ && tell(part, false)) return;
  if (std::exchange(held_, part) != part) remind_at_ = std::chrono::steady_clock::now() + kSilentHold;
}

void TextIntake::close(const Part& part) {
  if (part->layout() == nullptr) tell(part, true);
  chunk_.clear();
  add_piece(part, true, true);
}

bool TextIntake::tell(const Part& part, bool complete) {
  if (!part->tell(complete, options_, earlier(), chunk_)) return false;
  if (held_ == part) held_.reset();
  Layout& layout = *part->layout();
  if (layout.declared && (options_.follow || is_kafka(name_)))
    throw Error(part->name(), 0,
                "a file that declares its size cannot be followed; name it as an input of its own");
  if (opened_ && layout.bipartite && !first_.bipartite && !options_.bipartite)
    throw Error(part->name(), 0, "it is bipartite, which was not known at the start; pass --bipartite");
  if (opened_ && layout.undirected && !first_.undirected) {
    report(part->name() +
           ": its edges lead both ways, which was not known at the start; they count so only under "
           "--undirected");
  }
  layout.use_weights(weight_use_, part->name());
  if (!first_.has_rows) first_ = layout;
  if (layout.has_rows) latest_ = layout;
  add_piece(part, true);
  return true;
}

void TextIntake::add_piece(const Part& part, bool loaded, bool last) {
  if (piece_count_ == pieces_.size()) pieces_.emplace_back();
  Piece& piece = pieces_[piece_count_++];
  std::swap(piece.chunk, chunk_);
  piece.chunk.to = position_;
  piece.part = part;
  piece.loaded = loaded;
  piece.last = last;
}

}  // namespace freshet::io
