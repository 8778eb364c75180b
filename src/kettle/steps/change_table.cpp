#include "data/column_builder.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "kettle/database_step.hpp"
#include "operators/database/change_rows.hpp"

// The four steps that change the rows that a key matches.
namespace samovar::kettle {
namespace {

using Action = RowChanges::Action;

struct Value {
  std::string column;
  InputField field;
  bool is_updated = true;

  static void describe(OptionSet<Value>& set) {
    set.add("column", &Value::column).tag("name").required().doc("Column of the table.");
    set.add("field", &Value::field).tag("rename").tag("name").doc("Field with its value.");
    set.add("update", &Value::is_updated).doc("Otherwise the value is only inserted.");
  }
};

struct KeyedOptions : TableOptions {
  std::string commit;
  std::vector<KeyOption> keys;
  std::vector<Value> values;

  template <class T>
  static void describe(OptionSet<T>& set, bool has_values = true) {
    TableOptions::describe(set, "lookup/schema", "lookup/table");
    set.add("commit", &KeyedOptions::commit)
        .variables()
        .doc("After a failure, whole blocks of this many rows stay. 0 is as 1.");
    set.add("keys", &KeyedOptions::keys).tag("lookup/key").doc("The conditions that find a row's matches.");
    if (has_values) set.add("values", &KeyedOptions::values).tag("lookup/value").doc("The columns to write.");
  }
};

struct UpsertOptions : KeyedOptions {
  bool only_inserts = false;

  static void describe(OptionSet<UpsertOptions>& set) {
    KeyedOptions::describe(set);
    set.add("update_bypassed", &UpsertOptions::only_inserts).doc("Leaves the rows that exist as they are.");
  }
};

struct UpdateOptions : KeyedOptions {
  bool skips_lookup = false, ignores_misses = false;
  std::string flag;

  static void describe(OptionSet<UpdateOptions>& set) {
    KeyedOptions::describe(set);
    set.add("skip_lookup", &UpdateOptions::skips_lookup)
        .doc("Updates without looking whether a row exists or differs.");
    set.add("ignore_misses", &UpdateOptions::ignores_misses)
        .tag("error_ignored")
        .doc("A row without a match is no error.");
    set.add("flag_field", &UpdateOptions::flag)
        .tag("ignore_flag_field")
        .doc("New field that tells whether there was a match.");
  }
};

struct DeleteOptions : KeyedOptions {
  static void describe(OptionSet<DeleteOptions>& set) { KeyedOptions::describe(set, false); }
};

struct SynchronizeOptions : KeyedOptions {
  InputField operation, table_field;
  std::string inserts, updates, deletes;
  bool looks_up = false, has_table_field = false, uses_batches = false;

