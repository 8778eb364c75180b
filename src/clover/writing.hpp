#pragma once

#include "clover/component.hpp"
#include "operators/write_text_files.hpp"

// What Clover's writers of text have in common.
namespace samovar::clover {

struct WriterOptions {
  FilePath url;
  std::string charset = "ISO-8859-1";
  bool appends = false, header = false, makes_folders = false;
  int64_t records_per_file = 0, bytes_per_file = 0, skipped_records = 0, most_records = 0;
  InputField partition_key;
  InputField excluded_fields;
  std::string partition_tag, partition_table;
  size_t port = 0;  // Of the records that the options speak of.

  template <class Derived>
  static void describe(OptionSet<Derived>& set) {
    using Self = WriterOptions;
    set.add("fileURL", &Self::url).doc("File to write, perhaps in a zip or gzip. Unset or \"-\": standard output.");
    set.add("charset", &Self::charset).doc("Its encoding.");
    set.add("append", &Self::appends).doc("Adds to the file if it exists.");
    set.add("makeDirs", &Self::makes_folders).doc("Makes its folder if need be.");
    set.add("outputFieldNames", &Self::header).doc("Starts each file with a header.");
    set.add("excludeFields", &Self::excluded_fields).doc("Fields to leave out.");
    set.add("recordsPerFile", &Self::records_per_file)
        .doc("Splits the output. The $ signs in the name count the files from 0.");
    set.add("bytesPerFile", &Self::bytes_per_file).doc("The same, after the record that reaches this size.");
    set.add("recordSkip", &Self::skipped_records).doc("Records to leave out at the start.");
    set.add("recordCount", &Self::most_records).doc("Most records to write. 0 writes all.");
    set.add("partitionKey", &Self::partition_key)
        .doc("Fields whose values pick the file. The # signs in the name count the files.");
    set.add("partitionFileTag", &Self::partition_tag).doc("keyNameFileTag puts those values in the name instead.");
    set.add("partition", &Self::partition_table).doc("Not supported.");
  }
};

// The places of the fields that are not excluded.
std::vector<size_t> written_fields(const Metadata& metadata, const InputField& excluded);
// The text of a field. Errors name it.
Expr written_text(const NodeContext& node, const Records& records, size_t field);

// Some text, and perhaps the field that `$name` after it stands for.
struct MaskPiece {
  std::string text;
  std::optional<size_t> field;
};
// Only the last piece has no field. A name that is no field stays text.
std::vector<MaskPiece> mask_pieces(std::string_view mask, const Metadata& metadata);

// The records that recordSkip and recordCount leave.
Stream chosen_records(NodeContext& node, const WriterOptions& options);
// Sets which files the options name, how they are split, and how they are packed.
void choose_files(const NodeContext& node, const WriterOptions& options, TextOutput& output);
// Writes `rows` to the files that the options name. `output` has what each row and the header look like.
void write_rows(NodeContext& node, const WriterOptions& options, const Stream& rows, TextOutput output);
// Both together.
void write_records(NodeContext& node, const WriterOptions& options, TextOutput output);

}  // namespace samovar::clover
