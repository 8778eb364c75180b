#include "clover/incremental_query.hpp"
#include "clover/reading.hpp"
#include "operators/hops.hpp"
#include "operators/project.hpp"

namespace samovar::clover {
namespace {

struct Options : SqlOptions {
  DataPolicy policy = DataPolicy::Strict;
  std::string incremental_key;
  FilePath incremental_file;

  static void describe(OptionSet<Options>& set) {
    using enum DataPolicy;
    SqlOptions::describe(set);
    set.add("dataPolicy", &Options::policy, {{"Strict", Strict}, {"Controlled", Controlled}, {"Lenient", Lenient}})
        .doc("Strict fails at a record that does not fit its metadata. The others log it and go on.");
    set.add("incrementalKey", &Options::incremental_key)
        .doc("Pairs of name=MAX(column)!first value, for each #name in the query.");
    set.add("incrementalFile", &Options::incremental_file).doc("File that keeps those keys from run to run.");
  }
};

Stream as_records(NodeContext& node, const Stream& rows, const Query& query, DataPolicy policy) {
  Fields fields = no_fields(node.fields(rows));
  append_record(fields, node.fields(rows), 0, query, *node.outputs().begin()->second, node.settings());
  const bool may_fail = !fields.checks().empty();
  Stream records = project(node, rows, fields);
  if (policy != DataPolicy::Strict && may_fail) drop_bad_records(node, {.policy = policy}, records);
  return records;
}

void read(NodeContext& node, const Link& link, const std::vector<std::string>& queries, DataPolicy policy) {
  if (queries.empty()) throw invalid("it has no SQL");
  std::vector<Stream> parts;
  for (const std::string& sql : queries) {
    const Query query = query_for(PlainSql(sql, link.settings().product), node.output());
    parts.push_back(as_records(node, query_rows(node, link, query), query, policy));
  }
  node.broadcast(concatenate(node, std::move(parts)));
}

void bind(const Options& options, NodeContext& node) {
  const Link link = link_to(node, options.connection);
  if (!options.incremental_key.empty()) {
    const IncrementalQuery incremental(node, options.incremental_key, options.incremental_file);
    const Query query = query_for(PlainSql(options.text(node), link.settings().product), node.output());
    const Stream records = as_records(node, incremental.rows(link, query), query, options.policy);
    incremental.keep_keys(records);
    return node.broadcast(records);
  }
  if (const std::optional<Operand> sql = options.field(node)) {
    DatabaseStep step{link, node.input().stream};
    step.values.append(*sql);
    const Query shape = query_for(PlainSql("", link.settings().product), node.output());
    return node.broadcast(
        as_records(node, query_from_rows(node, step, shape, QueryRuns::ForEachRow, false), shape, options.policy));
  }
  read(node, link, statements_of(options.text(node), ";", link.settings().product), options.policy);
}

// The readers that ran a vendor's program.
struct DumpOptions {
  std::string user, password, host, port, database, sql, file;

  static void describe(OptionSet<DumpOptions>& set) {
    set.add("username", &DumpOptions::user).doc("Name of the user.");
    set.add("password", &DumpOptions::password).doc("The user's password.");
    set.add("hostname", &DumpOptions::host).doc("For MySQL: the server.");
    set.add("port", &DumpOptions::port).doc("Its port.");
    set.add("database", &DumpOptions::database)
        .tag("database")
        .tag("tnsname")
        .required()
        .doc("The database, or for Oracle a TNS name or an ODBC data source.");
    set.add("sqlQuery", &DumpOptions::sql).required().doc("The query.");
    set.add("outputFile", &DumpOptions::file).doc("Not supported. Connect a writer instead.");
  }
};

template <db::Product Product>
void bind_dump(const DumpOptions& options, NodeContext& node) {
  if (!options.file.empty())
    throw unsupported("writing the rows to a file is not supported").at({.option = "outputFile"});
  read(node,
       link_with(
           node,
           loader_settings(
               node.graph(),
               {node.id(), Product, {}, options.host, options.port, options.database, options.user, options.password})),
       {options.sql}, DataPolicy::Strict);
}

const Component input =
    define_component("DB_INPUT_TABLE", bind).ports(1, ComponentType::any_number).doc("Reads the rows of a query.");
const Component mysql = define_component("MYSQL_DATA_READER", bind_dump<db::Product::MySql>)
                            .ports(0, 1)
                            .doc("Reads the rows of a query from MySQL.");
const Component oracle = define_component("ORACLE_DATA_READER", bind_dump<db::Product::Oracle>)
                             .ports(0, 1)
                             .doc("Reads the rows of a query from Oracle. Never run against Oracle.");

}  // namespace
}  // namespace samovar::clover
