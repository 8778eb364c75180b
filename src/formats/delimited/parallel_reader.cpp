#include "formats/delimited/parallel_reader.hpp"

namespace samovar::delimited {
namespace {

// A piece does not know its first line, and counts from this one.
constexpr uint64_t assumed_line = 2;

}  // namespace

ParallelReader::ParallelReader(const LocalFile& file, std::string charset, Reading reading, uint64_t line, Sizes sizes,
                               Start start)
    : file_(file),
      charset_(std::move(charset)),
      reading_(std::move(reading)),
      sizes_(sizes),
      start_(std::move(start)),
      line_(line),
      uncut_(after_line_ends(file, 0, line - 1)) {}

ParallelReader::~ParallelReader() {
  for (const Piece& piece : pieces_) {
    if (piece.wait) piece.wait();
  }
}

void ParallelReader::read(Piece& piece) const {
  try {
    RangeRecords records(file_, piece.range, charset_, reading_, piece.range.end - piece.range.begin + 1);
    while (std::optional<Chunk> chunk = records.reader().next(sizes_.chunk_records)) {
      piece.chunks.push_back(*std::move(chunk));
    }
    piece.lines = records.reader().line() - assumed_line;
  } catch (const std::exception&) {
    piece.chunks.clear();
  }
}

void ParallelReader::start_pieces() {
  while (pieces_.size() < sizes_.pieces_ahead && uncut_ < file_.stored_size()) {
    const uint64_t begin = std::exchange(uncut_, after_line_ends(file_, uncut_ + sizes_.piece_bytes, 1));
    Piece& piece = pieces_.emplace_back(Range{begin, uncut_, assumed_line});
    // A very long line is left to this thread, which keeps to the limit on records.
    if (uncut_ - begin > 4 * sizes_.piece_bytes) continue;
    piece.wait = start_([this, &piece] { read(piece); });
  }
}

void ParallelReader::read_the_rest_from(uint64_t line_in_piece) {
  const uint64_t begin = after_line_ends(file_, pieces_.front().range.begin, line_in_piece);
  rest_.emplace(file_, Range{begin, UINT64_MAX, line_ + line_in_piece}, charset_, reading_, sizes_.piece_bytes);
}

std::optional<Chunk> ParallelReader::next(size_t most_records) {
  while (!rest_) {
    start_pieces();
    if (pieces_.empty()) return std::nullopt;
    Piece& piece = pieces_.front();
    if (piece.wait) std::exchange(piece.wait, {})();
    if (!piece.lines) {
      read_the_rest_from(0);
    } else if (piece.chunks.empty()) {
      line_ += *piece.lines;
      pieces_.pop_front();
    } else if (piece.chunks.front().records > most_records) {
      read_the_rest_from(piece.chunks.front().first_line - assumed_line);
    } else {
      Chunk chunk = std::move(piece.chunks.front());
      piece.chunks.pop_front();
      chunk.first_line += line_ - assumed_line;
      return chunk;
    }
  }
  return rest_->reader().next(most_records);
}

uint64_t ParallelReader::stored_position() const {
  if (pieces_.empty()) return uncut_;
  return pieces_.front().range.begin + (rest_ ? rest_->stored_position() : 0);
}

}  // namespace samovar::delimited
