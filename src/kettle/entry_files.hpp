#pragma once

#include "connect/file_facts.hpp"
#include "connect/file_operations.hpp"
#include "kettle/entry.hpp"

namespace samovar {
class JavaRegex;
}

// What the entries that work on files have in common.
namespace samovar::kettle {

// A Java regular expression for a whole name. An empty one accepts every name, and excludes none.
class NamePattern {
 public:
  explicit NamePattern(const std::string& pattern);

  bool accepts(std::string_view name) const { return !regex_ || excludes(name); }
  bool excludes(std::string_view name) const;

 private:
  std::shared_ptr<const JavaRegex> regex_;
};

// A file, or a folder with a pattern for its files.
struct FileLine {
  FilePath path;
  std::string pattern;

  static void describe(OptionSet<FileLine>& set);
};

struct FileLines {
  std::vector<FileLine> listed;
  bool from_rows = false, with_subfolders = false;

  static void describe(OptionSet<FileLines>& set);
  // Without those that name no path.
  std::vector<FileLine> lines(const EntryContext& entry) const;
};

struct TransferLine {
  FilePath source, destination;
  std::string pattern;

  static void describe(OptionSet<TransferLine>& set);
};

// The options of Copy files and Move files.
struct Transfers {
  std::vector<TransferLine> listed;
  bool from_rows = false, with_subfolders = false, to_file = false, creates_folder = false, adds_result = false;

  static void describe(OptionSet<Transfers>& set);
  // Without those that lack a source or a destination.
  std::vector<TransferLine> lines(const EntryContext& entry) const;

  struct Pair {
    std::string from, to;
    bool is_folder;
  };
  // What one line stands for. Throws if its source or its destination's folder is missing.
  std::vector<Pair> pairs(const TransferLine& line, bool with_folders, EntryContext& entry) const;
};

// The first `count` values of each result row, with variables replaced. Missing ones are "".
std::vector<std::vector<std::string>> row_values(const EntryContext& entry, size_t count);

// The file itself, or the files in the folder whose names the pattern accepts. Nothing if it does not exist.
std::vector<std::string> matching_files(const std::string& path, const std::string& pattern, bool with_subfolders,
                                        EntryContext& entry);

// Throws unless the folder exists or may be created.
void prepare_folder(const std::string& path, bool creates, EntryContext& entry);

// Counts the files that an entry did and failed, to say whether that is a success.
struct SuccessRule {
  enum class Kind { NoErrors, AtLeast, FewErrors };

  Kind kind = Kind::NoErrors;
  int limit = 10;

  static void describe(OptionSet<SuccessRule>& set);
};

class Tally {
 public:
  Tally(const SuccessRule& rule, EntryContext& entry) : rule_(rule), entry_(entry) {}

  // Runs `work`, unless the entry has failed already, and counts an Error that it throws. True if it ran and threw
  // none.
  bool attempt(const std::function<void()>& work);
  bool is_success() const;

  int64_t done = 0;

 private:
  SuccessRule rule_;
  EntryContext& entry_;
  bool has_given_up_ = false;
};

}  // namespace samovar::kettle
