#include "kettle/entry.hpp"
#include "kettle/name_stamp.hpp"
#include "kettle/password.hpp"
#include "kettle/web/web_step.hpp"

namespace samovar::kettle {
namespace {

constexpr int first_unusual_status = 300;

struct Header {
  std::string name, value;
  static void describe(OptionSet<Header>& set) {
    set.add("name", &Header::name).tag("header_name").variables().doc("Its name.");
    set.add("value", &Header::value).tag("header_value").variables().doc("Its value. Without one it is not sent.");
  }
};

struct Transfer {
  std::string url, upload, target;
};

struct Options : Transfer {
  std::string url_field = "URL", upload_field = "UPLOAD", target_field = "DESTINATION";
  std::string extension, user, password, proxy_host, proxy_port, without_proxy;
  bool appends = false, adds_time = false, for_each_row = false, adds_result = true;
  std::vector<Header> headers;
  static void describe(OptionSet<Options>& set) {
    set.add("url", &Options::url).variables().doc("The URL.");
    set.add("target", &Options::target).tag("targetfilename").variables().doc("File for the answer.");
    set.add("upload", &Options::upload).tag("uploadfilename").variables().doc("File to POST.");
    set.add("append", &Options::appends).tag("file_appended").doc("Add to the target.");
    set.add("add_time", &Options::adds_time).tag("date_time_added").doc("Add the date and time to its name.");
    set.add("extension", &Options::extension)
        .tag("targetfilename_extension")
        .tag("targetfilename_extention")
        .variables()
        .doc("What follows them.");
    set.add("add_to_result", &Options::adds_result)
        .tag("addfilenameresult")
        .doc("Add the target to the result's files.");
    set.add("for_each_row", &Options::for_each_row)
        .tag("run_every_row")
        .doc("Take the URL and the files from each result row.");
    set.add("url_field", &Options::url_field).tag("url_fieldname").doc("Field with the URL.");
    set.add("upload_field", &Options::upload_field).tag("upload_fieldname").doc("Field with the file to POST.");
    set.add("target_field", &Options::target_field).tag("dest_fieldname").doc("Field with the file for the answer.");
    set.add("user", &Options::user).tag("username").variables().doc("User.");
    set.add("password", &Options::password).doc("Password.");
    set.add("proxy_host", &Options::proxy_host).variables().doc("Proxy.");
    set.add("proxy_port", &Options::proxy_port).variables().doc("Its port.");
    set.add("non_proxy_hosts", &Options::without_proxy)
        .variables()
        .doc("Hosts to reach without it, as `*.example.com|localhost`.");
    set.add("headers", &Options::headers).tag("headers/header").doc("Headers.");
  }
};

CurlRequest request_for(const std::string& url, const Options& options, EntryContext& entry) {
  const std::shared_ptr<const Variables> inherited = entry.job().variables();
  Variables variables(inherited.get());
  if (!options.proxy_host.empty()) {
    for (const std::string scheme : {"http", "https"}) {
      variables.set(scheme + ".proxyHost", options.proxy_host);
      variables.set(scheme + ".proxyPort", options.proxy_port);
    }
    variables.set("http.nonProxyHosts", options.without_proxy);
  }
  require_no_variables(url);
  CurlRequest request = plain_request(url, variables, [&entry] { return entry.job().stop_token().stop_requested(); });
  if (!options.user.empty()) {
    request.user = options.user;
    request.password = password_from(options.password, variables);
    request.proxy = {request.proxy.value().url, request.user, request.password};
    http::authenticate_on_demand(request);
  }
  for (const auto& [name, value] : options.headers) {
    if (!value.empty()) request.headers.emplace_back(name, value);
  }
  return request;
}

void fetch(Curl& curl, Transfer transfer, const Options& options, EntryContext& entry) {
  if (transfer.target.empty()) throw invalid("no file for the answer is given");
  if (options.adds_time) {
    transfer.target += date_text(current_time(), "_yyyyMMdd_HHmmss", entry.settings()) +
                       (options.extension.empty() ? "" : "." + options.extension);
  }
  const std::string path = entry.path(transfer.target);
  CurlRequest request = request_for(transfer.url, options, entry);
  if (!transfer.upload.empty()) {
    request.method = "POST";
    http::add_default_header(request, "Content-Type", "application/x-www-form-urlencoded");
    http::set_file_content(request, entry.files(), entry.path(transfer.upload));
  }
  http::download(curl, request, entry.job().resources().spill_folder, [&](int64_t status) {
    if (status >= first_unusual_status) throw environment("{} answered {}", http::shown_url(transfer.url), status);
    return entry.files().create(path, {.append = options.appends, .create_folder = true});
  });
  if (options.adds_result) entry.add_file(path);
  entry.log(LogLevel::Basic, fmt::format("saved {} as \"{}\"", http::shown_url(transfer.url), path));
}

bool run(const Options& options, EntryContext& entry) {
  Curl curl;
  if (!options.for_each_row) {
    fetch(curl, {options.url, options.upload, options.target}, options, entry);
    return true;
  }
  entry.result.rows.for_each([&](const ResultRow& row) {
    const auto text = [&](std::optional<size_t> column) {
      return column ? entry.expand(row.text(*column, entry.settings())) : "";
    };
    const std::string target = text(row.schema.find(options.target_field));
    fetch(curl,
          {text(row.schema.require(options.url_field)), text(row.schema.find(options.upload_field)),
           target.empty() ? options.target : target},
          options, entry);
    entry.files().publish();
    return true;
  });
  return !entry.result.rows.empty();
}

struct Probe {
  std::string url;
  int64_t connect_millis = 0, idle_millis = 0;
  static void describe(OptionSet<Probe>& set) {
    set.add("url", &Probe::url).required().variables().doc("The URL.");
    set.add("connect_timeout", &Probe::connect_millis)
        .tag("connectTimeOut")
        .variables()
        .doc("Milliseconds to connect.");
    set.add("read_timeout", &Probe::idle_millis).tag("readTimeOut").variables().doc("Milliseconds of silence.");
  }
};

bool is_available(const Probe& probe, EntryContext& entry) {
  CurlRequest request = plain_request(probe.url, *entry.job().variables(),
                                      [&entry] { return entry.job().stop_token().stop_requested(); });
  set_timeouts(request, probe.connect_millis, probe.idle_millis);
  Curl curl;
  require_available(curl, request);
  return true;
}

const Entry download =
    define_entry("HTTP", run)
        .doc("Saves what a URL answers, and may upload a file. See [Web services](web-services.md).");
const Entry probe = define_entry("WEBSERVICE_AVAILABLE", is_available).doc("True if a URL answers without an error.");

}  // namespace
}  // namespace samovar::kettle
