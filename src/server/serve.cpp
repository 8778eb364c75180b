#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "base/stop_signals.hpp"
#include "server/api/routes.hpp"

namespace samovar::server {

int serve(const Settings& settings) {
  const StopSignals signals;
  // Each connection takes four descriptors.
  constexpr rlim_t descriptors = 8192;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, descriptors));
  setrlimit(RLIMIT_NOFILE, &limit);

  Services services(settings);
  const std::stop_callback follows_signals(signals.token(), [&] { services.stopping.request_stop(); });
  Listener listener(settings.listen);
  services.start();

  const std::string& host = settings.listen.host;
  const std::string shown_host = host == "0.0.0.0" || host == "::"     ? "localhost"
                                 : host.find(':') == std::string::npos ? host
                                                                       : "[" + host + "]";
  const std::string address =
      fmt::format("http{}://{}:{}/", settings.listen.certificate.empty() ? "" : "s", shown_host, listener.port());
  fmt::print("Serving {} at {}\n", services.workspace.root().native(), address);
  // Whatever is not a terminal may be a log.
  if (isatty(STDOUT_FILENO) != 0) {
    fmt::print("Sign in with this link, which works once:\n\n  {}#link={}\n\n", address, services.accounts.new_link());
  } else if (!services.accounts.has_admin_with_password()) {
    fmt::print("For a sign-in link, run: samovar account link {}\n", settings.folder);
  }
  std::fflush(stdout);
  std::ofstream(services.state / "address") << address;
  listener.serve([&](Request& request) { return respond(services, request); }, services.stopping.get_token());
  return 0;
}

}  // namespace samovar::server
