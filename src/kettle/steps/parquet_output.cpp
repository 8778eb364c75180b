#include "data/masks/field_masks.hpp"
#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "expr/lift.hpp"
#include "formats/arrow/export.hpp"
#include "kettle/output_name.hpp"
#include "operators/write_tables.hpp"

namespace samovar::kettle {
namespace {

using arrow_module::Codec;
using arrow_module::FileFormat;

enum class Stored {
  Own,
  Bytes,
  Boolean,
  Double,
  Float,
  Int32,
  Decimal,
  SmallDecimal,
  Date,
  Int64,
  Int96,
  Text,
  Millis
};

struct Line {
  InputField field;
  std::string column;
  Stored type = Stored::Own;
  int precision = 0, scale = 0;
  bool is_nullable = true;
  std::optional<std::string> fallback;
  static void describe(OptionSet<Line>& set) {
    using enum Stored;
    set.add("field", &Line::field).tag("name").required().doc("Field to write.");
    set.add("column", &Line::column).tag("path").doc("The column's name. Unset is the field's.");
    // PDI saves the numbers, and its first version saved the types of fields.
    set.add("type", &Line::type, {{"Auto", Own},          {"UTF8", Text},
                                  {"Int32", Int32},       {"Int64", Int64},
                                  {"Float", Float},       {"Double", Double},
                                  {"Decimal", Decimal},   {"Boolean", Boolean},
                                  {"Date", Date},         {"TimestampMillis", Millis},
                                  {"Int96", Int96},       {"ByteArray", Bytes},
                                  {"1", Bytes},           {"2", Boolean},
                                  {"3", Double},          {"4", Float},
                                  {"5", Int32},           {"7", Decimal},
                                  {"8", SmallDecimal},    {"9", SmallDecimal},
                                  {"11", Date},           {"15", Int64},
                                  {"16", Int96},          {"21", Text},
                                  {"23", Millis},         {"String", Text},
                                  {"Integer", Int64},     {"Number", Double},
                                  {"BigNumber", Decimal}, {"Timestamp", Millis},
                                  {"Binary", Bytes},      {"Internet Address", Text}})
        .doc("The column's type. Auto follows the field's, and never rounds.");
    set.add("precision", &Line::precision).doc("The digits of a decimal. 0 is 20.");
    set.add("scale", &Line::scale).doc("The digits after the point, to which it is rounded.");
    set.add("nullable", &Line::is_nullable).doc("The column allows nulls.");
    set.add("default", &Line::fallback).doc("Replaces a null where none is allowed.");
  }
};

struct Options : OutputName {
  std::vector<Line> fields;
  std::vector<InputField> partition_keys;
  bool replaces = false;
  Codec codec = Codec::None;
  bool has_dictionaries = false;
  std::string version;
  int group_megabytes = 0, page_kilobytes = 0, dictionary_kilobytes = 0;

  template <class T>
  static void describe_table(OptionSet<T>& set, const Choices<Codec>& codecs) {
    set.add("filename", &T::file).required().doc("File to write, or the folder above the partitions.");
    set.add("extension", &T::extension).variables().doc("Added to the name, after a dot.");
    set.add("add_date", &T::adds_date).tag("dateInFilename").doc("Adds _yyyyMMdd to the name.");
    set.add("add_time", &T::adds_time).tag("timeInFilename").doc("Adds _HHmmss to the name.");
    set.add("date_time_format", &T::date_format).tag("dateTimeFormat").variables().doc("Mask of the time in the name.");
    set.add("overwrite", &T::replaces)
        .tag("overrideOutput")
        .doc("Replaces a file that exists, which otherwise is an error.");
    set.add("fields", &T::fields).tag("fields/field").doc("With none, all fields.");
    set.add("partition_by", &T::partition_keys)
        .tag("partition_by/field")
        .doc("Fields whose values name folders, as in Hive.");
    set.add("compression", &T::codec, codecs).variables().doc("How the columns are compressed.");
  }