  static void describe(OptionSet<SynchronizeOptions>& set) {
    using T = SynchronizeOptions;
    KeyedOptions::describe(set);
    set.add("operation_field", &T::operation)
        .tag("operation_order_field")
        .required()
        .doc("Field that says what to do with the row.");
    set.add("insert_when", &T::inserts).tag("order_insert").variables().doc("Its value for an insert.");
    set.add("update_when", &T::updates).tag("order_update").variables().doc("Its value for an update.");
    set.add("delete_when", &T::deletes).tag("order_delete").variables().doc("Its value for a delete.");
    set.add("perform_lookup", &T::looks_up)
        .doc("A row that is not inserted must have a match, and updates only one that differs.");
    set.add("tablename_in_field", &T::has_table_field).doc("A field names each row's table.");
    set.add("tablename_field", &T::table_field).doc("That field.");
    set.add("use_batch", &T::uses_batches)
        .doc("Rows always go in batches. As in Kettle, without this an error row also goes on.");
  }
};

// `action` also stands for what the rows may do: None for anything.
RowChanges changes_of(const KeyedOptions& options, const Fields& fields, WritingStep& writer, Action action) {
  if (options.keys.empty()) throw invalid("it has no key").at({.option = "keys"});
  if (options.values.empty() && action != Action::Delete && action != Action::None)
    throw invalid("it lists no column to write").at({.option = "values"});
  RowChanges changes{.action = action, .keys = key_conditions(options.keys, fields, writer.values)};
  for (const Value& value : action == Action::Delete ? std::vector<Value>() : options.values) {
    const db::Assignment assignment{value.column, writer.values.add(require(fields, value.field))};
    if (action != Action::Update) changes.inserted.push_back(assignment);
    if (action == Action::Update || value.is_updated) changes.updated.push_back(assignment);
  }
  return changes;
}

void bind_upsert(const UpsertOptions& options, StepContext& step) {
  WritingStep writer = writing_step(step, options, options.table_name(), options.commit);
  RowChanges changes = changes_of(options, step.fields(), writer, Action::UpdateOrInsert);
  if (options.only_inserts) changes.updated.clear();
  step.emit(change_rows(step, writer, std::move(changes)));
}

void bind_update(const UpdateOptions& options, StepContext& step) {
  WritingStep writer = writing_step(step, options, options.table_name(), options.commit);
  RowChanges changes = changes_of(options, step.fields(), writer, Action::Update);
  changes.looks_up = !options.skips_lookup;
  changes.fails_on_miss = !options.ignores_misses;
  if (!options.flag.empty()) changes.found_field = {options.flag, Type::Boolean};
  step.emit(change_rows(step, writer, std::move(changes)));
}

void bind_delete(const DeleteOptions& options, StepContext& step) {
  WritingStep writer = writing_step(step, options, options.table_name(), options.commit);
  RowChanges changes = changes_of(options, step.fields(), writer, Action::Delete);
  changes.looks_up = false;
  step.emit(change_rows(step, writer, std::move(changes)));
}

void bind_synchronize(const SynchronizeOptions& options, StepContext& step) {
  WritingStep writer = writing_step(
      step, options, options.has_table_field ? db::TableName{options.schema} : options.table_name(), options.commit);
  const bool is_batched =
      options.uses_batches && writer.commit_rows > 1 && writer.link.settings().product == db::Product::PostgreSql;
  writer.passes_failed_rows = !is_batched;
  if (is_batched) writer.refusal_code = "SUYNC002";
  const Fields fields = step.fields();
  RowChanges changes = changes_of(options, fields, writer, Action::None);
  changes.looks_up = options.looks_up;
  changes.compares_as_fields = true;
  const Operand word = as_text(fields, require(fields, options.operation));
  const Expr known = for_field(word.field.name, fn::not_null(word.value, "a null says nothing to do"));
  ColumnBuilder<int64_t> actions(4);
  for (size_t i = 0; const Action action : {Action::Insert, Action::Update, Action::Delete, Action::None})
    actions.set(i++, static_cast<int64_t>(action));
  // A word that is not set matches no row.
  const auto or_none = [](const std::string& text) { return text.empty() ? std::string(1, '\0') : text; };
  const Expr place =
      fn::position_in(known, {or_none(options.inserts), or_none(options.updates), or_none(options.deletes)});
  changes.action_value = writer.values.add({{"", Type::Integer}, fn::value_at(place, actions.finish())});
  if (options.has_table_field)
    changes.table_value = writer.values.add(as_text(fields, require(fields, options.table_field)));
  step.emit(change_rows(step, writer, std::move(changes)));
}

const Step upsert = define_step("InsertUpdate", bind_upsert)
                        .stateless()
                        .rejects("ISU001")
                        .doc("Updates the rows that a key matches, or else inserts one.");
const Step update =
    define_step("Update", bind_update).stateless().rejects("UPD001").doc("Updates the rows that a key matches.");
const Step removal =
    define_step("Delete", bind_delete).stateless().rejects("DEL001").doc("Deletes the rows that a key matches.");
const Step synchronize = define_step("SynchronizeAfterMerge", bind_synchronize)
                             .stateless()
                             .rejects("SUYNC001")
                             .doc("Inserts, updates or deletes, as a field says.");

}  // namespace
}  // namespace samovar::kettle
