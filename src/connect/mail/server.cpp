#include "connect/mail/server.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace samovar::mail {
namespace {

std::string authority_of(const Server& server) {
  const std::string host(trimmed(server.host));
  if (host.empty()) throw invalid("no mail server is given");
  if (host.find_first_of("/\\?#@${} \t\r\n") != std::string::npos) {
    throw invalid("{} is not the name of a server", shown(host.substr(host.rfind('@') + 1)));
  }
  const std::optional<int64_t> port = trimmed(server.port).empty() ? -1 : parse_integer(trimmed(server.port));
  if (!port || *port > UINT16_MAX) throw invalid("{} is not a port", shown(server.port));
  const std::string name = std::ranges::count(host, ':') > 1 && !host.starts_with('[') ? "[" + host + "]" : host;
  return *port > 0 ? fmt::format("{}:{}", name, *port) : name;
}

}  // namespace

CurlRequest request_to(const Server& server, std::string_view scheme) {
  const std::string protocol = std::string(scheme) + (server.encryption == Encryption::Tls ? "s" : "");
  return {.url = protocol + "://" + authority_of(server),
          .protocols = protocol,
          .user = server.user,
          .password = server.password,
          .proxy = Proxy(),
          .is_cancelled = server.is_cancelled,
          .adjust = [server](Curl& curl) {
            if (server.encryption == Encryption::StartTls) curl.set(CURLOPT_USE_SSL, int64_t{CURLUSESSL_ALL});
            if (!server.acts_as.empty()) curl.set(CURLOPT_SASL_AUTHZID, server.acts_as);
          }};
}

void send(Curl& curl, const Server& server, const std::string& sender, const std::vector<std::string>& recipients,
          std::string_view content) {
  if (recipients.empty()) throw invalid("the mail has no recipient");
  CurlRequest request = request_to(server, "smtp");
  request.upload_size = content.size();
  request.upload = [&content](char* out, size_t capacity) {
    const size_t size = content.copy(out, capacity);
    content.remove_prefix(size);
    return size;
  };
  request.adjust = [&, connect = request.adjust](Curl& handle) {
    connect(handle);
    handle.set(CURLOPT_MAIL_FROM, sender);
    handle.set_list(CURLOPT_MAIL_RCPT, recipients);
  };
  try {
    curl.perform(request);
  } catch (const CurlError& error) {
    throw environment("cannot send the mail to {} through {}", shown(join(recipients, " ")), error.message);
  }
}

}  // namespace samovar::mail
