#pragma once

#include <map>
#include <mutex>

#include "base/log.hpp"
#include "connect/remote/address.hpp"
#include "connect/remote/file_server.hpp"

namespace samovar::remote {

// What a run knows about getting into servers. Thread-safe.
class Access {
 public:
  // Gives "" for a variable that is not set.
  using Lookup = std::function<std::string(const std::string& name)>;

  Access(Log& log, Lookup variables) : log_(log), variables_(std::move(variables)) {}
  // For a run below: its own variables, and the same passwords.
  std::shared_ptr<const Access> with(Lookup variables) const;

  // A variable of the run, or else of the environment.
  std::string setting(const std::string& name) const;
  // A login with what all servers share: the known hosts, the trusted certificates, the way to upload.
  Login login(std::function<bool()> is_cancelled) const;

  // A resolved path has no password, so that no message or row shows it. It is kept here instead.
  void keep_password(const Address& address) const;
  std::unique_ptr<FileServer> connect(const Address& address, std::function<bool()> is_cancelled) const;
  // What that server calls the address's path.
  std::string path_on_server(const Address& address) const;

 private:
  struct Passwords {
    std::mutex mutex;
    std::map<std::string, std::string> by_server;
  };

  std::string vfs_setting(const Address& address, const std::string& name) const;
  Bucket bucket(const Address& address, Login& login) const;

  Log& log_;
  Lookup variables_;
  std::shared_ptr<Passwords> passwords_ = std::make_shared<Passwords>();
};

}  // namespace samovar::remote
