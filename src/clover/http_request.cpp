#include "clover/http_request.hpp"

#include <algorithm>

#include "base/charset.hpp"
#include "base/spill_file.hpp"
#include "base/strings.hpp"

namespace samovar::clover {
namespace {

constexpr size_t npos = std::string::npos;

// One input record as texts, by the fields' names.
class Record {
 public:
  Record(const Metadata& metadata, const RowCalls::Texts& texts) : metadata_(metadata), texts_(texts) {}

  std::string operator[](std::string_view name) const { return texts_[metadata_.require(name)].value_or(""); }

  // Replaces each `mark{name}`, and notes the names. What a value holds is not replaced in turn.
  std::string fill(std::string_view text, char mark, std::vector<std::string>& used) const {
    std::string result;
    for (size_t open = 0; (open = text.find(std::string{mark, '{'})) != npos && text.find('}', open) != npos;) {
      const size_t close = text.find('}', open);
      result.append(text.substr(0, open)).append((*this)[used.emplace_back(text.substr(open + 2, close - open - 2))]);
      text.remove_prefix(close + 1);
    }
    return result.append(text);
  }

 private:
  const Metadata& metadata_;
  const RowCalls::Texts& texts_;
};

// Takes the proxy out of `http:(proxy://host:port)//server/path`.
Proxy take_proxy(std::string& url) {
  const size_t open = url.find(':') + 1, close = url.find(")//");
  if (open == 0 || url[open] != '(' || close == npos) return {};
  const std::string inner = url.substr(open + 1, close - open - 1);
  url.erase(open, close + 1 - open);
  if (inner.find("://") == npos) return {};
  return {(inner.starts_with("proxysocks:") ? "socks5h" : "http") + inner.substr(inner.find("://"))};
}

// The name=value lines of an option with the record's fields filled in, and then what a mapping has set.
NamedValues entries_of(const std::string& lines, const NamedValues& mapped, const Record& record) {
  NamedValues entries;
  std::vector<std::string> used;
  for (const auto& [name, value] : parse_properties(lines, "UTF-8")) {
    if (std::ranges::count(mapped, name, &NamedValues::value_type::first) == 0)
      entries.emplace_back(name, record.fill(value, '$', used));
  }
  entries.insert(entries.end(), mapped.begin(), mapped.end());
  return entries;
}

void add_headers(const HttpOptions& options, const Record& record, CurlRequest& request) {
  request.headers = entries_of(options.headers, options.mapped_headers, record);
  for (const std::string& line : split(options.raw_headers, "\n")) {
    const size_t colon = line.find(':');
    if (colon != npos) request.headers.emplace_back(trimmed(line.substr(0, colon)), trimmed(line.substr(colon + 1)));
  }
  std::vector<std::string> cookies;
  for (const auto& [name, value] : entries_of(options.cookies, options.mapped_cookies, record))
    cookies.push_back(fmt::format("{}={}", name, value));
  if (!cookies.empty()) request.headers.emplace_back("Cookie", join(cookies, "; "));
}

http::Parameters parameters_of(const HttpOptions& options, const Metadata& metadata, const Record& record,
                               const std::vector<std::string>& used) {
  if (!options.fields_are_parameters) {
    const NamedValues entries = entries_of(options.parameters, options.mapped_parameters, record);
    return {entries.begin(), entries.end()};
  }
  http::Parameters parameters;
  for (const FieldMetadata& field : metadata.fields) {
    if (std::ranges::count(used, field.name) == 0) parameters.emplace_back(field.name, record[field.name]);
  }
  return parameters;
}

std::string multipart_form(const HttpOptions& options, const Record& record, const std::string& boundary) {
  const std::vector<std::string> ignored = split(options.ignored_fields, ";");
  std::string form;
  for (const std::string& name : split(options.multipart_fields, ";")) {
    if (name.empty() || std::ranges::count(ignored, name) > 0) continue;
    form +=
        fmt::format("--{}\r\nContent-Disposition: form-data; name=\"{}\"\r\n\r\n{}\r\n", boundary, name, record[name]);
  }
  return form + "--" + boundary + "--\r\n";
}

}  // namespace

void HttpOptions::describe(OptionSet<HttpOptions>& set) {
  using Options = HttpOptions;
  set.add("url", &Options::url)
      .doc("The URL. `*{name}` stands for a field, and `http:(proxy://HOST:PORT)//...` names a proxy.");
  set.add("urlInputField", &Options::url_field).doc("Field with the URL.");
  set.add("requestMethod", &Options::method).doc("GET, POST, PUT, PATCH, DELETE, HEAD, OPTIONS or TRACE.");
  set.add("inputField", &Options::content_field).doc("Field with the content of a POST, PUT or PATCH.");
  set.add("requestContent", &Options::content).doc("Otherwise, that content.");
  set.add("inFileUrl", &Options::content_file).doc("Otherwise, a file with it.");
  set.add("charset", &Options::charset).doc("Encoding of the content, and of an answer that names none.");
  set.add("headerProperties", &Options::headers).doc("Headers, as name=value lines. `${name}` stands for a field.");
  set.add("rawHeaders", &Options::raw_headers).doc("Headers, as `Name: value` lines.");
  set.add("requestParameters", &Options::parameters).doc("Parameters, as name=value lines.");
  set.add("requestCookies", &Options::cookies).doc("Cookies, as name=value lines.");
  set.add("addInputFieldsAsParameters", &Options::fields_are_parameters)
      .doc("The parameters are the fields that the URL does not use.");
  set.add("addInputFieldsAsParametersTo", &Options::parameters_to).doc("QUERY, or BODY for a form.");
  set.add("ignoredFields", &Options::ignored_fields).doc("Fields that are no parameters, between semicolons.");
  set.add("multipartEntities", &Options::multipart_fields)
      .doc("Fields to send as a multipart form, between semicolons.");
  set.add("username", &Options::user).doc("User.");
  set.add("password", &Options::password).doc("Password.");
  set.add("authenticationMethod", &Options::scheme,
          {{"BASIC", Scheme::Basic}, {"DIGEST", Scheme::Digest}, {"ANY", Scheme::Any}})
      .doc("How they are sent.");
  set.add("outputField", &Options::output_field)
      .doc("Field for the answer, or for its file's name. By default the first.");
  set.add("outFileUrl", &Options::output_file).doc("File for the answer.");
  set.add("appendOutput", &Options::appends).doc("Add to that file.");
  set.add("responseAsFileName", &Options::saves_to_temporary).doc("Save each answer in a temporary file.");
  set.add("responseFilePrefix", &Options::temporary_prefix).doc("The start of its name.");
  set.add("redirectErrorOutput", &Options::redirects_errors).doc("A request that fails also gives a record on port 0.");
  set.add("inputMapping", &Options::input_mapping)
      .doc("CTL that sets the request's attributes, headers, cookies and parameters.");
  set.add("standardOutputMapping", &Options::output_mapping)
      .doc("CTL that fills port 0 from the input and the response.");
  set.add("errorOutputMapping", &Options::error_mapping).doc("CTL that fills port 1 from the input and the error.");
  set.add("consumerKey", &Options::consumer_key).doc("OAuth is not supported.");
}

CurlRequest http_request(const HttpOptions& options, const Metadata& metadata, const RowCalls::Texts& texts,
                         const RunContext& run, std::string& content) {
  if (options.method.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") != npos)
    throw invalid("{} is no method", shown(options.method));
  const Record record(metadata, texts);
  const bool has_content = options.method == "POST" || options.method == "PUT" || options.method == "PATCH";
  std::vector<std::string> used = split(options.ignored_fields, ";");
  CurlRequest request{
      .url = record.fill(options.url_field.empty() ? options.url : record[options.url_field], '*', used),
      .method = options.method,
      .user = options.user,
      .password = options.password,
      .idle_timeout = http::usual_idle_timeout,
      .is_cancelled = [&run] { return run.cancelled.load(); }};
  request.proxy = take_proxy(request.url);
  if (options.scheme != HttpOptions::Scheme::Basic) http::authenticate_on_demand(request);
  add_headers(options, record, request);
  const http::Parameters parameters = parameters_of(options, metadata, record, used);
  const bool is_form = has_content && options.parameters_to == "BODY";
  if (!is_form) request.url = http::with_query(request.url, http::form_encoded(parameters));
  if (!has_content) return request;

  const std::string charset = options.charset.empty() ? "UTF-8" : options.charset;
  std::string type = "text/plain; charset=" + charset;
  if (options.content_field.empty() && options.content_bytes) {
    content = *options.content_bytes;
  } else if (!options.content_field.empty() || !options.content.empty()) {
    content =
        transcode(options.content_field.empty() ? options.content : record[options.content_field], "UTF-8", charset);
  } else if (!options.content_file.empty()) {
    http::set_file_content(request, run.files, run.files.resolve(options.content_file.text));
  } else if (is_form) {
    type = "application/x-www-form-urlencoded";
    content = http::form_encoded(parameters, charset);
  } else if (!options.multipart_fields.empty()) {
    const std::string boundary = unique_suffix() + unique_suffix();
    type = "multipart/form-data; boundary=" + boundary;
    content = multipart_form(options, record, boundary);
  }
  http::add_default_header(request, "Content-Type", type);
  if (!request.upload) request.body = content;
  return request;
}

}  // namespace samovar::clover
