#include "connect/remote/file_server.hpp"

namespace samovar::remote {
namespace {

constexpr long first_failure = 300, not_found = 404, gone = 410;

class Web final : public FileServer {
 public:
  Web(const std::string& scheme, Login login)
      : FileServer(login),
        origin_(fmt::format("{}://{}{}", scheme, login.host, login.port == 0 ? "" : fmt::format(":{}", login.port))) {}

  bool download(const std::string& path, ByteSink& to) override {
    CurlRequest request = login().request(origin_ + path, origin_.starts_with("https") ? "https" : "http,https");
    request.download = [&](std::string_view bytes) { to.write(bytes); };
    const long status = curl_.perform(request).status;
    if (status == not_found || status == gone) return false;
    if (status >= first_failure)
      throw environment("cannot get \"{}{}\": the server answers with the status {}", origin_, path, status);
    return true;
  }

  // Many services do not answer HEAD, so RemoteFiles learns the facts by getting the file.
  FileFacts facts(const std::string& /*path*/) override { return {}; }

 private:
  std::vector<Item> items(const std::string& folder) override {
    throw unsupported("\"{}{}\" is a web address, which cannot be listed", origin_, folder);
  }

  std::string origin_;
  Curl curl_;
};

}  // namespace

std::unique_ptr<FileServer> web_server(const std::string& scheme, Login login) {
  return std::make_unique<Web>(scheme, std::move(login));
}

}  // namespace samovar::remote
