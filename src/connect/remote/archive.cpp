#include <filesystem>
#include <map>

#include "connect/file_operations.hpp"
#include "connect/remote/file_server.hpp"
#include "connect/unpack.hpp"

namespace samovar::remote {
namespace {

class Archive final : public FileServer {
 public:
  Archive(const FileSystem& files, std::string path, bool is_gzip)
      : files_(files), path_(std::move(path)), is_gzip_(is_gzip) {
    const FileFacts whole = facts_of(files_, path_);
    if (!whole.exists) return;
    members_["/"].facts = found(true, 0, whole.modified);
    if (is_gzip) add("/" + std::filesystem::path(path_).stem().string(), {found(false, whole.size, whole.modified)});
    for (const ZipItem& item : is_gzip ? std::vector<ZipItem>() : zip_items(files_, path_)) {
      // From "/", so that ".." cannot lead anywhere.
      const std::string name = std::filesystem::path("/" + item.name).lexically_normal();
      if (name.ends_with('/') && name != "/") add(folder_of(name), {found(true, 0, item.wall_time)});
      if (!name.ends_with('/') && !name.starts_with("/__MACOSX/"))
        add(name, {found(false, item.size, item.wall_time), item});
    }
  }

  FileFacts facts(const std::string& path) override {
    const Member* member = find(path);
    return member == nullptr ? FileFacts() : member->facts;
  }

  bool download(const std::string& path, ByteSink& to) override {
    const Member* member = find(path);
    if (member == nullptr || (member->facts.is_folder && !is_gzip_)) return false;
    const auto copy = [&](const std::string& /*name*/, ByteSource& bytes) {
      copy_bytes(bytes, to);
      return false;
    };
    is_gzip_ ? unpack(files_, path_, Packing::Gzip, copy) : unpack_item(files_, path_, member->item, copy);
    return true;
  }

 private:
  struct Member {
    FileFacts facts;
    ZipItem item;
    std::vector<std::string> children;
  };

  void add(const std::string& path, Member member) {
    if (members_.contains(path)) return;
    const std::string folder = folder_of(path);
    add(folder, {found(true)});
    members_[folder].children.push_back(base_name(path));
    member.facts.is_writable = false;
    members_[path] = std::move(member);
  }

  // The content of a gzip file answers to any name.
  const Member* find(const std::string& path) const {
    const auto member = members_.find(path);
    if (member != members_.end()) return &member->second;
    return is_gzip_ && !members_.empty() ? &members_.rbegin()->second : nullptr;
  }

  std::vector<Item> items(const std::string& folder) override {
    const Member* member = find(folder);
    if (member == nullptr) throw environment("there is no folder \"{}\" in \"{}\"", folder, path_);
    std::vector<Item> items;
    for (const std::string& name : member->children) items.push_back({name, facts(path_in(folder, name)).is_folder});
    return items;
  }

  const FileSystem& files_;
  std::string path_;
  bool is_gzip_;
  std::map<std::string, Member> members_;
};

}  // namespace

std::unique_ptr<FileServer> archive_server(const FileSystem& files, const std::string& archive, bool is_gzip) {
  return std::make_unique<Archive>(files, archive, is_gzip);
}

}  // namespace samovar::remote
