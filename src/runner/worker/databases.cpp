#include "clover/database.hpp"
#include "connect/database/catalogue.hpp"
#include "data/value_text.hpp"
#include "kettle/connections.hpp"
#include "runner/table_sql.hpp"
#include "runner/worker/task.hpp"

namespace samovar::worker {
namespace {

// Whatever problems the document's steps have.
Json with_connection(const Task& task, const std::function<Json(db::Connection&)>& work) {
  const Request request = task.request();
  BoundDocument document(task.session, request, task.stop);
  if (!document.is_loaded()) throw Error(document.problems().front());
  if (const kettle::DocumentRun* run = document.kettle_run())
    return work(*kettle::connect(*run, task.text("connection")));
  RunContext& run = document.plan().run;
  const clover::Graph graph(document.source(), request.parameters, task.session.variables(), run.files);
  return work(*db::Connection::open(clover::connection_settings(graph, task.text("connection"))));
}

}  // namespace

Json tables(const Task& task) {
  return with_connection(task, [](db::Connection& connection) {
    Json list = Json::array();
    for (const db::ObjectKind kind : {db::ObjectKind::Table, db::ObjectKind::View}) {
      for (const db::TableName& name : list_objects(connection, kind, "")) {
        list.push_back(
            {{"schema", name.schema}, {"table", name.table}, {"quoted", quoted(connection.settings(), name)}});
      }
    }
    return list;
  });
}

Json browse(const Task& task) {
  return with_connection(task, [&](db::Connection& connection) {
    constexpr uint64_t most_rows = 100;
    const db::TableName name{task.text("schema"), task.text("table")};
    const db::Rows rows = query(connection, "SELECT * FROM " + quoted(connection.settings(), name), {}, most_rows);
    Json json = {{"fields", Json::array()},
                 {"rows", Json::array()},
                 {"has_more", rows.batch.rows == most_rows},
                 {"errors", Json::array()}};
    for (const Field& field : rows.schema) json["fields"].push_back(field_json(field));
    for (size_t row = 0; row < rows.batch.rows; ++row) {
      Json& cells = json["rows"].emplace_back();
      for (const Column& column : rows.batch.columns)
        cells.push_back(column.is_null(row) ? Json() : Json(plain_text(column, row)));
    }
    return json;
  });
}

Json script(const Task& task) {
  return with_connection(task, [&](db::Connection& connection) {
    run_script(connection, task.text("sql"), false);
    return Json::object();
  });
}

Json sql(const Task& task) {
  const TableSql needed = table_sql(task.session, task.request());
  Json json = {{"scripts", Json::array()}, {"errors", problems_json(needed.errors)}};
  for (const auto& [step, connection, text] : needed.scripts)
    json["scripts"].push_back({{"step", step}, {"connection", connection}, {"sql", text}});
  return json;
}

}  // namespace samovar::worker
