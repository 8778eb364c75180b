#include "connect/remote/access.hpp"

#include <filesystem>

#include "base/local_file.hpp"
#include "base/strings.hpp"
#include "connect/paths.hpp"

namespace samovar::remote {
namespace {

constexpr int implicit_ftps_port = 990;

// The settings of one profile in AWS's file of credentials.
std::map<std::string, std::string> profile_in(const std::string& path, const std::string& profile) {
  std::map<std::string, std::string> settings;
  std::error_code missing;
  if (!std::filesystem::exists(path, missing)) return settings;
  bool is_inside = false;
  for (const std::string& whole : split(read_small_file(path), "\n")) {
    const std::string_view line = trimmed(whole);
    const size_t equals = line.find('=');
    if (line.starts_with('[')) is_inside = line == "[" + profile + "]";
    if (is_inside && equals != std::string_view::npos)
      settings.emplace(trimmed(line.substr(0, equals)), trimmed(line.substr(equals + 1)));
  }
  return settings;
}

}  // namespace

std::shared_ptr<const Access> Access::with(Lookup variables) const {
  const auto access = std::make_shared<Access>(*this);
  access->variables_ = std::move(variables);
  return access;
}

std::string Access::setting(const std::string& name) const {
  const std::string value = variables_(name);
  const char* inherited = std::getenv(name.c_str());
  return value.empty() && inherited != nullptr ? inherited : value;
}

// As vfs.sftp.identity.HOST, or else vfs.sftp.identity.
std::string Access::vfs_setting(const Address& address, const std::string& name) const {
  for (const std::string& ending : {"." + address.host, std::string()}) {
    for (const std::string& spelling : {name, fold_case(name)}) {
      if (std::string value = setting(fmt::format("vfs.{}.{}{}", address.scheme, spelling, ending)); !value.empty())
        return value;
    }
  }
  return {};
}

Login Access::login(std::function<bool()> is_cancelled) const {
  Login login{.ca_file = setting("SSL_CERT_FILE"),
              .known_hosts = setting("SAMOVAR_KNOWN_HOSTS"),
              .uploads_in_place = is_yes(setting("SAMOVAR_UPLOAD_IN_PLACE")),
              .is_cancelled = std::move(is_cancelled),
              .tell = [&log = log_](const std::string& text) { log.write(LogLevel::Minimal, "SSH", text); }};
  if (login.known_hosts.empty()) login.known_hosts = setting("HOME") + "/.ssh/known_hosts";
  return login;
}

void Access::keep_password(const Address& address) const {
  const std::scoped_lock lock(passwords_->mutex);
  if (!address.password.empty()) passwords_->by_server[address.server()] = address.password;
}

Bucket Access::bucket(const Address& address, Login& login) const {
  const auto first_of = [&](const std::string& name, const std::string& other, const std::string& otherwise) {
    const std::string value = setting(name).empty() ? setting(other) : setting(name);
    return value.empty() ? otherwise : value;
  };
  Bucket bucket{address.host, first_of("AWS_REGION", "AWS_DEFAULT_REGION", "us-east-1"),
                first_of("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "")};
  if (!login.user.empty()) return bucket;
  login.user = first_of("AWS_ACCESS_KEY_ID", "aws.accessKeyId", "");
  login.password = first_of("AWS_SECRET_ACCESS_KEY", "aws.secretKey", "");
  bucket.session_token = setting("AWS_SESSION_TOKEN");
  if (!login.user.empty()) return bucket;
  auto profile = profile_in(
      first_of("AWS_SHARED_CREDENTIALS_FILE", "AWS_CREDENTIAL_PROFILES_FILE", setting("HOME") + "/.aws/credentials"),
      first_of("AWS_PROFILE", "aws.profile", "default"));
  login.user = profile["aws_access_key_id"];
  login.password = profile["aws_secret_access_key"];
  bucket.session_token = profile["aws_session_token"];
  return bucket;
}

std::unique_ptr<FileServer> Access::connect(const Address& address, std::function<bool()> is_cancelled) const {
  Login own = login(std::move(is_cancelled));
  own.host = address.host;
  own.port = address.port;
  own.user = address.user;
  {
    const std::scoped_lock lock(passwords_->mutex);
    own.password = passwords_->by_server[address.server()];
  }
  if (address.is_web()) return web_server(address.scheme, std::move(own));
  if (address.scheme.starts_with("s3")) {
    Bucket settings = bucket(address, own);
    return s3_server(std::move(settings), std::move(own));
  }
  if (address.scheme == "sftp") {
    if (const std::string key = vfs_setting(address, "identity"); !key.empty())
      own.private_key = read_small_file(local_path(key, {}));
    own.passphrase = vfs_setting(address, "AuthKeyPassphrase");
    return sftp_server(std::move(own));
  }
  const std::string charset = vfs_setting(address, "ControlEncoding");
  const FtpTls tls = address.scheme == "ftp"              ? FtpTls::None
                     : address.port == implicit_ftps_port ? FtpTls::Implicit
                                                          : FtpTls::Explicit;
  return ftp_server(std::move(own), {.tls = tls,
                                     .is_active = vfs_setting(address, "PassiveMode") == "false",
                                     .charset = charset.empty() ? "UTF-8" : charset});
}

std::string Access::path_on_server(const Address& address) const {
  const bool has_home =
      address.scheme.find("ftp") != std::string::npos && vfs_setting(address, "UserDirIsRoot") != "false";
  return has_home ? address.path.substr(1) : address.path;
}

}  // namespace samovar::remote
