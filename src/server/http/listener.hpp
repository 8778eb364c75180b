#pragma once

#include <memory>
#include <stop_token>

#include "server/http/message.hpp"

namespace samovar::server {

struct ListenSettings {
  std::string host = "127.0.0.1";
  int port = 8080;
  std::string certificate, key;  // PEM files. With them it speaks only TLS.
};

// HTTP/1.1, with a thread for each connection, so a handler may wait.
class Listener {
 public:
  using Handler = std::function<Response(Request&)>;

  // Binds the port.
  explicit Listener(const ListenSettings& settings);
  ~Listener();

  int port() const;
  // Returns when it was asked to stop and every handler has returned. The handler does not throw.
  void serve(const Handler& handler, const std::stop_token& stop);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace samovar::server
