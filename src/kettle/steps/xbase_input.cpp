#include "formats/dbase.hpp"
#include "formats/fixed_records.hpp"
#include "kettle/read_row.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  FilePath file;
  AcceptedNames accepted;
  int64_t limit = 0;
  bool numbers_rows = false, includes_name = false;
  std::string row_number, name_field, charset;
  static void describe(OptionSet<Options>& set) {
    set.add("file_dbf", &Options::file)
        .doc("Table to read. With accepted names, a table with the same fields as theirs.");
    set.add("accepted", &Options::accepted).tag(".").doc("File names from an earlier step.");
    set.add("limit", &Options::limit).doc("Most rows to read. 0 reads all.");
    set.add("add_rownr", &Options::numbers_rows).doc("Adds the row's number.");
    set.add("field_rownr", &Options::row_number).doc("New field for that number.");
    set.add("include", &Options::includes_name).doc("Adds the file's URI.");
    set.add("include_field", &Options::name_field).doc("New field for that URI.");
    set.add("charset_name", &Options::charset).variables().doc("Encoding of its text.");
  }
};

void read_table(const dbase::Header& model, const InputFile& file, RowSink& sink) {
  RunContext& run = sink.ports().run();
  const std::unique_ptr<ByteSource> source = run.files.open(file.path);
  const dbase::Header header = dbase::read_header(*source, file.path, model.charset);
  if (header.columns != model.columns)
    throw invalid("\"{}\" has other fields than the table in \"file_dbf\"", file.path);
  FixedRecords records(*source, {header.record_size}, run.origins.add_file(file.path), file.path);
  // Some programs leave the count in the header behind, so the mark at the end decides.
  for (uint64_t seen = 0; sink.room() > 0; sink.report_progress(*source)) {
    const Batch batch = records.next(run.batch_rows);
    const ColumnView<Text> bytes = batch.columns[0].view<Text>();
    Selection kept;
    RowIndex row = 0;
    for (; row < batch.rows && *bytes[row].data() != '\x1A'; ++row) {
      if (*bytes[row].data() != '*') kept.push_back(row);
    }
    sink.emit(batch.select(kept));
    seen += row;
    if (row > 0 && row == batch.rows) continue;
    if (seen < header.records)
      throw invalid("\"{}\" is cut short: it has {} of its {} records", file.path, seen, header.records);
    return;
  }
}

void bind(const Options& options, StepContext& step) {
  if (options.file.empty()) {
    if (options.accepted.is_on)
      throw unsupported("accepted file names need a table with the same fields in \"file_dbf\"");
    throw invalid("it needs a value").at({.option = "file_dbf"});
  }
  const std::string path = step.path(options.file);
  const dbase::Header header = dbase::read_header(*step.run().files.open(path), path, options.charset);
  FileRows rows{options.accepted.is_on ? accepted_files(step, options.accepted) : one_file(path, options.file.text),
                {{"record", Type::Binary}},
                {},
                limit_or_all(options.limit)};
  rows.files.on_read = step.result_file_adder();
  ReadRow row(step, std::move(rows));
  for (const dbase::Column& column : header.columns) {
    auto [field, value] = dbase::value_of(column, row.column(0), header.charset, step.settings());
    row.add(std::move(field), std::move(value));
  }
  if (options.numbers_rows && !options.row_number.empty()) row.add_row_number(options.row_number, false);
  if (options.includes_name) row.add({file_field(step, options.name_field, FileProperty::Uri, 100)});
  step.emit(row.finish([header](const InputFile& file, RowSink& sink) { read_table(header, file, sink); }).rows);
}

const Step registration =
    define_step("XBaseInput", bind).doc("Reads the records of dBase tables that are not deleted.");

}  // namespace
}  // namespace samovar::kettle