  static void describe(OptionSet<Options>& set) {
    using enum Codec;
    describe_table(set, {{"NONE", None}, {"SNAPPY", Snappy}, {"GZIP", Gzip}, {"ZSTD", Zstd}, {"LZ4", Lz4}});
    set.add("dictionary", &Options::has_dictionaries).tag("enableDictionary").doc("Stores repeated values once.");
    set.add("version", &Options::version).tag("parquetVersion").variables().doc("PARQUET_2 writes the newer pages.");
    set.add("row_group_size", &Options::group_megabytes).tag("rowGroupSize").variables().doc("In MB. 0 is 32.");
    set.add("page_size", &Options::page_kilobytes).tag("dataPageSize").variables().doc("In KB. 0 is 1024.");
    set.add("dictionary_size", &Options::dictionary_kilobytes).tag("dictPageSize").variables().doc("In KB. 0 is 1024.");
  }
};

struct ArrowOptions : Options {
  static void describe(OptionSet<ArrowOptions>& set) {
    describe_table(set, {{"NONE", Codec::None}, {"ZSTD", Codec::Zstd}, {"LZ4", Codec::Lz4}});
  }
};

ArrowField column_of(const Line& line, Field field, const ValueSettings& settings) {
  constexpr int usual_precision = 20;
  static constexpr std::array formats = {
      "", "z", "b", "g", "f", "i", "d:", "d:", "tdD", "l", "tsu:UTC", "u", "tsm:UTC"};
  if (!line.column.empty()) field.name = line.column;
  std::string format = formats.at(static_cast<size_t>(line.type));
  if (format == "d:") {
    const int precision = line.precision > 0 ? line.precision : usual_precision, scale = std::max(line.scale, 0);
    if (precision > most_arrow_digits)
      throw unsupported("the column {} has over {} digits", shown(field.name), most_arrow_digits);
    if (scale > precision) throw invalid("the scale of the column {} is above its precision", shown(field.name));
    format += fmt::format("{},{}", precision, scale);
  }
  ArrowField column =
      format.empty() ? ArrowField::natural(field, zone_of({}, settings)) : ArrowField(field.name, format);
  column.is_nullable = line.is_nullable;
  if (is_temporal(field.type)) column.zone = zone_of(field.format, settings);
  column.rounds = !format.empty();
  return column;
}

Expr fallback_of(const Line& line, const Field& field, Type type, const ValueSettings& settings) {
  const Expr text = constant_text_of(*line.fallback);
  const auto number = line.type == Stored::Millis || is_numeric(type) ? Decimal::parse(*line.fallback) : std::nullopt;
  if (!number) return constant(evaluate_constant(for_field(field.name, convert(text, type, field.format, settings))));
  const Expr value = constant(constant_column(*number));
  if (is_numeric(type)) return convert(value, type, {}, settings);
  return convert(reinterpreted(convert(value, Type::Integer, {}, settings), Type::Date), type, {}, settings);
}

Expr value_of(const Line& line, const Operand& operand, const ArrowField& column, const ValueSettings& settings) {
  const Type own = operand.field.type, type = line.type == Stored::Text ? Type::String : type_for_export(own, column);
  Expr value = operand.value;
  if (own == Type::String && settings.empty_is_null) value = fn::null_if(fn::is_null(value, true), value);
  value = for_field(operand.field.name, convert(value, type, operand.field.format, settings));
  if (!line.is_nullable && line.fallback) value = fn::if_null(value, fallback_of(line, operand.field, type, settings));
  if (type != Type::Number || line.scale <= 0) return value;
  const auto round = [scale = line.scale](double number) {
    return std::isfinite(number) ? Decimal::exact(number).rescale(scale, Rounding::HalfUp).to_double() : number;
  };
  return lift("round", Purity::Partial, round, value);
}

arrow_module::FileOptions file_options(const Options& options, FileFormat format) {
  const auto has = [&](Stored type) { return std::ranges::count(options.fields, type, &Line::type) > 0; };
  if (has(Stored::Int96) && has(Stored::Millis))
    throw unsupported("one file cannot have both Int96 and TimestampMillis columns").at({.option = "fields"});
  arrow_module::FileOptions file{.format = format,
                                 .codec = options.codec,
                                 .has_dictionaries = options.has_dictionaries,
                                 .has_new_pages = options.version.find('2') != std::string::npos,
                                 .has_int96_times = has(Stored::Int96),
                                 .has_integer_decimals = has(Stored::SmallDecimal) && !has(Stored::Decimal)};
  if (options.group_megabytes > 0) file.group_bytes = int64_t{options.group_megabytes} << 20;
  if (options.page_kilobytes > 0) file.page_bytes = int64_t{options.page_kilobytes} << 10;
  if (options.dictionary_kilobytes > 0) file.dictionary_bytes = int64_t{options.dictionary_kilobytes} << 10;
  return file;
}

void bind_table(Options options, StepContext& step, FileFormat format) {
  options.uses_date_format = true;
  options.adds_result = false;
  if (!options.partition_keys.empty()) options.extension.clear();
  TableOutput output{output_files(options, step, {.create_folder = true}, {}), file_options(options, format),
                     options.replaces};
  if (step.input().has_no_rows && step.input().schema.size() == 0) return step.emit(step.input());
  const Fields fields = step.fields();
  std::vector<ColumnIndex> keys;
  for (const InputField& key : options.partition_keys)
    output.partition_keys.push_back(fields[keys.emplace_back(require(fields.schema(), key))]);
  std::set<std::string> names;
  for (size_t i = 0; i < (options.fields.empty() ? fields.size() : options.fields.size()); ++i) {
    const Line line = options.fields.empty() ? Line() : options.fields[i];
    const ColumnIndex index = options.fields.empty() ? i : require(fields.schema(), line.field);
    if (std::ranges::count(keys, index) > 0) continue;
    const ArrowField& column = output.columns.emplace_back(column_of(line, fields[index].field, step.settings()));
    if (!names.insert(column.name).second) throw invalid("it has two columns called {}", shown(column.name));
    output.values.push_back(value_of(line, fields[index], column, step.settings()));
  }
  step.emit(write_tables(step, step.input(), std::move(output)));
}

void bind_parquet(const Options& options, StepContext& step) { bind_table(options, step, FileFormat::Parquet); }
void bind_arrow(const ArrowOptions& options, StepContext& step) { bind_table(options, step, FileFormat::Ipc); }

const Step parquet = define_step("ParquetOutput", bind_parquet).doc("Writes a Parquet file or partition folders.");
const Step arrow = define_step("ArrowOutput", bind_arrow).doc("Writes an Arrow IPC file or partition folders.");

}  // namespace
}  // namespace samovar::kettle
