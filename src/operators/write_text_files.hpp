#pragma once

#include "engine/plan.hpp"
#include "expr/expression.hpp"
#include "formats/archive/zip_writer.hpp"
#include "formats/delimited/row_writer.hpp"
#include "operators/output_files.hpp"

namespace samovar {

// The files of a text output, and what they hold beside the rows. Texts are UTF-8.
struct TextFileLayout {
  enum class Compression { None, Gzip, Zip };
  // When a file that is appended to gets a header.
  enum class AppendedHeader { Never, IfNew, Always };

  OutputFiles files;
  std::string charset = "UTF-8";
  Compression compression = Compression::None;
  std::function<ZipMember(const std::string& path)> zip_member;

  std::string header;                                         // Before each file's first row.
  std::string binary_header;                                  // Precedes it, and is not encoded.
  bool header_without_rows = false, has_header_once = false;  // The second is for all parts together.
  AppendedHeader appended_header = AppendedHeader::IfNew;
  std::string footer;  // After each part's last row. Where rows name the files, only in the last row's.
  std::string ending;  // At the end of the last file, even without rows.

  uint64_t part_rows = 0;  // 0 for one part. A part has at least one row.
  bool part_counts_header = false;
  uint64_t part_bytes = 0;  // If set, a part also ends with the row that brings its rows to this size.
  // If set, the stage calls it first, and it may read `more_inputs` to change the header and the footer.
  std::function<void(Ports&, TextFileLayout&)> complete;
};

struct TextOutput : TextFileLayout {
  delimited::Spelling spelling;
  std::vector<Expr> values;         // Text, one for each field of `spelling`.
  std::vector<std::string> names;   // Of those fields, for messages.
  Expr file_key;                    // Text. Needed if rows name the files.
  std::vector<Stream> more_inputs;  // The stage's inputs from 1 on.
  size_t padded_row_bytes = 0;      // How long padding may make a row. Very long rows are made a few at a time.
};

// An output in which `text` is all that is written for a row.
inline TextOutput whole_rows(Expr text) { return {{}, {.fields = {{}}}, {std::move(text)}, {""}}; }

// Writes the rows of `input` as delimited or fixed-width text, and passes them on.
Stream write_text_files(Builder& builder, const Stream& input, TextOutput output);

// The same where OutputFiles::open gives sinks that emit rows with these fields, to output 1. Returns those.
Stream write_text_to_rows(Builder& builder, const Stream& input, TextOutput output, Schema fields);

}  // namespace samovar
