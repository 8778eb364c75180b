#include "data/column_builder.hpp"
#include "expr/convert.hpp"
#include "expr/lift.hpp"
#include "formats/text_decoder.hpp"
#include "kettle/read_row.hpp"

namespace samovar::kettle {
namespace {

enum class Element { Content, Size };

struct LoadedField : ReadField {
  Element element = Element::Content;
  static void describe(OptionSet<LoadedField>& set) {
    ReadField::describe(set);
    set.add("element_type", &LoadedField::element, {{"content", Element::Content}, {"size", Element::Size}})
        .lenient()
        .doc("What it holds.");
  }
};

struct Options {
  FileList list;
  InputField file_field;
  FileFieldNames file_fields;
  AddedFields added;
  std::string encoding;
  bool is_dynamic = false, adds_result = false, skips_empty = false, skips_missing = false;
  std::vector<LoadedField> fields;
  static void describe(OptionSet<Options>& set) {
    set.add("file", &Options::list).doc("Files to load.");
    set.add("IsInFields", &Options::is_dynamic).doc("Loads the file that each input row names.");
    set.add("DynamicFilenameField", &Options::file_field).doc("Field with that name.");
    set.add("encoding", &Options::encoding).variables().doc("Encoding of the files. A byte order mark overrules it.");
    set.add("IsIgnoreEmptyFile", &Options::skips_empty).doc("Gives no row for an empty file.");
    set.add("IsIgnoreMissingPath", &Options::skips_missing).doc("Gives no row for a missing file.");
    set.add("addresultfile", &Options::adds_result).doc("Adds each file to the result files.");
    set.add("added", &Options::added).tag(".").doc("The file's name, the row's number and the limit.");
    set.add("file_fields", &Options::file_fields).tag(".").doc("More fields about the file.");
    set.add("fields", &Options::fields).tag("fields/field").doc("The fields.");
  }
};

enum Loaded : uint8_t { Bytes, Characters, Size };

void load(const InputFile& file, const std::string& charset, RowSink& sink) {
  constexpr size_t largest = size_t{1} << 30;
  RunContext& run = sink.ports().run();
  Batch row{1,
            {Column(Type::Binary), Column(Type::String), constant_column(file.facts.size)},
            constant_column(make_origin(run.origins.add_file(file.path), 1))};
  const std::unique_ptr<ByteSource> source = run.files.open(file.path);
  if (sink.wanted()[Bytes] || sink.wanted()[Characters]) {
    const std::string bytes = read_whole(*source, file.path, largest);
    if (sink.wanted()[Bytes]) row.columns[Bytes] = constant_text(bytes, Type::Binary);
    if (sink.wanted()[Characters]) row.columns[Characters] = constant_text(decode_text(bytes, file.path, charset));
  }
  sink.emit(row);
}

void bind(const Options& options, StepContext& step) {
  ListRules rules;
  if (options.skips_missing) rules.on_missing = [](Ports& /*ports*/, const std::string& /*path*/) {};
  FileRows rows{options.is_dynamic ? files_in_field(step, step.input(), options.file_field, Pace::AsNamesArrive)
                                   : listed_files(step, options.list, rules),
                {{"bytes", Type::Binary}, {"text"}, {"size", Type::Integer}},
                {},
                limit_or_all(options.added.limit)};
  if (options.adds_result) rows.files.on_read = step.result_file_adder();
  ReadRow row(step, std::move(rows));
  row.add_passed_fields();
  const std::string charset = charset_or_default(step, options.encoding);
  const Expr size =
      lift("to_string", Purity::Total, [](int64_t bytes) { return std::to_string(bytes); }, row.column(Size));
  for (const LoadedField& declared : options.fields) {
    Field field = declared.field();
    field.name = step.expand(field.name);
    if (declared.element == Element::Size && declared.type == no_type) field.type = Type::Integer;
    if (declared.element == Element::Size) {
      row.add_read(field, size);
    } else if (field.type != Type::Binary) {
      row.add_read(field, row.column(Characters));
    } else if (declared.trim == Trim::None) {
      row.add(field, row.column(Bytes));
    } else {
      row.add(field, convert(trim(row.column(Characters), declared.trim), Type::Binary, {.encoding = charset},
                             step.settings()));
    }
  }
  row.add(options.added, 250, false);
  FileFieldNames names = options.file_fields;
  names.size.clear();  // Not among this step's options in Kettle.
  row.add(file_fields(step, names));
  const auto read = [charset, empty = options.skips_empty, missing = options.skips_missing](const InputFile& file,
                                                                                            RowSink& sink) {
    const bool is_skipped = file.facts.exists ? empty && file.facts.size == 0 : missing;
    if (!is_skipped) load(file, charset, sink);
  };
  step.emit(row.finish(read).rows);
}

const Step registration = define_step("LoadFileInput", bind).doc("Gives a row with the whole content of each file.");

}  // namespace
}  // namespace samovar::kettle
