#include "base/charset.hpp"
#include "kettle/web/web_step.hpp"

namespace samovar::kettle {
namespace {

struct Argument {
  InputField field;
  std::string name;
  bool is_header = false;
  static void describe(OptionSet<Argument>& set) {
    set.add("field", &Argument::field).tag("name").required().doc("Field with the value.");
    set.add("name", &Argument::name).tag("parameter").variables().doc("Its name in the request.");
    set.add("header", &Argument::is_header).doc("For a POST's argument: it is a header.");
  }
};

struct GetOptions {
  WebOptions web;
  std::string charset;
  std::vector<Argument> arguments, headers;
  static void describe(OptionSet<GetOptions>& set) {
    set.add("request", &GetOptions::web).tag(".").doc("The server and the new fields.");
    set.add("encoding", &GetOptions::charset).variables().doc("Encoding of an answer that names none.");
    set.add("arguments", &GetOptions::arguments).tag("lookup/arg").doc("Parameters of the query.");
    set.add("headers", &GetOptions::headers).tag("lookup/header").doc("Headers.");
  }
};

struct PostOptions {
  WebOptions web;
  std::string charset;
  InputField content;
  bool posts_file = false;
  std::vector<Argument> arguments, query;
  static void describe(OptionSet<PostOptions>& set) {
    set.add("request", &PostOptions::web).tag(".").doc("The server and the new fields.");
    set.add("encoding", &PostOptions::charset)
        .variables()
        .doc("Encoding of the content, and of an answer that names none.");
    set.add("content", &PostOptions::content).tag("requestEntity").variables().doc("Field with the content.");
    set.add("post_file", &PostOptions::posts_file).tag("postafile").doc("That field names a file to send.");
    set.add("arguments", &PostOptions::arguments).tag("lookup/arg").doc("Headers, and the fields of a form.");
    set.add("query", &PostOptions::query).tag("lookup/query").doc("Parameters of the query.");
  }
};

void bind_get(const GetOptions& options, StepContext& step) {
  WebStep web(options.web, step);
  web.charset = options.charset;
  RowParameters query;
  for (const Argument& argument : options.arguments) query.add(argument.name, web.text(argument.field));
  for (const Argument& header : options.headers) web.headers.add(header.name, web.text(header.field));
  web.emit("GET", [query](const RowCalls::Texts& row, CurlRequest& request, std::string& /*content*/) {
    request.url = http::with_query(request.url, http::form_encoded(query(row)));
    http::authenticate_on_demand(request);
  });
}

void bind_post(const PostOptions& options, StepContext& step) {
  WebStep web(options.web, step);
  web.charset = options.charset;
  const RowText entity = web.text(options.content);
  const bool is_binary = entity.is_field() && require(step.fields(), options.content).field.type == Type::Binary;
  RowParameters form, query;
  for (const Argument& argument : options.arguments)
    (argument.is_header ? web.headers : form).add(argument.name, web.text(argument.field));
  for (const Argument& argument : options.query) query.add(argument.name, web.text(argument.field));

  web.emit("POST", [=, charset = options.charset.empty() ? "UTF-8" : options.charset, posts_file = options.posts_file,
                    &files = step.run().files](const RowCalls::Texts& row, CurlRequest& request, std::string& content) {
    http::authenticate_on_demand(request);
    // Kettle 8 puts the query where the content goes, and some users have labelled it a form to make that work.
    const bool query_is_form =
        !entity.is_field() && form.empty() &&
        CurlResponse{.headers = request.headers}.header("Content-Type").starts_with("application/x-www-form");
    if (!query_is_form) request.url = http::with_query(request.url, http::form_encoded(query(row), charset));
    http::add_default_header(request, "Content-Type",
                             entity.is_field() ? "text/xml; charset=" + charset : "application/x-www-form-urlencoded");
    if (entity.is_field() && posts_file) return http::set_file_content(request, files, files.resolve(entity(row)));
    if (entity.is_field()) {
      content = is_binary ? entity(row) : transcode(entity(row), "UTF-8", charset);
    } else {
      content = http::form_encoded(query_is_form ? query(row) : form(row), charset, true);
    }
    request.body = content;
  });
}

const Step get = define_step("HTTP", bind_get)
                     .stateless()
                     .rejects("HTTP001")
                     .doc("Makes a GET request for each row. See [Web services](web-services.md).");
const Step post = define_step("HTTPPOST", bind_post)
                      .stateless()
                      .rejects("HTTPPOST001")
                      .doc("Makes a POST request for each row. See [Web services](web-services.md).");

}  // namespace
}  // namespace samovar::kettle
