#pragma once

#include "connect/curl.hpp"
#include "connect/file_facts.hpp"

namespace samovar::remote {

struct Login {
  std::string host;
  int port = 0;  // 0 for the protocol's own.
  std::string user, password;
  std::string private_key, passphrase;  // For SSH: the key itself, not its file.
  std::optional<Proxy> proxy;
  std::chrono::seconds timeout{300};  // For a server that makes no progress.
  bool compresses = false;

  std::string ca_file, known_hosts;
  bool uploads_in_place = false;  // For accounts that may not rename.
  std::function<bool()> is_cancelled;
  std::function<void(const std::string&)> tell;  // For the log.

  // With all of the above that libcurl needs.
  CurlRequest request(std::string url, std::string protocols) const;
};

struct Item {
  std::string name;
  bool is_folder = false;
  std::optional<FileFacts> facts;  // If the listing gives them all.
};

// The files of one account, or of an archive. A path that does not start with "/" starts in the home folder, which is
// "". Used by one thread at a time. Throws Error.
class FileServer {
 public:
  virtual ~FileServer() = default;

  // Sorted, and without links to folders. No name can lead out of the folder.
  std::vector<Item> list(const std::string& folder);
  virtual FileFacts facts(const std::string& path) = 0;
  // False if there is no such file. Throws unless all of it arrived.
  virtual bool download(const std::string& path, ByteSink& to) = 0;

  // The file appears, or is replaced, only when it is complete.
  virtual void put(ByteSource& from, const std::string& path);
  // Replaces a file that is there.
  void move(const std::string& from, const std::string& to);
  virtual void remove(const std::string& path, bool is_folder);
  // With those above it.
  virtual void make_folders(const std::string& path);
  // Otherwise a file can be put anywhere, and cannot be moved.
  virtual bool has_folders() const { return false; }

 protected:
  explicit FileServer(Login login = {}) : login_(std::move(login)) {}

  virtual std::vector<Item> items(const std::string& folder) = 0;
  // The new file gets the permissions of `replaced`, where the protocol has any.
  virtual void upload(ByteSource& from, const std::string& path, const std::string& replaced);
  virtual void rename(const std::string& from, const std::string& to);
  virtual void make_folder(const std::string& path);
  const Login& login() const { return login_; }

 private:
  Login login_;
};

// `name` in `folder`, unless it starts with "/".
std::string path_in(const std::string& folder, const std::string& name);
inline FileFacts found(bool is_folder, int64_t size = 0, int64_t modified = 0) {
  return {true, is_folder, true, true, size, modified};
}

enum class FtpTls { None, Explicit, Implicit };

struct FtpManner {
  FtpTls tls = FtpTls::None;
  bool is_active = false;
  bool is_text = false;           // Line ends are converted.
  std::string charset = "UTF-8";  // Of names.
};

struct Bucket {
  std::string name, region;
  std::string endpoint;  // Empty for Amazon's.
  std::string session_token;
};

std::unique_ptr<FileServer> ftp_server(Login login, FtpManner manner);
std::unique_ptr<FileServer> sftp_server(Login login);
std::unique_ptr<FileServer> web_server(const std::string& scheme, Login login);
// The login's user and password are the access key and its secret.
std::unique_ptr<FileServer> s3_server(Bucket bucket, Login login);
std::unique_ptr<FileServer> archive_server(const FileSystem& files, const std::string& archive, bool is_gzip);

}  // namespace samovar::remote
