#pragma once

#include "server/services.hpp"

// The XML that Carte's clients read.
namespace samovar::server::carte {

XmlElement web_result(bool is_ok, const std::string& message, const std::string& id = {});
// With the log from that line on, if one is given.
XmlElement run_status(Services& services, const Json& run, std::optional<int64_t> first_line);
XmlElement server_status(Services& services);

// As XML, or as a page for people.
Response reply(const XmlElement& element, bool is_xml);

}  // namespace samovar::server::carte
