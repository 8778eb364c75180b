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
  std::string incremental_file;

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
    set.add("incrementalFile", &ReaderOptions::incremental_file).doc("Not supported.");
  }
};

// The fields that are in the file, and not filled by the reader itself.
std::vector<const FieldMetadata*> fields_in_file(const Metadata& metadata);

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
