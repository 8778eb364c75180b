#pragma once

#include <libssh/libssh.h>
#include <libssh/sftp.h>

#include <atomic>
#include <thread>

#include "base/shared_library.hpp"
#include "connect/remote/file_server.hpp"

namespace samovar::remote {

// Not libcurl's SFTP: Debian builds that on a libssh2 whose RSA signatures current servers refuse.
struct Libssh {
  SharedLibrary library{"libssh.so.4", "libssh-4"};
  SAMOVAR_IMPORT(sftp_async_read);
  SAMOVAR_IMPORT(sftp_async_read_begin);
  SAMOVAR_IMPORT(sftp_attributes_free);
  SAMOVAR_IMPORT(sftp_close);
  SAMOVAR_IMPORT(sftp_closedir);
  SAMOVAR_IMPORT(sftp_dir_eof);
  SAMOVAR_IMPORT(sftp_free);
  SAMOVAR_IMPORT(sftp_get_error);
  SAMOVAR_IMPORT(sftp_init);
  SAMOVAR_IMPORT(sftp_mkdir);
  SAMOVAR_IMPORT(sftp_new);
  SAMOVAR_IMPORT(sftp_open);
  SAMOVAR_IMPORT(sftp_opendir);
  SAMOVAR_IMPORT(sftp_readdir);
  SAMOVAR_IMPORT(sftp_rename);
  SAMOVAR_IMPORT(sftp_rmdir);
  SAMOVAR_IMPORT(sftp_seek64);
  SAMOVAR_IMPORT(sftp_stat);
  SAMOVAR_IMPORT(sftp_unlink);
  SAMOVAR_IMPORT(sftp_write);
  SAMOVAR_IMPORT(ssh_channel_free);
  SAMOVAR_IMPORT(ssh_channel_get_exit_status);
  SAMOVAR_IMPORT(ssh_channel_is_eof);
  SAMOVAR_IMPORT(ssh_channel_new);
  SAMOVAR_IMPORT(ssh_channel_open_session);
  SAMOVAR_IMPORT(ssh_channel_read_timeout);
  SAMOVAR_IMPORT(ssh_channel_request_exec);
  SAMOVAR_IMPORT(ssh_channel_send_eof);
  SAMOVAR_IMPORT(ssh_clean_pubkey_hash);
  SAMOVAR_IMPORT(ssh_connect);
  SAMOVAR_IMPORT(ssh_disconnect);
  SAMOVAR_IMPORT(ssh_free);
  SAMOVAR_IMPORT(ssh_get_error);
  SAMOVAR_IMPORT(ssh_get_fingerprint_hash);
  SAMOVAR_IMPORT(ssh_get_publickey_hash);
  SAMOVAR_IMPORT(ssh_get_server_publickey);
  SAMOVAR_IMPORT(ssh_get_fd);
  SAMOVAR_IMPORT(ssh_is_connected);
  SAMOVAR_IMPORT(ssh_key_free);
  SAMOVAR_IMPORT(ssh_new);
  SAMOVAR_IMPORT(ssh_options_set);
  SAMOVAR_IMPORT(ssh_pki_import_privkey_base64);
  SAMOVAR_IMPORT(ssh_session_is_known_server);
  SAMOVAR_IMPORT(ssh_session_update_known_hosts);
  SAMOVAR_IMPORT(ssh_string_free_char);
  SAMOVAR_IMPORT(ssh_userauth_kbdint);
  SAMOVAR_IMPORT(ssh_userauth_kbdint_getnprompts);
  SAMOVAR_IMPORT(ssh_userauth_kbdint_setanswer);
  SAMOVAR_IMPORT(ssh_userauth_list);
  SAMOVAR_IMPORT(ssh_userauth_none);
  SAMOVAR_IMPORT(ssh_userauth_password);
  SAMOVAR_IMPORT(ssh_userauth_publickey);
  SAMOVAR_IMPORT(ssh_userauth_publickey_auto);
};

const Libssh& libssh();

// A session that is logged in. The server's key is trusted on first use, and must stay the same from then on. Used by
// one thread at a time. Throws Error.
class SshSession {
 public:
  struct Output {
    std::string text, errors;
    int status;
  };

  explicit SshSession(Login login);
  SshSession(const SshSession&) = delete;
  ~SshSession();

  // However long it takes.
  Output execute(const std::string& command);

  ssh_session handle() const { return session_.get(); }
  // Returns what `call` returns. If it takes longer than the login's time-out, or the run ends, the connection is cut,
  // since libssh would wait for ever.
  template <class Call>
  auto watched(const Call& call) {
    throw_if_broken();
    deadline_ = Clock::now() + login_.timeout;
    const auto result = call();
    deadline_ = Clock::time_point::max();
    return result;
  }
  // With the session's last error. Throws Cancelled if that was the cause.
  Error failure(std::string_view action) const;

 private:
  using Clock = std::chrono::steady_clock;

  void connect();
  void throw_if_broken() const;
  void watch(const std::stop_token& stop, int socket);
  void check_host_key();
  void log_in();
  int authenticate(const std::function<int()>& call);
  int offer_key();
  int offer_password();

  Login login_;
  Curl tunnel_;
  std::unique_ptr<ssh_session_struct, void (*)(ssh_session)> session_;
  std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
  bool has_connected_ = false;
  std::atomic<bool> has_timed_out_ = false;
  std::jthread watcher_;
};

}  // namespace samovar::remote
