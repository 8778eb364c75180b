#pragma once

#include "clover/metadata.hpp"
#include "connect/http.hpp"
#include "document/options.hpp"
#include "document/variables.hpp"
#include "operators/call_per_row.hpp"

namespace samovar::clover {

// The options of HTTP_CONNECTOR. Its input mapping changes a copy of them for each record.
struct HttpOptions {
  enum class Scheme { Basic, Digest, Any };

  std::string url, url_field, method = "GET", content, content_field, output_field, charset;
  FilePath content_file, output_file;
  std::string headers, raw_headers, parameters, cookies, user, password;
  Scheme scheme = Scheme::Basic;
  std::string parameters_to = "QUERY", ignored_fields, multipart_fields, temporary_prefix = "http-response-";
  bool appends = false, fields_are_parameters = false, saves_to_temporary = false, redirects_errors = false;
  std::string input_mapping, output_mapping, error_mapping, consumer_key;
  static void describe(OptionSet<HttpOptions>& set);

  // Only a mapping sets these. They are taken as they are, and replace what has the same name.
  std::optional<std::string> content_bytes;
  NamedValues mapped_headers, mapped_cookies, mapped_parameters;
};

// `texts` start with the record's fields. `content` must live until the request is answered.
CurlRequest http_request(const HttpOptions& options, const Metadata& metadata, const RowCalls::Texts& texts,
                         const RunContext& run, std::string& content);

}  // namespace samovar::clover
