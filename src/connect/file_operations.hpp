#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// Changes to whole files and folders, which take effect at once. Paths are resolved, and local unless a FileSystem is
// given. All throw Error.
namespace samovar {

class ByteSink;
class ByteSource;
class FileSystem;
class LocalFile;

struct FolderItem {
  std::string path;
  std::string relative;  // To the folder that was listed.
  bool is_folder;
};

// Sorted, with a subfolder after its content. Links to folders are left out.
std::vector<FolderItem> folder_items(const std::string& folder, bool with_subfolders);

// With the folders above it.
void create_folder(const std::string& path);
// These two create the folder of `to`, and replace a file there only with a complete one.
void copy_file(const std::string& from, const std::string& to);
void move_file(const std::string& from, const std::string& to);
// So does this, with what `write` writes.
void write_file(const std::string& path, const std::function<void(ByteSink&)>& write);
// A file, a link or an empty folder.
void remove_file(const std::string& path);
// With all its content. Refuses the root, the home and the working folder, and those above them.
void remove_folder(const std::string& path);

bool have_same_bytes(const std::string& first, const std::string& second);
void set_modified(const std::string& path, int64_t millis);
// Whether another process holds a lock on it.
bool is_locked(const std::string& path);
// Locks it until it is closed, unless another has.
bool try_lock(const LocalFile& file);
// For a copy whose source may be gone a moment later. Does nothing for an address.
void flush_to_disk(const std::string& path);
void copy_bytes(ByteSource& from, ByteSink& to, const std::function<void()>& between_pieces = [] {});

// The same for any path, as steps and entries need them.
std::vector<FolderItem> folder_items(const FileSystem& files, const std::string& folder, bool with_subfolders);
void create_folder(const FileSystem& files, const std::string& path);
void copy_file(const FileSystem& files, const std::string& from, const std::string& to);
void move_file(const FileSystem& files, const std::string& from, const std::string& to);
void write_file(const FileSystem& files, const std::string& path, const std::function<void(ByteSink&)>& write);
void remove_file(const FileSystem& files, const std::string& path);
void remove_folder(const FileSystem& files, const std::string& path);
bool have_same_bytes(const FileSystem& files, const std::string& first, const std::string& second);

}  // namespace samovar
