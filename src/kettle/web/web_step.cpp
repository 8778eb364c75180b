#include "kettle/web/web_step.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "data/column_builder.hpp"
#include "expr/regex/java_regex.hpp"
#include "kettle/new_field.hpp"
#include "kettle/password.hpp"

namespace samovar::kettle {
namespace {

constexpr int unauthorised = 401, first_error_status = 400;

// An object with a list for each name that comes more than once.
std::string headers_as_json(const CurlResponse& response) {
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  for (const auto& [name, value] : response.headers) {
    auto group = std::ranges::find_if(groups, [&](const auto& known) { return known.first == name; });
    if (group == groups.end()) group = groups.insert(group, {name, {}});
    std::string text;
    for (std::string_view rest = value; !rest.empty();) append_utf8(text, take_code_point(rest));
    append_json_string(group->second.emplace_back(), text);
  }
  std::string json = "{";
  for (const auto& [name, values] : groups) {
    append_json_string(json.append(json.size() > 1 ? "," : ""), name);
    json += values.size() == 1 ? ":" + values[0] : ":[" + join(values, ",") + "]";
  }
  return replace_all(json, "/", "\\/") + "}";
}

bool is_exempt(std::string_view url, const std::string& patterns) {
  const std::string_view authority = url.substr(std::min(url.find("://") + 3, url.size()));
  const std::string_view host = authority.substr(0, authority.find_first_of(":/?#"));
  return std::ranges::any_of(split(patterns, "|"), [host](const std::string& pattern) {
    const std::string regex = "(?i)" + replace_all(JavaRegex::quote(trimmed(pattern)), "*", "\\E.*\\Q");
    return static_cast<bool>(JavaRegex(regex, JavaRegex::Extent::Whole).find(host));
  });
}

}  // namespace

void WebOptions::describe(OptionSet<WebOptions>& set) {
  using Self = WebOptions;
  set.add("url", &Self::url).variables().doc("The URL.");
  set.add("url_in_field", &Self::has_url_field).tag("urlInField").doc("Take it from a field.");
  set.add("url_field", &Self::url_field).tag("urlField").variables().doc("That field.");
  set.add("user", &Self::user).tag("httpLogin").variables().doc("User.");
  set.add("password", &Self::password).tag("httpPassword").doc("Password.");
  set.add("proxy_host", &Self::proxy_host).tag("proxyHost").variables().doc("Proxy.");
  set.add("proxy_port", &Self::proxy_port).tag("proxyPort").variables().doc("Its port.");
  set.add("ignore_certificate", &Self::ignores_certificate).tag("ignoreSsl").doc("Trust any server.");
  set.add("connect_timeout", &Self::connect_millis)
      .tag("connectionTimeout")
      .variables()
      .doc("Milliseconds to connect. By default a minute.");
  set.add("read_timeout", &Self::idle_millis)
      .tag("socketTimeout")
      .tag("readTimeout")
      .variables()
      .doc("Milliseconds of silence. By default an hour.");
  set.add("result", &Self::body_field).tag("result/name").variables().doc("New field for the answer.");
  set.add("status", &Self::status_field).tag("result/code").variables().doc("New field for its status.");
  set.add("time", &Self::time_field)
      .tag("result/response_time")
      .variables()
      .doc("New field for the milliseconds that it took.");
  set.add("response_headers", &Self::headers_field)
      .tag("result/response_header")
      .variables()
      .doc("New field for its headers, as JSON.");
  set.add("concurrency", &Self::at_once).tag(".").doc("Requests at the same time.");
}

http::Parameters RowParameters::operator()(const RowCalls::Texts& row) const {
  http::Parameters parameters;
  for (const auto& [name, value] : items_) parameters.emplace_back(name, value.in(row));
  return parameters;
}

WebStep::WebStep(const WebOptions& options, StepContext& step) : options_(options), step_(step) {
  const auto add = [&](const std::string& name, Type type) {
    if (!name.empty()) calls_.results.push_back(new_field(name, type, step.settings()));
  };
  add(options.body_field, Type::String);
  add(options.status_field, Type::Integer);
  add(options.time_field, Type::Integer);
  add(options.headers_field, Type::String);
  if (options.has_url_field ? options.url_field.empty() : options.url.empty()) throw invalid("no URL is given");
  if (!options.has_url_field) require_no_variables(options.url);
}

void WebStep::emit(std::string_view method, Prepare prepare) {
  RunContext& run = step_.run();
  CurlRequest common{.method = std::string(method),
                     .user = options_.user,
                     .proxy = Proxy(),
                     .idle_timeout = http::usual_idle_timeout,
                     .is_cancelled = [&run] { return run.cancelled.load(); }};
  if (!common.user.empty()) common.password = password_from(options_.password, step_.variables());
  if (!options_.proxy_host.empty()) {
    common.proxy = {fmt::format("{}:{}", options_.proxy_host, options_.proxy_port), common.user, common.password};
  }
  if (options_.ignores_certificate) {
    common.adjust = [](Curl& curl) {
      curl.set(CURLOPT_SSL_VERIFYPEER, false);
      curl.set(CURLOPT_SSL_VERIFYHOST, false);
    };
  }
  set_timeouts(common, options_.connect_millis, options_.idle_millis);
  const RowText url = options_.has_url_field ? text(options_.url_field) : RowText(options_.url);

  const auto call = [common, url, prepare = std::move(prepare), options = options_, headers = headers,
                     charset = charset, last_charset = last_charset,
                     fails_unauthorised = fails_unauthorised](Curl& curl, const RowCalls::Texts& row) {
    CurlRequest request = common;
    std::string content;
    request.url = url(row);
    for (const auto& [name, value] : headers(row)) request.headers.emplace_back(name, value.value_or(""));
    prepare(row, request, content);
    const auto start = std::chrono::steady_clock::now();
    const CurlResponse response = http::exchange(curl, request);
    const auto time = std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
    if (fails_unauthorised && response.status == unauthorised) {
      throw environment("{} answered 401: it wants another user or password", http::shown_url(request.url));
    }
    std::vector<Column> results;
    if (!options.body_field.empty()) results.push_back(constant_text(http::text_of(response, charset, last_charset)));
    if (!options.status_field.empty()) results.push_back(constant_column<int64_t>(response.status));
    if (!options.time_field.empty()) results.push_back(constant_column<int64_t>(time.count()));
    if (!options.headers_field.empty()) results.push_back(constant_text(headers_as_json(response)));
    return results;
  };
  calls_.description = fmt::format("{} {} for each row", method.empty() ? "call" : method,
                                   url.is_field() ? "a URL" : http::shown_url(options_.url));
  calls_.effects.writes = method != "GET" && method != "HEAD" && method != "OPTIONS";
  calls_.make_caller = [call]() -> RowCalls::Caller {
    return [&call, curl = std::make_shared<Curl>()](const RowCalls::Texts& row) { return call(*curl, row); };
  };
  emit_calls(step_, std::move(calls_), options_.at_once);
}

void set_timeouts(CurlRequest& request, int64_t connect_millis, int64_t idle_millis) {
  const auto in_seconds = [](int64_t millis) {
    return std::chrono::ceil<std::chrono::seconds>(std::chrono::milliseconds(std::min<int64_t>(millis, INT32_MAX / 2)));
  };
  if (connect_millis > 0) request.connect_timeout = in_seconds(connect_millis);
  if (idle_millis > 0) request.idle_timeout = in_seconds(idle_millis);
}

CurlRequest plain_request(const std::string& url, const Variables& variables, std::function<bool()> is_cancelled) {
  CurlRequest request{.url = url,
                      .method = "GET",
                      .proxy = Proxy(),
                      .idle_timeout = http::usual_idle_timeout,
                      .is_cancelled = std::move(is_cancelled)};
  const bool is_secure = url.starts_with("https");
  const std::string host = variables.get(is_secure ? "https.proxyHost" : "http.proxyHost");
  const std::string port = variables.get(is_secure ? "https.proxyPort" : "http.proxyPort");
  const std::string* exempt = variables.find("http.nonProxyHosts");
  if (!host.empty() && !is_exempt(url, exempt == nullptr ? "localhost|127.*" : *exempt)) {
    request.proxy = Proxy{host + ":" + (port.empty() ? (is_secure ? "443" : "80") : port)};
  }
  return request;
}

void require_available(Curl& curl, CurlRequest request) {
  struct Answered {};
  request.download = [](std::string_view /*bytes*/) { throw Answered(); };
  try {
    const int64_t status = http::exchange(curl, request).status;
    if (status >= first_error_status) throw environment("{} answered {}", http::shown_url(request.url), status);
  } catch (const Answered&) {
    return;
  }
}

}  // namespace samovar::kettle
