#include "base/strings.hpp"
#include "connect/database/catalogue.hpp"
#include "data/column_builder.hpp"
#include "kettle/database_step.hpp"
#include "operators/database/script.hpp"
#include "operators/generate.hpp"

// The steps that read a database's catalogue.
namespace samovar::kettle {
namespace {

std::string text_at(const Batch& row, ColumnIndex column) {
  return std::string(row.columns[column].view<Text>()[0].view());
}

struct TableExistsOptions : ConnectionOptions {
  std::string schema, result;
  InputField table_field;

  template <class T>
  static void describe(OptionSet<T>& set) {
    ConnectionOptions::describe(set);
    set.add("schema", &TableExistsOptions::schema).tag("schemaname").variables().doc("Schema of the table.");
    set.add("table_field", &TableExistsOptions::table_field).tag("tablenamefield").doc("Field with the table's name.");
    set.add("result", &TableExistsOptions::result)
        .tag("resultfieldname")
        .variables()
        .required()
        .doc("New field for the answer.");
  }
};

struct ColumnExistsOptions : TableExistsOptions {
  std::string table;
  bool has_table_field = false;
  InputField column_field;

  static void describe(OptionSet<ColumnExistsOptions>& set) {
    TableExistsOptions::describe(set);
    set.add("table", &ColumnExistsOptions::table).tag("tablename").variables().doc("Name of the table.");
    set.add("table_in_field", &ColumnExistsOptions::has_table_field)
        .tag("istablenameInfield")
        .doc("Takes that name from the field instead.");
    set.add("column_field", &ColumnExistsOptions::column_field)
        .tag("columnnamefield")
        .required()
        .doc("Field with the column's name.");
  }
};

void bind_table_exists(const TableExistsOptions& options, StepContext& step) {
  DatabaseStep database = database_step(step, options);
  const Fields fields = step.fields();
  database.values.append(as_text(fields, require(fields, options.table_field)));
  step.emit(job_for_each_row(step, database, "look for tables", false, {{options.result, Type::Boolean}},
                             [schema = options.schema](db::Connection& connection, const Batch& row) {
                               return Batch{1, {constant_column(table_exists(connection, {schema, text_at(row, 0)}))}};
                             }));
}

void bind_column_exists(const ColumnExistsOptions& options, StepContext& step) {
  DatabaseStep database = database_step(step, options);
  const Fields fields = step.fields();
  database.values.append(options.has_table_field ? as_text(fields, require(fields, options.table_field))
                                                 : Operand{{}, constant_text_of(options.table)});
  database.values.append(as_text(fields, require(fields, options.column_field)));
  step.emit(job_for_each_row(
      step, database, "look for columns", false, {{options.result, Type::Boolean}},
      [schema = options.schema](db::Connection& connection, const Batch& row) {
        return Batch{1,
                     {constant_column(!text_at(row, 0).empty() &&
                                      column_exists(connection, {schema, text_at(row, 0)}, text_at(row, 1)))}};
      }));
}

struct NamesOptions : ConnectionOptions {
  std::string schema, name, kind, is_system, sql;
  bool catalogues = false, schemas = false, tables = false, views = false, procedures = false, synonyms = false;
  bool adds_schema = false, has_schema_field = false;
  InputField schema_field;

