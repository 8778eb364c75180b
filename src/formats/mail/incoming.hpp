#pragma once

#include <optional>

#include "data/scalars.hpp"
#include "formats/mail/outgoing.hpp"

namespace samovar::mail {

// A mail that was received, with its texts decoded.
struct Received {
  // The values of the headers with this name, between semicolons.
  std::optional<std::string> header(std::string_view name) const;

  std::vector<std::pair<std::string, std::string>> headers;
  std::vector<std::string> from, reply_to, to, copies;  // As `Name <address>`.
  std::optional<Date> sent;
  std::optional<std::string> body, body_type;  // The first text; of alternatives, the plain one.
  std::vector<Attachment> attachments;         // Their names are the sender's, and may be paths.
};

// By GMime, which is loaded on first use. Throws for what is no mail.
Received parse(std::string_view content);

}  // namespace samovar::mail
