#include "base/strings.hpp"
#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "kettle/database_step.hpp"
#include "kettle/new_field.hpp"
#include "operators/database/insert.hpp"

namespace samovar::kettle {
namespace {

struct Mapping {
  std::string column;
  InputField field;

  static void describe(OptionSet<Mapping>& set) {
    set.add("column", &Mapping::column).tag("column_name").doc("Column of the table.");
    set.add("field", &Mapping::field).tag("stream_name").doc("Field that fills it.");
  }
};

struct Options : TableOptions {
  std::string commit, key_field, table_field, partition_field;
  bool truncates = false, ignores_errors = false, uses_batches = false, lists_fields = false, returns_keys = false;
  bool is_partitioned = false, is_daily = false, is_monthly = false, has_table_field = false,
       stores_table_field = false;
  std::vector<Mapping> mappings;

  static void describe(OptionSet<Options>& set) {
    TableOptions::describe(set);
    set.add("commit", &Options::commit)
        .variables()
        .doc("After a failure, whole blocks of this many rows stay. 0 commits once, at the end.");
    set.add("truncate", &Options::truncates).doc("Replaces the table's rows. The old ones stay if the run fails.");
    set.add("ignore_errors", &Options::ignores_errors)
        .doc("Passes on rows that the database refuses, without storing them.");
    set.add("use_batch", &Options::uses_batches)
        .doc("Rows always go in batches. As in Kettle, this turns ignore_errors off.");
    set.add("specify_fields", &Options::lists_fields).doc("Writes only the listed fields.");
    set.add("fields", &Options::mappings).tag("fields/field").doc("The fields to write, and their columns.");
    set.add("partitioning_enabled", &Options::is_partitioned)
        .doc("Writes each row to a table with its date in the name.");
    set.add("partitioning_field", &Options::partition_field).variables().doc("The date field for that.");
    set.add("partitioning_daily", &Options::is_daily).doc("The name ends in _yyyyMMdd.");
    set.add("partitioning_monthly", &Options::is_monthly).doc("The name ends in _yyyyMM.");
    set.add("tablename_in_field", &Options::has_table_field).doc("A field names each row's table.");
    set.add("tablename_field", &Options::table_field).variables().doc("That field.");
    set.add("tablename_in_table", &Options::stores_table_field).doc("Also stores that field.");
    set.add("return_keys", &Options::returns_keys).doc("Adds the key that the database generated.");
    set.add("return_field", &Options::key_field).variables().doc("New field for the key.");
  }

  // Kettle passes over a partitioning that is not filled in.
  bool partitions() const { return is_partitioned && !partition_field.empty() && (is_daily || is_monthly); }
};

std::optional<Operand> table_of_row(const Options& options, const Fields& fields, const ValueSettings& settings) {
  if (options.has_table_field)
    return as_text(fields, require(fields, {options.table_field, {.option = "tablename_field"}}));
  if (!options.partitions()) return std::nullopt;
  const Operand date = require(fields, {options.partition_field, {.option = "partitioning_field"}});
  if (!is_temporal(date.field.type))
    throw invalid("the field \"{}\" is no date", date.field.name).at({.option = "partitioning_field"});
  const Expr known = for_field(date.field.name, fn::not_null(fields.as(Type::Date, date), "a null names no table"));
  const std::string stem = replace_all(options.table_name().table, "'", "''");
  const Format format{.mask = "'" + stem + (options.is_daily ? "_'yyyyMMdd" : "_'yyyyMM")};
  return Operand{{}, convert(known, Type::String, format, settings)};
}

void bind(const Options& options, StepContext& step) {
  const bool rows_name_tables = options.has_table_field || options.partitions();
  WritingStep writer = writing_step(
      step, options, rows_name_tables ? db::TableName{options.schema} : options.table_name(), options.commit, 0);
  // Where Kettle really sends batches, an error is never ignored, and has a code of its own.
  const db::Product product = writer.link.settings().product;
  const bool is_batched =
      options.uses_batches && writer.commit_rows > 0 && !options.returns_keys &&
      !writer.link.database().is_transactional() &&
      !(step.has_error_hop() && (product == db::Product::PostgreSql || product == db::Product::Redshift));
  if (is_batched) writer.refusal_code = "TOP0002";
  Insertion insertion{.refills = options.truncates && !rows_name_tables,
                      .ignores_errors = options.ignores_errors && !is_batched};
  if (options.returns_keys && !options.key_field.empty())
    insertion.key_field = new_field(options.key_field, Type::Integer, step.settings());

  const Fields fields = step.fields();
  if (options.lists_fields && !writer.input.has_no_rows) {
    for (const auto& [column, field] : options.mappings)
      insertion.assignments.push_back({column, writer.values.add(require(fields, field))});
  }
  const std::optional<size_t> left_out =
      options.has_table_field && !options.stores_table_field ? fields.schema().find(options.table_field) : std::nullopt;
  for (ColumnIndex i = 0; i < fields.size() && !options.lists_fields; ++i) {
    if (i != left_out) insertion.assignments.push_back({fields.schema()[i].name, writer.values.add(fields[i])});
  }
  if (const auto table = table_of_row(options, fields, step.settings()))
    insertion.table_value = writer.values.add(*table);
  step.emit(insert_rows(step, writer, std::move(insertion)));
}

const Step registration =
    define_step("TableOutput", bind).stateless().rejects("TOP001").doc("Inserts rows into a table.");

}  // namespace
}  // namespace samovar::kettle