  static void describe(OptionSet<NamesOptions>& set) {
    using T = NamesOptions;
    ConnectionOptions::describe(set);
    set.add("schema", &T::schema).tag("schemaname").variables().doc("Schema to list. Unset lists all.");
    set.add("schema_in_field", &T::has_schema_field).tag("dynamicSchema").doc("Lists the schema that each row names.");
    set.add("schema_field", &T::schema_field)
        .tag("schenameNameField")
        .tag("schemaNameField")
        .doc("The field for that.");
    set.add("catalogues", &T::catalogues).tag("includeCatalog").doc("Lists catalogues.");
    set.add("schemas", &T::schemas).tag("includeSchema").doc("Lists schemas.");
    set.add("tables", &T::tables).tag("includeTable").doc("Lists tables.");
    set.add("views", &T::views).tag("includeView").doc("Lists views.");
    set.add("procedures", &T::procedures).tag("includeProcedure").doc("Lists procedures and functions.");
    set.add("synonyms", &T::synonyms).tag("includeSynonym").doc("Lists synonyms.");
    set.add("add_schema", &T::adds_schema).tag("addSchemaInOutput").doc("Puts the schema before a name.");
    set.add("name_field", &T::name).tag("tablenamefieldname").variables().required().doc("New field for the name.");
    set.add("type_field", &T::kind).tag("objecttypefieldname").variables().doc("New field for the kind of object.");
    set.add("system_field", &T::is_system)
        .tag("issystemobjectfieldname")
        .variables()
        .doc("New field that tells whether it is the system's own.");
    set.add("sql_field", &T::sql)
        .tag("sqlcreationfieldname")
        .variables()
        .doc("New field for a table's CREATE statement.");
  }
};

Column creation_sql(db::Connection& connection, const db::TableName& table, const std::string& name) {
  const db::Settings& settings = connection.settings();
  db::TableDesign design;
  const db::TableName exact{table.schema.empty() ? "" : always_quoted(settings, table.schema),
                            always_quoted(settings, table.table)};
  for (const db::ColumnInfo& column : open_table(connection, exact).columns) design.columns.push_back(column.field);
  std::string sql = create_table_sql(settings, name, design, db::TypeChoice::Lossless);
  std::vector<std::string> key = primary_key_of(connection, table);
  for (std::string& column : key) column = quoted(settings, column);
  if (!key.empty()) sql.insert(sql.rfind(')'), ", PRIMARY KEY (" + join(key, ", ") + ")\n");
  return constant_text(sql + ";");
}

Batch list_objects(const NamesOptions& options, db::Connection& connection, const std::string& schema) {
  using enum db::ObjectKind;
  const db::Settings& settings = connection.settings();
  const auto row_for = [&](db::ObjectKind kind, const char* word, const db::TableName& object) {
    const bool is_qualified = options.adds_schema && kind != Procedure && !object.schema.empty();
    const std::string name = kind <= Schema || kind == Procedure ? object.table
                             : is_qualified                      ? quoted(settings, object)
                                                                 : quoted(settings, object.table);
    Batch row{1, {constant_text(name)}};
    if (!options.kind.empty()) row.columns.push_back(constant_text(word));
    const bool is_system = settings.product == db::Product::SqlServer &&
                           (object.table.starts_with("sys") || object.table == "dtproperties");
    if (!options.is_system.empty()) row.columns.push_back(constant_column(is_system));
    if (!options.sql.empty())
      row.columns.push_back(kind == Table && !object.table.empty() ? creation_sql(connection, object, name) : Column());
    return row;
  };
  std::vector<Batch> rows{row_for(Schema, "", {}).slice(0, 0)};
  for (const auto& [kind, word, is_wanted] : {std::tuple{Catalogue, "catalog", options.catalogues},
                                              {Schema, "schema", options.schemas},
                                              {Table, "table", options.tables},
                                              {View, "view", options.views},
                                              {Procedure, "procedure", options.procedures},
                                              {Synonym, "synonym", options.synonyms}}) {
    if (!is_wanted) continue;
    for (const db::TableName& object : kind == Schema && !schema.empty() ? std::vector{db::TableName{"", schema}}
                                                                         : list_objects(connection, kind, schema)) {
      rows.push_back(row_for(kind, word, object));
    }
  }
  return concatenate(rows);
}

void bind_names(const NamesOptions& options, StepContext& step) {
  if (!options.catalogues && !options.schemas && !options.tables && !options.views && !options.procedures &&
      !options.synonyms)
    throw invalid("it lists no kind of object");
  DatabaseStep database{link_to(step, options),
                        options.has_schema_field ? step.input() : fixed_rows(step, {}, {.rows = 1})};
  const Fields fields = step.fields(database.input);
  database.values.append(options.has_schema_field ? as_text(fields, require(fields, options.schema_field))
                                                  : Operand{{}, constant_text_of(options.schema)});
  const Format text{.length = 500};
  std::vector<Field> added{{options.name, Type::String, text},
                           {options.kind, Type::String, text},
                           {options.is_system, Type::Boolean},
                           {options.sql, Type::String, text}};
  std::erase_if(added, [](const Field& field) { return field.name.empty(); });
  step.emit(job_for_each_row(step, database, "list the objects of a database", false, added,
                             [options](db::Connection& connection, const Batch& row) {
                               return list_objects(options, connection, text_at(row, 0));
                             }));
}

const Step table = define_step("TableExists", bind_table_exists)
                       .stateless()
                       .rejects("TableExistsO01")
                       .doc("Tells whether the table that a field names exists.");
const Step column = define_step("ColumnExists", bind_column_exists)
                        .stateless()
                        .rejects("ColumnExists001")
                        .doc("Tells whether the column that a field names exists.");
const Step names = define_step("GetTableNames", bind_names).doc("Lists the tables and other objects of a database.");

}  // namespace
}  // namespace samovar::kettle
