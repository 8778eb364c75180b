#pragma once

#include "connect/curl.hpp"

// What a client of web services needs on top of libcurl.
namespace samovar::http {

using Parameters = std::vector<std::pair<std::string, std::optional<std::string>>>;

// Follows redirects, as a browser would; a request with content only to fetch its result. The user, the password and
// the caller's headers go to no other server. Cookies last until the call returns. Compressed answers are expanded.
CurlResponse exchange(Curl& curl, CurlRequest request);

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
