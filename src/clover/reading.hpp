#pragma once

#include "clover/component.hpp"
#include "operators/read_files.hpp"

// What Clover's readers have in common.
namespace samovar::clover {

enum class DataPolicy { Strict, Controlled, Lenient };

struct ReaderOptions {
  FilePath url;
  std::string charset;
  DataPolicy policy = DataPolicy::Strict;
  int64_t skipped_records = 0, most_records = 0, skipped_in_file = -1, most_in_file = 0, most_errors = -1;
  FilePath incremental_file;
  std::string incremental_key;

  std::string charset_or_default() const { return charset.empty() ? "ISO-8859-1" : charset; }

  template <class Derived>
  static void describe(OptionSet<Derived>& set) {
    using enum DataPolicy;
    set.add("fileURL", &ReaderOptions::url)
        .required()
        .doc("Files to read, between semicolons. They may have wildcards, or be in a zip or gzip.");
    set.add("charset", &ReaderOptions::charset)
        .doc("Their encoding, by default ISO-8859-1. A byte order mark overrules it.");
    set.add("dataPolicy", &ReaderOptions::policy,
            {{"Strict", Strict}, {"Controlled", Controlled}, {"Lenient", Lenient}})
        .doc("Strict fails at a bad record. The others log it and go on.");
    set.add("skipRows", &ReaderOptions::skipped_records).doc("Records to skip at the start of all the files.");
    set.add("numRecords", &ReaderOptions::most_records).doc("Most records to give. 0 gives all.");
    set.add("skipSourceRows", &ReaderOptions::skipped_in_file).doc("Records to skip at the start of each file.");
    set.add("numSourceRecords", &ReaderOptions::most_in_file).doc("Most records to take from each file. 0 takes all.");
    set.add("maxErrorCount", &ReaderOptions::most_errors).doc("Controlled fails at one more bad record than this.");
    set.add("incrementalFile", &ReaderOptions::incremental_file)
        .doc("For text: keeps how far each file was read, so that the next run goes on there.");
    set.add("incrementalKey", &ReaderOptions::incremental_key).doc("The name of this reader's line in that file.");
  }
};

// The fields that are in the file, and not filled by the reader itself.
std::vector<const FieldMetadata*> fields_in_file(const Metadata& metadata);

// What is known of a record that a reader dropped.
struct BadRecord {
  Expr number, file;             // The first is from 1, in its file.
  Expr field, field_name;        // The first is from 0.
  Expr original, text, message;  // Of the record and of that field, as RecordSource::originals has them.
};
// The fields of an error port, of which it may leave out the last `optional`.
struct ErrorFields {
  std::vector<Expr> values;
  std::string_view description;
  size_t optional = 0;
};
// The records for an error port. Throws if its metadata does not fit.
Stream error_records(NodeContext& node, size_t port, const Stream& bad, const ErrorFields& errors);
// The one of `texts` for the field at the place `field` of the record. They are for fields_in_file.
Expr text_of_field(const Metadata& metadata, const Expr& field, std::span<const Expr> texts, Expr otherwise);
Expr from_one(const Expr& place);

// How a reader's files become records.
struct RecordSource {
  std::vector<Field> columns;  // What `read` gives.
  std::vector<Expr> values;    // From those, one for each of fields_in_file.
  ReadFile read;
  bool skips_headers = false;  // `read` itself follows ReaderOptions::skipped_in_file.
  // For an error port: the record as it stands in the file, then perhaps the text of each of fields_in_file.
  std::vector<Expr> originals;
  Expr sheet_name;                  // For the auto_filling of that name. May be unset.
  std::optional<InputFiles> files;  // In place of those that the options name.
  ReadFile read_rest;  // For a file that is read on from an earlier run, so without its header. May be unset.
  std::function<ErrorFields(const BadRecord&)> error_fields;  // Unset gives those of DATA_READER.
};

// Applies the options, and fills the fields that are not in the file. With RecordSource::originals it emits the bad
// records to port 1.
Stream read_records(NodeContext& node, const ReaderOptions& options, const Metadata& metadata, RecordSource source);

// The records of output port 0. `read` gives a text column for each of fields_in_file, and skips nothing. `sides` says
// how to trim each.
Stream read_records(NodeContext& node, const ReaderOptions& options,
                    const std::function<Trim(const FieldMetadata&)>& sides, ReadFile read);

// Lets the operator behind `records` drop the records that it fails, as a policy other than Strict does, and logs them.
// Returns them, with the columns of RejectFormat.
Stream drop_bad_records(NodeContext& node, const ReaderOptions& options, const Stream& records);

}  // namespace samovar::clover
