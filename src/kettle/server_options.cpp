#include "kettle/server_options.hpp"

#include "base/strings.hpp"
#include "connect/file_operations.hpp"
#include "connect/remote/remote_files.hpp"
#include "kettle/password.hpp"

namespace samovar::kettle {
namespace {

constexpr int64_t socks_port = 1080, http_port = 80, highest_port = 65535;
constexpr size_t largest_key = size_t{1} << 20;

// It goes into a URL, and must not change what that means.
std::string checked_host(const std::string& text) {
  require_no_variables(text);
  const std::string host(trimmed(text));
  if (host.find_first_of("/@?#\\ ") != std::string::npos)
    throw invalid("the server's name must be only a name or an address, not a URL");
  return std::ranges::count(host, ':') > 1 && !host.starts_with('[') ? "[" + host + "]" : host;
}

int checked_port(std::optional<int64_t> port) {
  if (port.value_or(0) < 0 || port.value_or(0) > highest_port) throw invalid("{} is no port", port.value_or(0));
  return static_cast<int>(port.value_or(0));
}

remote::Login login_of(const Account& account, const Caller& caller) {
  remote::Login login = caller.files.remote().access().login(caller.is_cancelled);
  login.host = checked_host(account.host);
  login.port = checked_port(account.port);
  require_no_variables(login.user = account.user);
  login.password = password_from(account.password, caller.variables);
  return login;
}

}  // namespace

std::unique_ptr<remote::FileServer> connect_ftp(const Account& account, const FtpSettings& settings,
                                                const Caller& caller) {
  remote::Login login = login_of(account, caller);
  if (settings.timeout > 0)
    login.timeout = std::chrono::ceil<std::chrono::seconds>(std::chrono::milliseconds(settings.timeout));
  if (!settings.socks_host.empty()) {
    login.proxy = {
        fmt::format("socks5h://{}:{}", checked_host(settings.socks_host), settings.socks_port.value_or(socks_port)),
        settings.socks_user, password_from(settings.socks_password, caller.variables)};
  }
  if (!account.proxy_host.empty()) {
    if (settings.tls != remote::FtpTls::None)
      throw unsupported("FTPS through an FTP proxy is not supported").at({.option = "proxy_host"});
    // An FTP proxy learns the server from the user's name.
    login.user += "@" + login.host + (account.proxy_user.empty() ? "" : " " + account.proxy_user);
    if (!account.proxy_password.empty())
      login.password += " " + password_from(account.proxy_password, caller.variables);
    login.host = checked_host(account.proxy_host);
    login.port = checked_port(account.proxy_port);
  }
  const bool is_unicode = settings.charset.empty() || settings.charset == "US-ASCII";
  return remote::ftp_server(std::move(login), {settings.tls, settings.is_active, !settings.is_binary,
                                               is_unicode ? "UTF-8" : settings.charset});
}

remote::Login ssh_login(const Account& account, const SshSettings& settings, const Caller& caller) {
  remote::Login login = login_of(account, caller);
  if (login.user.empty()) throw invalid("it needs a value").at({.option = "username"});
  login.compresses = settings.compression == "zlib";
  if (settings.uses_key) {
    require_no_variables(settings.key_file.text);
    login.private_key = at_place({.option = "keyfilename"}, [&] {
      return caller.files.open(caller.files.resolve(settings.key_file.text))->read_all(largest_key);
    });
    login.passphrase = password_from(settings.passphrase, caller.variables);
  }
  if (account.proxy_host.empty()) return login;
  const bool is_socks = settings.proxy_type == "SOCKS5";
  login.proxy = {fmt::format("{}://{}:{}", is_socks ? "socks5h" : "http", checked_host(account.proxy_host),
                             account.proxy_port.value_or(is_socks ? socks_port : http_port)),
                 account.proxy_user, password_from(account.proxy_password, caller.variables)};
  return login;
}

std::string server_folder(remote::FileServer& server, const std::string& name, bool creates) {
  require_no_variables(name);
  std::string folder = replace_all(name, "\\", "/");
  while (folder.size() > 1 && folder.ends_with('/')) folder.pop_back();
  if (creates) server.make_folders(folder);
  if (!creates && !folder.empty() && !server.facts(folder).is_folder)
    throw environment("the server has no folder \"{}\"", folder);
  return folder;
}

void SftpPutSettings::require_destination(const FileSystem& files, const std::string& destination) const {
  if (after == AfterPut::Move && !creates_destination && !files.is_folder(destination)) {
    throw environment("the folder \"{}\" does not exist", destination);
  }
}

bool SftpPutSettings::finish(const FileSystem& files, const std::string& path, const std::string& destination) const {
  if (after == AfterPut::Move) {
    move_file(files, path, remote::path_in(destination, base_name(path)));
  } else if (after == AfterPut::Delete || removes) {
    remove_file(files, path);
  } else {
    return adds_result;
  }
  return false;
}

}  // namespace samovar::kettle
