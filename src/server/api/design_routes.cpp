#include "base/strings.hpp"
#include "document/xml_editor.hpp"
#include "server/api/routes.hpp"
#include "server/document_json.hpp"

namespace samovar::server {
namespace {

// Passes the call on to a worker, with the unsaved document if it has one.
Json ask_about_draft(Call& call, const char* action) {
  Services& services = call.services;
  Json request = std::move(call.input);
  call.input = {{"path", request["path"]}};
  request["action"] = action;
  request["document"] = services.workspace.relative(services.workspace.resolve_document(request["path"]));
  if (request.contains("root")) request["source"] = new_source(element_from_json(request["root"], services.secrets));
  request.erase("root");
  if (request.contains("parameters")) {
    for (Json& value : request["parameters"])
      value = services.secrets.unseal(value.is_string() ? value.get<std::string>() : json_text(value));
  }
  return services.workers.ask(std::move(request));
}

Response types(Call& call) {
  static const std::string text = json_text(call.services.workers.ask({{"action", "types"}}));
  return {200, "application/json", text};
}

Response guess_fields(Call& call) {
  Json request = call.input;
  request["action"] = "fields";
  if (!request.contains("path")) {
    request["file"] = call.services.workspace.resolve_data(call.text("file"));
    return json_reply(call.services.workers.ask(request));
  }
  // The file is spelt as in that document, so the worker has to say which it is.
  call.input = request;
  request["file"] = call.services.workspace.resolve_data(ask_about_draft(call, "locate"));
  return json_reply(call.services.workers.ask(request));
}

std::string csv_line(const Json& cells, const Json& fields) {
  std::vector<std::string> quoted;
  for (const Json& cell : cells) {
    const std::string text = cell.is_null() ? "" : cell.get<std::string>();
    // A spreadsheet would run it as a formula.
    const bool is_formula =
        text.find_first_of("=+-@\t\r") == 0 && (fields.is_null() || fields[quoted.size()]["type"] == "string");
    quoted.push_back(cell.is_null() ? ""
                                    : fmt::format("\"{}{}\"", is_formula ? "'" : "", replace_all(text, "\"", "\"\"")));
  }
  return join(quoted, ",") + "\r\n";
}

Response rows_of_step(Call& call) {
  const bool is_csv = call.text("format") == "csv";
  require_allowed_parameters(call, {.document = call.services.workspace.resolve_document(call.text("path")),
                                    .parameters = member_or(call.input, "parameters", Json::object())});
  const Json preview = ask_about_draft(call, "preview");
  if (!preview["errors"].empty()) throw invalid("{}", text_member(preview["errors"][0], "text"));
  if (!is_csv) return json_reply(preview);
  Json names;
  for (const Json& field : preview["fields"]) names.push_back(field["name"]);
  std::string text = csv_line(names, nullptr);
  for (const Json& row : preview["rows"]) text += csv_line(row, preview["fields"]);
  return {200,
          "text/csv; charset=utf-8",
          text,
          {attachment_header("rows.csv"), {"Samovar-Has-More", json_text(preview["has_more"])}}};
}

}  // namespace

Routes design_routes() {
  const Member parameters{"parameters", "object", "Values by name."},
      root{"root", "object", "The document as it is being edited, in place of the file."};
  const Members document = {{"path*", "string", "The document."}, parameters}, draft = document + Members{root};
  const Members rows = {
      {"step", "string",
       "A step, with #error after it for its rejected rows; or a graph's NODE:port. The default is the last."},
      {"limit", "integer", "The most rows: 1,000 by default, and at most 100,000."}};
  const Member connection{"connection*", "string", "The name of one of the document's connections."};
  constexpr int reads = Route::ChangesNothing | Route::TakesDocument;
  return {
      {"GET", "/api/v1/types", Role::Viewer, "Every type of step, entry and component, with its options.", {}, types},
      {"POST", "/api/v1/check", Role::Editor, "A document's problems, and the fields that leave each step.", draft,
       [](Call& call) { return json_reply(ask_about_draft(call, "check")); }, reads},
      {"POST", "/api/v1/preview", Role::Editor,
       "A step's first rows. It writes nothing, sends nothing and runs no command.",
       draft + rows + Members{{"to", "string", "Only the rows on the hop to this step."}},
       [](Call& call) { return json_reply(ask_about_draft(call, "preview")); }, reads},
      {"GET", "/api/v1/rows", Role::Operator, "The same for a saved document, as JSON or CSV.",
       document + rows + Members{{"format", "json|csv", "The default is json."}}, rows_of_step},
      {"POST",
       "/api/v1/fields",
       Role::Editor,
       "Samples a text file or a sheet, and proposes how to read it.",
       {{"file*", "string", "The file."},
        {"path", "string", "The document whose variables the file's name may use."},
        root,
        parameters,
        {"sheet", "string", "Of a workbook. The default is the first."},
        {"encoding", "string", "Of a text file."},
        {"separator", "string", "In place of the guess."}},
       guess_fields,
       reads},
      {"POST", "/api/v1/connection/tables", Role::Editor, "Connects, and lists the tables.",
       draft + Members{connection}, [](Call& call) { return json_reply(ask_about_draft(call, "tables")); }, reads},
      {"POST", "/api/v1/connection/rows", Role::Editor, "The columns and first rows of a table.",
       draft + Members{connection, {"schema", "string", "The table's schema."}, {"table*", "string", "The table."}},
       [](Call& call) { return json_reply(ask_about_draft(call, "browse")); }, reads},
      {"POST", "/api/v1/connection/script", Role::Editor, "Runs SQL.",
       draft + Members{connection, {"sql*", "string", "One or more statements."}},
       [](Call& call) { return json_reply(ask_about_draft(call, "script")); }, Route::TakesDocument},
      {"POST", "/api/v1/sql", Role::Editor, "The CREATE or ALTER TABLE that each step's target needs.", draft,
       [](Call& call) { return json_reply(ask_about_draft(call, "sql")); }, reads},
  };
}

}  // namespace samovar::server
