#pragma once

#include "clover/component.hpp"
#include "operators/read_delimited.hpp"

// What Clover's readers have in common.
namespace samovar::clover {

enum class DataPolicy { Strict, Controlled, Lenient };

struct ReaderOptions {
  FilePath url;
  std::string charset = "ISO-8859-1";
  DataPolicy policy = DataPolicy::Strict;
  int64_t skipped_records = 0, most_records = 0;
  std::string incremental_file;

  template <class Derived>
  static void describe(OptionSet<Derived>& set) {
    using enum DataPolicy;
    set.add("fileURL", &ReaderOptions::url)
        .required()
        .doc("Files to read, between semicolons. They may have wildcards, or be in a zip or gzip.");
    set.add("charset", &ReaderOptions::charset).doc("Their encoding. A byte order mark overrules it.");
    set.add("dataPolicy", &ReaderOptions::policy,
            {{"Strict", Strict}, {"Controlled", Controlled}, {"Lenient", Lenient}})
        .doc("Strict fails at a bad record. The others log it and go on.");
    set.add("skipRows", &ReaderOptions::skipped_records).doc("Records to skip at the start of all the files.");
    set.add("numRecords", &ReaderOptions::most_records).doc("Most records to give. 0 gives all.");
    set.add("incrementalFile", &ReaderOptions::incremental_file).doc("Not supported.");
  }
};

// The fields that are in the file, and not filled by the reader itself.
std::vector<const FieldMetadata*> fields_in_file(const Metadata& metadata);

// How delimited metadata is spelled, with no quotes and no header. A delimiter that is a line end takes any line end.
DelimitedText delimited_text(const Metadata& metadata, const ReaderOptions& options);

// The records of output port 0. `read` gives a text column for each of fields_in_file, and skips
// ReaderOptions::skipped_records. `sides` says how to trim each.
Stream read_records(NodeContext& node, const ReaderOptions& options,
                    const std::function<Trim(const FieldMetadata&)>& sides, ReadFile read);

}  // namespace samovar::clover
