#include "kettle/entry_files.hpp"

#include <filesystem>

#include "expr/regex/java_regex.hpp"

namespace samovar::kettle {
namespace {

// Spoon leaves these marks in front of the paths of Copy files.
FilePath without_mark(FilePath path) {
  for (const std::string_view mark : {"EMPTY_SOURCE_URL-", "EMPTY_DEST_URL-"}) {
    if (path.text.starts_with(mark)) path.text.erase(0, path.text.find('-', mark.size()) + 1);
  }
  return path;
}

}  // namespace

NamePattern::NamePattern(const std::string& pattern)
    : regex_(pattern.empty() ? nullptr : std::make_shared<JavaRegex>(pattern, JavaRegex::Extent::Whole)) {}

bool NamePattern::excludes(std::string_view name) const { return regex_ && regex_->find(name); }

void FileLine::describe(OptionSet<FileLine>& set) {
  set.add("name", &FileLine::path).doc("A file or folder.");
  set.add("filemask", &FileLine::pattern).variables().doc("Regular expression for the names of a folder's files.");
}

void FileLines::describe(OptionSet<FileLines>& set) {
  set.add("files", &FileLines::listed).tag("fields/field").doc("The files.");
  set.add("arg_from_previous", &FileLines::from_rows).doc("Takes the path and the pattern from each result row.");
  set.add("include_subfolders", &FileLines::with_subfolders).doc("Looks in subfolders too.");
}

std::vector<FileLine> FileLines::lines(const EntryContext& entry) const {
  std::vector<FileLine> all = from_rows ? std::vector<FileLine>() : listed;
  if (from_rows) {
    for (const auto& values : row_values(entry, 2)) all.push_back({{values[0]}, values[1]});
  }
  std::erase_if(all, [](const FileLine& line) { return trimmed(line.path.text).empty(); });
  return all;
}

void TransferLine::describe(OptionSet<TransferLine>& set) {
  set.add("source_filefolder", &TransferLine::source).doc("A file or folder.");
  set.add("destination_filefolder", &TransferLine::destination).doc("Where it goes.");
  set.add("wildcard", &TransferLine::pattern).variables().doc("Regular expression for the names of a folder's files.");
}

void Transfers::describe(OptionSet<Transfers>& set) {
  set.add("files", &Transfers::listed).tag("fields/field").doc("The files.");
  set.add("arg_from_previous", &Transfers::from_rows)
      .doc("Takes the source, destination and pattern from each result row.");
  set.add("include_subfolders", &Transfers::with_subfolders).doc("Takes the files of subfolders too.");
  set.add("destination_is_a_file", &Transfers::to_file).doc("The destination names a file, not a folder.");
  set.add("create_destination_folder", &Transfers::creates_folder).doc("Creates the destination's folder.");
  set.add("add_result_filesname", &Transfers::adds_result).doc("Adds the new files to the result.");
}

std::vector<TransferLine> Transfers::lines(const EntryContext& entry) const {
  std::vector<TransferLine> all;
  if (from_rows) {
    for (const auto& values : row_values(entry, 3)) all.push_back({{values[0]}, {values[1]}, values[2]});
  } else {
    for (const TransferLine& line : listed)
      all.push_back({without_mark(line.source), without_mark(line.destination), line.pattern});
  }
  if (std::erase_if(all, [](const TransferLine& line) { return line.source.empty() || line.destination.empty(); }) >
      0) {
    entry.log(LogLevel::Basic, "Skipping the lines whose source or destination is empty");
  }
  return all;
}

std::vector<Transfers::Pair> Transfers::pairs(const TransferLine& line, bool with_folders, EntryContext& entry) const {
  const std::string source = entry.path(line.source);
  const std::filesystem::path destination = entry.path(line.destination);
  const FileFacts facts = facts_of(entry.files(), source);
  if (!facts.exists) throw environment("\"{}\" does not exist", source).at(line.source.place);
  if (facts.is_folder && to_file) throw invalid("the source \"{}\" is a folder, but the destination is a file", source);
  prepare_folder(to_file ? destination.parent_path() : destination, creates_folder, entry);
  if (!facts.is_folder)
    return {{source, entry.files().is_folder(destination) ? destination / base_name(source) : destination, false}};
  const NamePattern pattern(line.pattern);
  std::vector<Pair> found;
  for (const FolderItem& item : folder_items(entry.files(), source, with_subfolders)) {
    const bool is_taken = item.is_folder ? with_subfolders && with_folders && line.pattern.empty()
                                         : pattern.accepts(base_name(item.path));
    if (is_taken && item.path != destination) found.push_back({item.path, destination / item.relative, item.is_folder});
  }
  return found;
}

std::vector<std::vector<std::string>> row_values(const EntryContext& entry, size_t count) {
  std::vector<std::vector<std::string>> rows;
  entry.result.rows.for_each([&](const ResultRow& row) {
    std::vector<std::string>& values = rows.emplace_back(count);
    for (size_t i = 0; i < std::min(count, row.schema.size()); ++i)
      values[i] = entry.expand(row.text(i, entry.settings()));
    return true;
  });
  return rows;
}

std::vector<std::string> matching_files(const std::string& path, const std::string& pattern, bool with_subfolders,
                                        EntryContext& entry) {
  if (!entry.files().is_folder(path))
    return entry.files().exists(path) ? std::vector{path} : std::vector<std::string>();
  const NamePattern names(pattern);
  std::vector<std::string> found;
  for (FolderItem& item : folder_items(entry.files(), path, with_subfolders)) {
    if (!item.is_folder && names.accepts(base_name(item.path))) found.push_back(std::move(item.path));
  }
  return found;
}

void prepare_folder(const std::string& path, bool creates, EntryContext& entry) {
  if (entry.files().is_folder(path)) return;
  if (!creates) throw environment("the folder \"{}\" does not exist", path);
  create_folder(entry.files(), path);
}

void SuccessRule::describe(OptionSet<SuccessRule>& set) {
  set.add("success_condition", &SuccessRule::kind,
          {{"success_if_no_errors", Kind::NoErrors},
           {"success_when_at_least", Kind::AtLeast},
           {"success_if_errors_less", Kind::FewErrors},
           {"success_if_bad_formed_files_less", Kind::FewErrors},
           {"success_if_error_files_less", Kind::FewErrors}})
      .doc("True without errors, with at least the limit done, or with errors up to the limit.");
  set.add("limit", &SuccessRule::limit)
      .tag("nr_errors_less_than")
      .tag("nr_limit")
      .tag("limit_folders")
      .variables()
      .doc("That limit; also `nr_limit` or `limit_folders`.");
}

bool Tally::attempt(const std::function<void()>& work) {
  entry_.throw_if_stopped();
  const int64_t errors = entry_.result.errors;
  if (errors > 0 && (rule_.kind == SuccessRule::Kind::NoErrors ||
                     (rule_.kind == SuccessRule::Kind::FewErrors && errors >= rule_.limit))) {
    has_given_up_ = true;
    return false;
  }
  try {
    work();
    return true;
  } catch (const Error& error) {
    entry_.fail(error);
    return false;
  }
}

bool Tally::is_success() const {
  if (rule_.kind == SuccessRule::Kind::AtLeast) return done >= rule_.limit;
  return !has_given_up_ && entry_.result.errors <= (rule_.kind == SuccessRule::Kind::FewErrors ? rule_.limit : 0);
}

}  // namespace samovar::kettle
