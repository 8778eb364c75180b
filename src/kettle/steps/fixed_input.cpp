#include "formats/fixed_records.hpp"
#include "kettle/read_row.hpp"

namespace samovar::kettle {
namespace {

struct FixedField : ReadField {
  int width = 0;
  static void describe(OptionSet<FixedField>& set) {
    ReadField::describe(set);
    set.add("width", &FixedField::width).required().doc("Its bytes in each record.");
  }
};

struct Options {
  FilePath file;
  int line_width = 0;
  std::string encoding;
  bool header = false, line_feed = false, lazy = false, parallel = false, adds_result = false;
  std::vector<FixedField> fields;
  static void describe(OptionSet<Options>& set) {
    set.add("filename", &Options::file).required().doc("File to read.");
    set.add("line_width", &Options::line_width).variables().doc("Bytes in a line, if more than the fields take.");
    set.add("line_feed", &Options::line_feed).doc("A line end follows each record.");
    set.add("header", &Options::header).doc("The first record is a header.");
    set.add("lazy_conversion", &Options::lazy).doc("Converts a value only where a later step reads it.");
    set.add("parallel", &Options::parallel).doc("Copies of the step share the rows, instead of each reading all.");
    set.add("encoding", &Options::encoding).variables().doc("Encoding of the file.");
    set.add("add_to_result_filenames", &Options::adds_result).doc("Adds the file to the result files.");
    set.add("fields", &Options::fields).tag("fields/field").required().doc("The fields, in the record's order.");
  }
};

void bind(const Options& options, StepContext& step) {
  FileRows rows{one_file(step.path(options.file), options.file.text), {{"record", Type::Binary}}};
  if (options.adds_result) rows.files.on_read = step.result_file_adder();
  ReadRow row(step, std::move(rows));
  FixedRecords::Layout layout{0, options.line_feed, static_cast<size_t>(std::max(options.line_width, 0))};
  for (const FixedField& declared : options.fields) {
    if (declared.width < 0) throw invalid("the field {} has no width", shown(declared.name)).at({.option = "width"});
    Field field = declared.field();
    field.format.encoding = options.encoding;
    const Expr text = text_at(row.column(0), layout.width, declared.width, charset_or_default(step, options.encoding));
    row.add_read(field, declared.width == 0 ? null_of(Type::String) : text, options.lazy);
    layout.width += declared.width;
  }
  if (layout.width == 0) throw invalid("no field has a width").at({.option = "width"});
  const auto share = options.parallel ? FileRows::Share{step.copy().number, step.copy().count} : FileRows::Share();
  const auto read = [layout, share, header = options.header](const InputFile& file, RowSink& sink) {
    RunContext& run = sink.ports().run();
    const std::unique_ptr<ByteSource> source = run.files.open(file.path);
    FixedRecords records(*source, layout, run.origins.add_file(file.path), file.path);
    records.skip_byte_order_mark();
    if (header) records.skip_header();
    while (records.next(run.batch_rows, share.begin(*source)).rows > 0) sink.ports().throw_if_cancelled();
    for (Batch batch; (batch = records.next(sink.room(), share.end(*source))).rows > 0; sink.report_progress(*source))
      sink.emit(batch);
  };
  step.emit(row.finish(read).rows);
}

const Step registration =
    define_step("FixedInput", bind).stateless("parallel").doc("Reads a file whose fields have fixed widths in bytes.");

}  // namespace
}  // namespace samovar::kettle
