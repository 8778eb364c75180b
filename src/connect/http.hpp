#pragma once

#include "connect/curl.hpp"
#include "connect/file_system.hpp"

// What a client of web services needs on top of libcurl.
namespace samovar::http {

using Parameters = std::vector<std::pair<std::string, std::optional<std::string>>>;

// The originals wait for ever, and some services take long to start their answer.
constexpr std::chrono::hours usual_idle_timeout(1);

// Follows redirects, as a browser would; a request with content only to fetch its result. The user, the password and
// the caller's headers go to no other server. Cookies last until the call returns. Compressed answers are expanded.
CurlResponse exchange(Curl& curl, CurlRequest request);

// The same for an answer of any size. It waits in `spill_folder` until it is whole, so a broken one changes no file.
// Then `open` gets its status, and gives the file.
CurlResponse download(Curl& curl, CurlRequest request, const std::string& spill_folder,
                      const std::function<std::unique_ptr<ByteSink>(int64_t status)>& open);

// Unless the request has that header already.
void add_default_header(CurlRequest& request, const std::string& name, const std::string& value);
// Sends the file as the request's content.
void set_file_content(CurlRequest& request, const FileSystem& files, const std::string& path);
// Lets the server choose the scheme: Basic, Digest or NTLM. The password is not sent before it asks.
void authenticate_on_demand(CurlRequest& request);

// "a=1&b=x+y". A null is a name with no "=", unless `null_is_empty`.
std::string form_encoded(const Parameters& parameters, const std::string& charset = "UTF-8",
                         bool null_is_empty = false);
// Adds to the query that the URL may already have.
std::string with_query(std::string_view url, std::string_view query);
// For messages: without the user, the password and the query.
std::string shown_url(std::string_view url);

// "" if it names none.
std::string charset_in(std::string_view content_type);
// The body as UTF-8, by the first of: a byte order mark, the Content-Type, `charset`, being valid UTF-8, what the XML
// or HTML declares, and `last_resort`. Throws if it does not fit.
std::string text_of(const CurlResponse& response, const std::string& charset, const std::string& last_resort);

}  // namespace samovar::http
