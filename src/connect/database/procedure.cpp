#include "connect/database/procedure.hpp"

#include "base/strings.hpp"
#include "connect/database/decoder.hpp"
#include "connect/database/queries.hpp"
#include "data/column_builder.hpp"

namespace samovar::db {
namespace {

std::string_view sql_server_type(Type type) {
  if (is_temporal(type)) return "datetime2";
  if (is_numeric(type)) return type == Type::Integer ? "bigint" : type == Type::Number ? "float" : "decimal(38, 12)";
  return type == Type::Boolean ? "bit" : type == Type::Binary ? "varbinary(max)" : "nvarchar(max)";
}

}  // namespace

Procedure::Procedure(const Settings& settings, std::string name, std::optional<Field> result,
                     std::vector<Argument> arguments)
    : name_(std::move(name)), result_(std::move(result)), arguments_(std::move(arguments)) {
  if (result_) returned_.push_back(*result_);
  for (const Argument& argument : arguments_) {
    if (argument.is_given) given_.push_back(argument.field);
    if (argument.is_returned) returned_.push_back(argument.field);
  }
  using enum Product;
  const Product product = settings.product;
  if (product == PostgreSql || product == Redshift) return;
  if (settings.transport == Transport::Jdbc && product != MySql) {
    parts_ = {for_jdbc()};
  } else if (product == SqlServer || (product == MySql && !result_)) {
    parts_ = with_variables(product);
  } else if (returned_.size() > (result_ ? 1 : 0)) {
    throw unsupported(
        "connection \"{}\": OUT arguments are not supported for its database in this way. Use its JDBC driver",
        settings.name);
  } else if (result_) {
    parts_ = {with_given(product == Oracle ? "SELECT {}({}) FROM dual"
                         : product == Db2  ? "VALUES {}({})"
                                           : "SELECT {}({})",
                         "")};
  } else {
    parts_ = {with_given("{{call {}({})}}", "")};
  }
}

// The pattern takes the name and the arguments. Those that are not given are left out, unless there is a text for them.
Procedure::Part Procedure::with_given(std::string_view pattern, std::string_view for_others) const {
  Part part;
  std::vector<std::string> marks;
  for (const Argument& argument : arguments_) {
    if (argument.is_given) part.values.push_back(part.values.size());
    if (argument.is_given || !for_others.empty()) marks.emplace_back(argument.is_given ? "?" : for_others);
  }
  part.sql = fmt::format(fmt::runtime(pattern), name_, join(marks, ", "));
  return part;
}

Procedure::Part Procedure::for_jdbc() const {
  Part part = with_given(result_ ? "{{? = call {}({})}}" : "{{call {}({})}}", "?");
  if (result_) part.arguments.push_back({false, result_->type});
  for (const auto& [field, is_given, is_returned] : arguments_)
    part.arguments.push_back({is_given, is_returned ? std::optional(field.type) : std::nullopt});
  return part;
}

std::vector<Procedure::Part> Procedure::for_postgresql(Connection& connection) const {
  const std::string sql =
      "SELECT count(*) FROM pg_proc p WHERE lower(proname) = lower(?) AND row_to_json(p) ->> 'prokind' = 'p'";
  const Rows name = Rows().with(constant_text(replace_all(split(name_, ".").back(), "\"", "")));
  const bool is_procedure =
      !result_ && (connection.settings().product == Product::Redshift || query_integer(connection, sql, name) > 0);
  return {is_procedure ? with_given("CALL {}({})", "NULL") : with_given("SELECT * FROM {}({}) AS result", "")};
}

// What is returned goes through the session's variables.
std::vector<Procedure::Part> Procedure::with_variables(Product product) const {
  const bool is_mysql = product == Product::MySql;
  std::vector<Part> parts;
  Part call;
  std::vector<std::string> marks, variables;
  const auto declare = [&](Type type, std::optional<ColumnIndex> value) {
    const std::string& variable = variables.emplace_back(fmt::format("@samovar_{}", variables.size()));
    parts.push_back({is_mysql ? "SET " + variable : fmt::format("DECLARE {} {}", variable, sql_server_type(type))});
    parts.back().sql += value ? " = ?" : " = NULL";
    if (value) parts.back().values = {*value};
    return variable;
  };
  const std::string target = result_ ? declare(result_->type, {}) + " = " + name_ : name_;
  ColumnIndex next = 0;
  for (const Argument& argument : arguments_) {
    const std::optional<ColumnIndex> value = argument.is_given ? std::optional(next++) : std::nullopt;
    if (!argument.is_returned) call.values.push_back(*value);
    marks.push_back(argument.is_returned ? declare(argument.field.type, value) + (is_mysql ? "" : " OUTPUT") : "?");
  }
  call.sql = fmt::format(fmt::runtime(is_mysql ? "CALL {}({})" : "EXEC {} {}"), target, join(marks, ", "));
  parts.push_back(call);
  if (!variables.empty()) parts.push_back({"SELECT " + join(variables, ", ")});
  if (is_mysql) return parts;
  // SQL Server's variables last for one batch of statements.
  Part whole;
  for (const Part& part : parts) {
    whole.sql += part.sql + "; ";
    whole.values.insert(whole.values.end(), part.values.begin(), part.values.end());
  }
  return {whole};
}

std::vector<Column> Procedure::call(Connection& connection, const Batch& given) {
  if (parts_.empty()) parts_ = for_postgresql(connection);
  Results results;
  for (const Part& part : parts_) {
    Statement statement{.sql = part.sql, .is_reused = true, .is_guarded = true, .arguments = part.arguments};
    Batch values{1};
    for (const ColumnIndex value : part.values) {
      statement.parameters.emplace_back(given_[value], connection.settings());
      values.columns.push_back(given.columns[value]);
    }
    results = {};
    connection.run(statement, values, results);
  }
  if (returned_.empty()) return {};
  const size_t width = results.columns.size(), rows = results.cells.owners.size();
  if (rows == 0 || width < returned_.size()) {
    throw invalid("connection \"{}\": {} gave {} of the {} values that are expected", connection.settings().name, name_,
                  rows == 0 ? 0 : width, returned_.size());
  }
  // A function that gives a set answers with its first row. Elsewhere, a procedure's own results come before the
  // answer.
  const size_t row = connection.settings().product == Product::SqlServer ? rows - 1 : 0;
  Cells& cells = results.cells;
  cells.spans.erase(cells.spans.begin(), cells.spans.begin() + (row * width));
  cells.owners.resize(1);
  return Decoder(results.columns, Schema(returned_), connection.settings()).decode(cells).columns;
}

}  // namespace samovar::db
