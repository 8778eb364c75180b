#include <fcntl.h>
#include <sys/stat.h>

#include <deque>

#include "connect/remote/ssh.hpp"

namespace samovar::remote {
namespace {

// The size that every server must take.
constexpr size_t piece_size = 32 << 10, most_pieces_asked = 64;

using Attributes = std::unique_ptr<sftp_attributes_struct, void (*)(sftp_attributes)>;
using File = std::unique_ptr<sftp_file_struct, int (*)(sftp_file)>;

FileFacts facts_from(const Attributes& file) {
  const bool is_folder = file->type == SSH_FILEXFER_TYPE_DIRECTORY;
  return found(is_folder, is_folder ? 0 : static_cast<int64_t>(file->size), int64_t{file->mtime} * 1000);
}

class Sftp final : public FileServer {
 public:
  explicit Sftp(Login login)
      : FileServer(login),
        session_(std::move(login)),
        sftp_(session_.watched([&] { return ssh_.sftp_new(session_.handle()); }), ssh_.sftp_free) {
    if (!sftp_ || session_.watched([&] { return ssh_.sftp_init(sftp_.get()); }) != SSH_OK)
      throw session_.failure("start SFTP");
  }

  bool has_folders() const override { return true; }

  FileFacts facts(const std::string& path) override {
    const Attributes file = attributes(path);
    return file ? facts_from(file) : FileFacts();
  }

  bool download(const std::string& path, ByteSink& to) override {
    const Attributes known = attributes(path);
    if (!known) return false;
    const File file = open(path, O_RDONLY, 0, "get");
    std::string piece(piece_size, '\0');
    std::deque<int> asked;
    const auto receive = [&] {
      const int count =
          session_.watched([&] { return ssh_.sftp_async_read(file.get(), piece.data(), piece_size, asked.front()); });
      require(count >= 0, "get", path);
      asked.pop_front();
      return static_cast<size_t>(count);
    };
    // Many pieces are asked for at once, so that the speed does not depend on the distance.
    for (uint64_t done = 0;;) {
      while (asked.empty() || (asked.size() < most_pieces_asked && done + (asked.size() * piece_size) < known->size)) {
        asked.push_back(session_.watched([&] { return ssh_.sftp_async_read_begin(file.get(), piece_size); }));
        require(asked.back() >= 0, "get", path);
      }
      const size_t count = receive();
      if (count == 0 && done < known->size)
        throw environment("\"{}\" at {} ended after {} of its {} bytes", path, login().host, done, known->size);
      if (count == 0) return true;
      to.write({piece.data(), count});
      done += count;
      if (count == piece_size) continue;
      // The later pieces would leave a gap.
      while (!asked.empty()) receive();
      ssh_.sftp_seek64(file.get(), done);
    }
  }

  void remove(const std::string& path, bool is_folder) override {
    perform(is_folder ? ssh_.sftp_rmdir : ssh_.sftp_unlink, "delete", path);
  }

 private:
  std::vector<Item> items(const std::string& folder) override {
    const auto start = [&] { return ssh_.sftp_opendir(sftp_.get(), folder.empty() ? "." : folder.c_str()); };
    const std::unique_ptr<sftp_dir_struct, int (*)(sftp_dir)> listing(session_.watched(start), ssh_.sftp_closedir);
    require(listing != nullptr, "list", folder);
    std::vector<Item> items;
    while (Attributes file{session_.watched([&] { return ssh_.sftp_readdir(sftp_.get(), listing.get()); }),
                           ssh_.sftp_attributes_free}) {
      const std::string name = file->name;
      const bool is_link = file->type == SSH_FILEXFER_TYPE_SYMLINK;
      if (is_link) file = attributes(path_in(folder, name));
      if (file && !(is_link && facts_from(file).is_folder))
        items.push_back({name, facts_from(file).is_folder, facts_from(file)});
    }
    require(ssh_.sftp_dir_eof(listing.get()) != 0, "list", folder);
    return items;
  }

  void upload(ByteSource& from, const std::string& path, const std::string& replaced) override {
    // An account that may only drop files cannot look at them.
    const Attributes old(session_.watched([&] { return ssh_.sftp_stat(sftp_.get(), replaced.c_str()); }),
                         ssh_.sftp_attributes_free);
    File file = open(path, O_WRONLY | O_CREAT | O_TRUNC, old ? old->permissions & ACCESSPERMS : DEFFILEMODE, "write");
    std::string piece(piece_size, '\0');
    while (const size_t count = from.read(piece.data(), piece.size())) {
      require(session_.watched([&] { return ssh_.sftp_write(file.get(), piece.data(), count); }) ==
                  static_cast<ssize_t>(count),
              "write", path);
    }
    require(session_.watched([&] { return ssh_.sftp_close(file.release()); }) == SSH_OK, "write", path);
  }

  void rename(const std::string& from, const std::string& to) override {
    perform(ssh_.sftp_rename, "rename", from, to.c_str());
  }
  void make_folder(const std::string& path) override {
    perform(ssh_.sftp_mkdir, "create the folder", path, ACCESSPERMS);
  }

  void require(bool is_fine, std::string_view action, const std::string& path) const {
    if (!is_fine) throw session_.failure(fmt::format("{} \"{}\"", action, path));
  }

  void perform(auto function, std::string_view action, const std::string& path, auto... more) {
    require(session_.watched([&] { return function(sftp_.get(), path.c_str(), more...); }) == SSH_OK, action, path);
  }

  // Null if there is no such file.
  Attributes attributes(const std::string& path) {
    sftp_->errnum = SSH_FX_OK;  // A broken connection leaves the last one.
    Attributes file(session_.watched([&] { return ssh_.sftp_stat(sftp_.get(), path.empty() ? "." : path.c_str()); }),
                    ssh_.sftp_attributes_free);
    require(file || ssh_.sftp_get_error(sftp_.get()) == SSH_FX_NO_SUCH_FILE ||
                ssh_.sftp_get_error(sftp_.get()) == SSH_FX_NO_SUCH_PATH,
            "find", path);
    return file;
  }

  File open(const std::string& path, int flags, mode_t mode, std::string_view action) {
    File file(session_.watched([&] { return ssh_.sftp_open(sftp_.get(), path.c_str(), flags, mode); }),
              ssh_.sftp_close);
    require(file != nullptr, action, path);
    return file;
  }

  const Libssh& ssh_ = libssh();
  SshSession session_;
  std::unique_ptr<sftp_session_struct, void (*)(sftp_session)> sftp_;
};

}  // namespace

std::unique_ptr<FileServer> sftp_server(Login login) { return std::make_unique<Sftp>(std::move(login)); }

}  // namespace samovar::remote
