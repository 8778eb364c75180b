#include "kettle/entry_files.hpp"

namespace samovar::kettle {
namespace {

enum class Subject { All, Files, Folders, Matching };

struct Options {
  FilePath first, second;
  Subject subject = Subject::All;
  std::string pattern;
  bool with_subfolders = false, compares_sizes = false, compares_bytes = false;

  static void describe(OptionSet<Options>& set) {
    using enum Subject;
    set.add("filename1", &Options::first).required().doc("A folder or a file.");
    set.add("filename2", &Options::second).required().doc("The other.");
    set.add("compareonly", &Options::subject,
            {{"all", All}, {"only_files", Files}, {"only_folders", Folders}, {"specify", Matching}})
        .doc("What to compare.");
    set.add("wildcard", &Options::pattern).variables().doc("For `specify`, a regular expression for the names.");
    set.add("include_subfolders", &Options::with_subfolders).doc("Looks in subfolders too.");
    set.add("compare_filesize", &Options::compares_sizes).doc("Compares the sizes of files.");
    set.add("compare_filecontent", &Options::compares_bytes).doc("Compares their bytes.");
  }
};

// Kettle pairs them by their names alone, in whichever subfolder they are.
std::vector<FolderItem> items_in(const std::string& folder, const Options& options, EntryContext& entry) {
  const NamePattern pattern(options.subject == Subject::Matching ? options.pattern : "");
  std::vector<FolderItem> items = folder_items(entry.files(), folder, options.with_subfolders);
  std::erase_if(items, [&](const FolderItem& item) {
    return options.subject == (item.is_folder ? Subject::Files : Subject::Folders) ||
           !pattern.accepts(base_name(item.path));
  });
  std::ranges::stable_sort(items, {}, [](const FolderItem& item) { return base_name(item.path); });
  return items;
}

bool run(const Options& options, EntryContext& entry) {
  const std::string first = entry.path(options.first), second = entry.path(options.second);
  for (const std::string& path : {first, second}) {
    if (!entry.files().exists(path)) throw environment("\"{}\" does not exist", path);
  }
  if (entry.files().is_folder(first) != entry.files().is_folder(second)) return false;
  if (!entry.files().is_folder(first)) return have_same_bytes(entry.files(), first, second);
  return std::ranges::equal(
      items_in(first, options, entry), items_in(second, options, entry), [&](const FolderItem& a, const FolderItem& b) {
        entry.throw_if_stopped();
        if (base_name(a.path) != base_name(b.path) || a.is_folder != b.is_folder) return false;
        if (a.is_folder) return true;
        if (options.compares_sizes && facts_of(entry.files(), a.path).size != facts_of(entry.files(), b.path).size)
          return false;
        return !options.compares_bytes || have_same_bytes(entry.files(), a.path, b.path);
      });
}

const Entry registration = define_entry("FOLDERS_COMPARE", run).doc("True if two folders hold the same.");

}  // namespace
}  // namespace samovar::kettle
