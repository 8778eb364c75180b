#include "kettle/row_files.hpp"

#include "base/error.hpp"

namespace samovar::kettle {
namespace {

std::string file_named(FileSystem& files, const std::string& name, std::string_view role) {
  if (name.empty()) throw invalid("the name of the {} file is empty", role);
  std::string path = files.resolve(name);
  files.publish(path);
  if (files.is_folder(path)) throw invalid("the {} \"{}\" is a folder", role, path);
  return path;
}

}  // namespace

std::string source_file(FileSystem& files, const std::string& name) {
  std::string path = file_named(files, name, "source");
  if (!files.exists(path)) throw environment("\"{}\" does not exist", path);
  return path;
}

std::string target_file(FileSystem& files, const std::string& name, bool makes_folder) {
  std::string path = file_named(files, name, "target");
  if (!makes_folder && !files.is_folder(folder_of(path)))
    throw environment("the folder \"{}\" does not exist", folder_of(path));
  return path;
}

}  // namespace samovar::kettle
