#pragma once

#include "connect/curl.hpp"

namespace samovar::mail {

enum class Encryption { None, StartTls, Tls };

struct Server {
  std::string host, port;  // An empty port is the protocol's own.
  Encryption encryption = Encryption::None;
  std::string user, password;
  std::string acts_as;  // Another user, whose mailbox `user` may open.
  std::function<bool()> is_cancelled;
};

// A request by "smtp", "imap" or "pop3". A server that should offer STARTTLS and does not is an error.
CurlRequest request_to(const Server& server, std::string_view scheme);

// Nobody gets the mail if the server refuses one recipient.
void send(Curl& curl, const Server& server, const std::string& sender, const std::vector<std::string>& recipients,
          std::string_view content);

}  // namespace samovar::mail
