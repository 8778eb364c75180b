#pragma once

#include <string>
#include <vector>

// A mail that is to be sent.
namespace samovar::mail {

struct Address {
  std::string name, address;
};

// Addresses between blanks, commas or semicolons. Each may be `Name <address>`. Throws for one that is malformed.
std::vector<Address> parse_addresses(std::string_view text);
// Exactly one. A `name` that is not empty replaces its own.
Address parse_sender(std::string_view text, const std::string& name = {});

struct Attachment {
  std::string name, bytes;
  std::string content_id;  // Of an image that the HTML shows.
};

// The limit on a mail that is sent or read.
constexpr size_t largest_mail = size_t{256} << 20;

struct Message {
  Address from;
  std::vector<Address> to, copies, blind_copies, reply_to;
  std::string subject, text;
  bool is_html = false;
  std::vector<std::pair<std::string, std::string>> headers;
  std::vector<Attachment> attachments;
};

// The addresses for the envelope, which include the blind copies.
std::vector<std::string> recipients_of(const Message& message);
// As MIME, in UTF-8. No text of the message can add a header or a part.
std::string composed(const Message& message);

}  // namespace samovar::mail
