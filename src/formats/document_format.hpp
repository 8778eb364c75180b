#pragma once

#include <functional>

#include "base/byte_stream.hpp"
#include "base/error.hpp"
#include "formats/row_collector.hpp"

// What JSON, XML and YAML have in common: a document, in a file or in a field, gives any number of rows.
namespace samovar {

// The limit on how deeply values or elements nest.
constexpr size_t max_nesting = 1000;

// Thrown to end the reading of all documents with success.
struct EnoughRows {};

// A fault of a document. Whoever knows where the document came from turns it into an Error.
struct BadDocument {
  uint64_t line;  // From 1, or 0 for the document as a whole.
  std::string message;

  std::string at(std::string_view place) const {
    return line == 0 ? fmt::format("{}: {}", place, message) : fmt::format("{}, line {}: {}", place, line, message);
  }
};

// Places for BadDocument::at.
inline std::string file_place(std::string_view path) { return fmt::format("\"{}\"", path); }
inline std::string field_place(std::string_view field) {
  return fmt::format("the document in the field \"{}\"", field);
}

// Returns what `work` returns, and turns its BadDocument into an Error.
template <class Work>
decltype(auto) reading(std::string_view place, const Work& work) {
  try {
    return work();
  } catch (const BadDocument& fault) {
    throw invalid("{}", fault.at(place));
  }
}

// The reader's surroundings while it reads one file.
struct DocumentFile {
  ByteSource& bytes;
  std::string name;
  size_t batch_rows, threads;
  // The batch's origins are lines, counted after `lines_before`. May throw EnoughRows.
  std::function<void(const Batch& rows, uint64_t lines_before)> emit;
  // As Ports::start.
  std::function<std::function<void()>(std::function<void()>)> start;
  std::function<void()> throw_if_cancelled;

  void emit_if_full(RowCollector& rows) const {
    if (rows.rows() >= batch_rows || rows.text_bytes() > (size_t{1} << 20)) emit(rows.take(), 0);
  }
};

// Thread-safe. The readers throw BadDocument.
class DocumentFormat {
 public:
  using TextReader = std::function<void(std::string_view document, RowCollector& rows)>;

  virtual ~DocumentFormat() = default;

  // Strings and integers.
  virtual std::vector<Type> column_types() const = 0;
  virtual void read(const DocumentFile& file) const = 0;
  // For one thread, and any number of documents.
  virtual TextReader text_reader() const = 0;
};

// For a part of a document that would take more than `limit` bytes of memory.
inline BadDocument too_large(uint64_t line, std::string_view advice, size_t limit) {
  return {line, fmt::format("more than {} MiB of the document would have to be held at once. {}, or raise --memory",
                            limit >> 20, advice)};
}

inline BadDocument nested_too_deeply(uint64_t line) {
  return {line, fmt::format("the document nests more than {} levels deep", max_nesting)};
}

}  // namespace samovar
