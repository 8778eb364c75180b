#include "connect/mail/conversation.hpp"

#include <poll.h>

#include <array>
#include <utility>

#include "base/byte_stream.hpp"

namespace samovar::mail {

Conversation::Conversation(const Server& server, std::string_view scheme, size_t largest_reply)
    : request_(request_to(server, scheme)), host_(server.host), largest_reply_(largest_reply) {
  if (server.user.empty()) throw invalid("no user is given");
  request_.adjust = [connect = request_.adjust](Curl& curl) {
    connect(curl);
    curl.set(CURLOPT_CONNECT_ONLY, true);
  };
  curl_.perform(request_);
}

Error Conversation::failure(std::string_view cause) const { return environment("{}: {}", host_, cause); }

void Conversation::admit(size_t size) const {
  if (size > largest_reply_)
    throw failure(fmt::format("a mail or a reply is larger than {} MiB", largest_reply_ >> 20));
}

void Conversation::wait(short events) {
  constexpr std::chrono::milliseconds step(100);
  pollfd socket{curl_.info<curl_socket_t>(CURLINFO_ACTIVESOCKET), events, 0};
  for (std::chrono::milliseconds waited{}; poll(&socket, 1, step.count()) <= 0; waited += step) {
    if (request_.is_cancelled()) throw Cancelled();
    if (waited > request_.idle_timeout) throw failure("the server has stopped answering");
  }
}

void Conversation::send(std::string_view bytes) {
  if (request_.is_cancelled()) throw Cancelled();
  while (!bytes.empty()) {
    size_t size = 0;
    const CURLcode code = curl_.send(bytes, size);
    if (code != CURLE_OK && code != CURLE_AGAIN) throw failure("the connection is lost");
    bytes.remove_prefix(size);
    if (code == CURLE_AGAIN) wait(POLLOUT);
  }
}

void Conversation::receive_more() {
  received_.erase(0, std::exchange(taken_, 0));
  admit(received_.size());
  std::array<char, 16384> piece;
  size_t size = 0;
  while (curl_.receive(piece, size) == CURLE_AGAIN) wait(POLLIN);
  if (size == 0) throw failure("the server has closed the connection");
  received_.append(piece.data(), size);
}

std::string Conversation::line() {
  size_t searched = 0, end = 0;
  while ((end = received_.find('\n', taken_ + searched)) == std::string::npos) {
    searched = received_.size() - taken_;
    receive_more();
  }
  return bytes(end + 1 - taken_);
}

std::string Conversation::bytes(size_t count) {
  admit(count);
  while (received_.size() - taken_ < count) receive_more();
  return received_.substr(std::exchange(taken_, taken_ + count), count);
}

}  // namespace samovar::mail
