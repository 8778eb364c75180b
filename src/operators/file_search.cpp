#include "operators/file_search.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "connect/file_facts.hpp"
#include "expr/regex/java_regex.hpp"

namespace samovar {
namespace {

std::optional<JavaRegex> compiled(const std::string& pattern) {
  if (pattern.empty()) return std::nullopt;
  try {
    return JavaRegex(pattern, JavaRegex::Extent::Whole);
  } catch (Error& error) {
    if (pattern.starts_with('*')) error.message += "\n  A wildcard is a regular expression: write .*\\.csv for *.csv.";
    throw;
  }
}

class Finder {
 public:
  Finder(const FileSystem& files, const FileSearch& search)
      : files_(files), search_(search), wildcard_(compiled(search.wildcard)), exclusion_(compiled(search.exclusion)) {}

  void visit(const std::string& folder, const FileFacts& facts) {
    if (std::ranges::count(above_, facts.identity) > 0) return;
    above_.push_back(facts.identity);
    for (const std::string& path : files_.list(folder)) {
      const std::string name = base_name(path);
      const bool is_named = (!wildcard_ || wildcard_->find(name)) && !(exclusion_ && exclusion_->find(name));
      if (!is_named && !search_.subfolders) continue;
      const FileFacts entry = facts_of(files_, path);
      const EntryKind unwanted = entry.is_folder ? EntryKind::Files : EntryKind::Folders;
      if (is_named && entry.exists && search_.kind != unwanted) found.push_back(path);
      if (entry.is_folder && search_.subfolders) visit(path, entry);
    }
    above_.pop_back();
  }

  std::vector<std::string> found;

 private:
  const FileSystem& files_;
  const FileSearch& search_;
  std::optional<JavaRegex> wildcard_, exclusion_;
  std::vector<std::pair<uint64_t, uint64_t>> above_;
};

}  // namespace

std::vector<std::string> find_in_folder(const FileSystem& files, const std::string& folder, const FileSearch& search) {
  Finder finder(files, search);
  finder.visit(folder, facts_of(files, folder));
  std::ranges::sort(finder.found);
  return std::move(finder.found);
}

}  // namespace samovar
