#pragma once

#include "connect/remote/file_server.hpp"
#include "document/options.hpp"
#include "document/variables.hpp"

// How the FTP, SFTP and SSH entries and steps name their server. Their options derive from these.
namespace samovar::kettle {

// Where a connection is made: in a step or in an entry.
struct Caller {
  const FileSystem& files;
  const Variables& variables;
  std::function<bool()> is_cancelled;
};

struct Account {
  std::string host, user, password;
  std::optional<int64_t> port, proxy_port;
  std::string proxy_host, proxy_user, proxy_password;

  // Kettle spells the tags of each kind of entry differently.
  template <class T>
  static void describe(OptionSet<T>& set, std::string_view port_tag, bool has_underscores) {
    set.add("servername", &T::host).variables().required().doc("Name or address of the server.");
    set.add("port", &T::port).tag(port_tag).variables().doc("Its port.");
    set.add("username", &T::user).variables().doc("User to log in as.");
    set.add("password", &T::password).doc("Password of that user.");
    set.add("proxy_host", &T::proxy_host)
        .tag(has_underscores ? "proxy_host" : "proxyHost")
        .variables()
        .doc("Proxy to go through.");
    set.add("proxy_port", &T::proxy_port)
        .tag(has_underscores ? "proxy_port" : "proxyPort")
        .variables()
        .doc("Its port.");
    set.add("proxy_username", &T::proxy_user)
        .tag(has_underscores ? "proxy_username" : "proxyUsername")
        .variables()
        .doc("User of the proxy.");
    set.add("proxy_password", &T::proxy_password)
        .tag(has_underscores ? "proxy_password" : "proxyPassword")
        .doc("Password of that user.");
  }
};

struct FtpSettings {
  remote::FtpTls tls = remote::FtpTls::None;
  bool is_binary = false, is_active = false;
  int64_t timeout = 10'000;
  std::string charset, socks_host, socks_user, socks_password;
  std::optional<int64_t> socks_port;

  template <class T>
  static void describe(OptionSet<T>& set, std::string_view tls_tag = "connection_type") {
    using enum remote::FtpTls;
    set.add("connection_type", &T::tls,
            {{"FTP_CONNECTION", None},
             {"AUTH_TLS_FTP_CONNECTION", Explicit},
             {"AUTH_SSL_FTP_CONNECTION", Explicit},
             {"IMPLICIT_TLS_FTP_CONNECTION", Implicit},
             {"IMPLICIT_SSL_FTP_CONNECTION", Implicit},
             {"IMPLICIT_TLS_WITH_CRYPTED_DATA_FTP_CONNECTION", Implicit},
             {"IMPLICIT_SSL_WITH_CRYPTED_DATA_FTP_CONNECTION", Implicit}})
        .tag(tls_tag)
        .doc("For FTPS: how TLS starts. It always covers the files too.");
    set.add("binary", &T::is_binary).doc("Leaves line ends as they are.");
    set.add("active", &T::is_active).doc("The server opens the data connections.");
    set.add("timeout", &T::timeout).doc("Milliseconds to wait for the server. 0 is five minutes.");
    set.add("control_encoding", &T::charset).doc("Encoding of the files' names.");
    set.add("socksproxy_host", &T::socks_host).variables().doc("SOCKS proxy to go through.");
    set.add("socksproxy_port", &T::socks_port).variables().doc("Its port.");
    set.add("socksproxy_username", &T::socks_user).variables().doc("User of that proxy.");
    set.add("socksproxy_password", &T::socks_password).doc("Password of that user.");
  }
};

struct SshSettings {
  bool uses_key = false;
  FilePath key_file;
  std::string passphrase, compression, proxy_type;

  template <class T>
  static void describe_key(OptionSet<T>& set, std::string_view uses_key_tag, std::string_view passphrase_tag) {
    set.add("use_key", &T::uses_key).tag(uses_key_tag).doc("Logs in with a private key.");
    set.add("keyfilename", &T::key_file).doc("File of that key.");
    set.add("key_password", &T::passphrase).tag(passphrase_tag).doc("Its passphrase.");
  }
  template <class T>
  static void describe(OptionSet<T>& set) {
    Account::describe(set, "serverport", false);
    describe_key(set, "usekeyfilename", "keyfilepass");
    set.add("compression", &T::compression).doc("none or zlib.");
    set.add("proxyType", &T::proxy_type).doc("HTTP or SOCKS5.");
  }
};

// What becomes of a file once it is on the server.
enum class AfterPut { Nothing, Delete, Move };

struct SftpPutSettings {
  AfterPut after = AfterPut::Nothing;
  bool removes = false, adds_result = false, creates_remote_folder = false, creates_destination = false;

  template <class T>
  static void describe(OptionSet<T>& set) {
    set.add("createRemoteFolder", &T::creates_remote_folder).doc("Makes the server's folder if it is missing.");
    set.add("aftersftpput", &T::after,
            {{"nothing", AfterPut::Nothing}, {"delete", AfterPut::Delete}, {"move", AfterPut::Move}})
        .lenient()
        .doc("What becomes of a file that was sent.");
    set.add("remove", &T::removes).doc("The old spelling of delete.");
    set.add("createdestinationfolder", &T::creates_destination).doc("Makes the folder that files are moved to.");
    set.add("addFilenameResut", &T::adds_result).doc("Adds each file that stays to the result files.");
  }

  // Does that. True if the file is for the result.
  bool finish(const FileSystem& files, const std::string& path, const std::string& destination) const;
  void require_destination(const FileSystem& files, const std::string& destination) const;
};

std::unique_ptr<remote::FileServer> connect_ftp(const Account& account, const FtpSettings& settings,
                                                const Caller& caller);
remote::Login ssh_login(const Account& account, const SshSettings& settings, const Caller& caller);

// The folder as the server is told it. Throws unless it exists or may be created.
std::string server_folder(remote::FileServer& server, const std::string& name, bool creates = false);

}  // namespace samovar::kettle
