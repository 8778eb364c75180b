#pragma once

#include "connect/http.hpp"
#include "kettle/row_texts.hpp"

// What the REST client, HTTP client and HTTP post steps have in common.
namespace samovar::kettle {

struct WebOptions {
  std::string url, user, password, proxy_host;
  InputField url_field;
  bool has_url_field = false, ignores_certificate = false;
  int proxy_port = 8080;
  int64_t connect_millis = 0, idle_millis = 0;
  std::string body_field, status_field, time_field, headers_field;
  CallCopies at_once;
  static void describe(OptionSet<WebOptions>& set);
};

// Names with values from each row.
class RowParameters {
 public:
  void add(std::string name, RowText value) { items_.emplace_back(std::move(name), std::move(value)); }
  bool empty() const { return items_.empty(); }
  http::Parameters operator()(const RowCalls::Texts& row) const;

 private:
  std::vector<std::pair<std::string, RowText>> items_;
};

class WebStep {
 public:
  // Completes a request that has its URL, headers and credentials. `content` lives until it is answered.
  using Prepare = std::function<void(const RowCalls::Texts& row, CurlRequest& request, std::string& content)>;

  WebStep(const WebOptions& options, StepContext& step);

  RowText text(const InputField& field) { return {field, step_, calls_}; }
  void emit(std::string_view method, Prepare prepare);

  RowParameters headers;
  std::string charset, last_charset = "ISO-8859-1";  // See http::text_of.
  bool fails_unauthorised = true;

 private:
  const WebOptions& options_;
  StepContext& step_;
  RowCalls calls_;
};

// A time of 0 or less leaves the request's own.
void set_timeouts(CurlRequest& request, int64_t connect_millis, int64_t idle_millis);
// A GET as Java's URLConnection makes it, which follows the variables http.proxyHost, http.proxyPort and
// http.nonProxyHosts.
CurlRequest plain_request(const std::string& url, const Variables& variables, std::function<bool()> is_cancelled);
// Throws unless a GET is answered without an error. Reads only the start of the answer.
void require_available(Curl& curl, CurlRequest request);

}  // namespace samovar::kettle
