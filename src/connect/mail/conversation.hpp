#pragma once

#include "connect/mail/server.hpp"

namespace samovar::mail {

// A connection that libcurl has opened, encrypted and logged in. The commands are ours, as libcurl's own IMAP marks
// every mail that it fetches as read.
class Conversation {
 public:
  Conversation(const Server& server, std::string_view scheme, size_t largest_reply);

  void send(std::string_view bytes);
  // With its line end.
  std::string line();
  std::string bytes(size_t count);
  Error failure(std::string_view cause) const;
  // Throws if a reply of this size is past the limit.
  void admit(size_t size) const;

 private:
  void receive_more();
  void wait(short events);

  Curl curl_;
  CurlRequest request_;
  std::string host_, received_;
  size_t taken_ = 0, largest_reply_;
};

}  // namespace samovar::mail
