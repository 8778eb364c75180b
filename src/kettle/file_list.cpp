#include "kettle/file_list.hpp"

#include "data/column_builder.hpp"
#include "kettle/new_field.hpp"

namespace samovar::kettle {
namespace {

struct Entry {
  std::string path;
  FileSearch search;
  bool is_required;
};

class Lister {
 public:
  Lister(std::vector<Entry> entries, ListRules rules, std::string step)
      : entries_(std::move(entries)), rules_(std::move(rules)), step_(std::move(step)) {}

  void operator()(Ports& ports, const InputFiles::Take& take) const {
    const FileSystem& files = ports.run().files;
    std::vector<std::string> paths;
    std::vector<const Entry*> missing;
    size_t sorted = 0;
    for (const Entry& entry : entries_) {
      const size_t before = paths.size();
      if (files.is_folder(entry.path)) {
        std::ranges::move(find_in_folder(files, entry.path, entry.search), std::back_inserter(paths));
        sorted = paths.size();  // Kettle sorts all that it has after each folder.
      } else if (files.exists(entry.path)) {
        paths.push_back(entry.path);
      }
      if (paths.size() == before) missing.push_back(&entry);
    }
    for (const Entry* entry : missing) report_missing(ports, *entry, paths.empty() && rules_.allows_none);
    std::sort(paths.begin(), paths.begin() + static_cast<ptrdiff_t>(sorted));
    if (paths.empty() && rules_.needs_a_file) throw environment("none of its files exists");
    std::vector<InputFile> listed;
    listed.reserve(paths.size());
    for (const std::string& path : paths) listed.push_back({path, path});
    take(std::move(listed));
  }

 private:
  void report_missing(Ports& ports, const Entry& entry, bool is_allowed) const {
    std::string message = fmt::format("\"{}\" does not exist", entry.path);
    if (ports.run().files.is_folder(entry.path))
      message = fmt::format("nothing in \"{}\" matches {}", entry.path, shown(entry.search.wildcard));
    if (entry.is_required && !rules_.on_missing && !is_allowed)
      throw environment("a required file is missing: {}", message);
    if (entry.is_required && rules_.on_missing) rules_.on_missing(ports, entry.path);
    ports.run().log.write(LogLevel::Basic, step_, "Going on, although " + message);
  }

  std::vector<Entry> entries_;
  ListRules rules_;
  std::string step_;
};

std::string extension_of(const std::string& name) {
  const size_t dot = name.rfind('.');
  return dot == 0 || dot == std::string::npos ? "" : name.substr(dot + 1);
}

Column value_of(FileProperty property, const InputFile& file) {
  using enum FileProperty;
  const FileFacts& facts = file.facts;
  switch (property) {
    case Path:
      return constant_text(file.path);
    case Name:
      return constant_text(base_name(file.path));
    case Extension:
      return constant_text(extension_of(base_name(file.path)));
    case Folder:
      return constant_text(folder_of(file.path));
    case Kind:
      return constant_text(facts.is_folder ? "folder" : "file");
    case Size:
      return facts.is_folder ? Column(Type::Integer) : constant_column(facts.size);
    case SizeText:
      return constant_text(std::to_string(facts.size));
    case Exists:
      return constant_column(facts.exists);
    case Hidden:
      return constant_column(base_name(file.path).starts_with('.'));
    case Readable:
      return constant_column(facts.is_readable);
    case Writable:
      return constant_column(facts.is_writable);
    case Modified:
      return constant_column(Date{facts.modified});
    case Uri:
      return constant_text(file_uri(file.path));
    default:
      return constant_text("file:///");
  }
}

}  // namespace

void FileList::describe(OptionSet<FileList>& set) {
  set.add("name", &FileList::names).variables().doc("A file, or a folder to search.");
  set.add("filemask", &FileList::wildcards).variables().doc("Regular expression for the names in that folder.");
  set.add("exclude_filemask", &FileList::exclusions).variables().doc("Regular expression for names to leave out.");
  set.add("file_required", &FileList::required).doc("Y if finding nothing there is an error.");
  set.add("include_subfolders", &FileList::subfolders).doc("Y to search the folders below it too.");
}

InputFiles listed_files(const StepContext& step, const FileList& list, ListRules rules) {
  InputFiles files;
  std::vector<Entry> entries;
  std::vector<std::string> descriptions;
  for (size_t i = 0; i < list.names.size(); ++i) {
    if (list.names[i].empty()) continue;
    const auto at = [i](const std::vector<std::string>& values) { return i < values.size() ? values[i] : ""; };
    std::string path = step.path(list.names[i]);
    while (path.size() > 1 && path.ends_with('/')) path.pop_back();
    const FileSearch search{at(list.wildcards), at(list.exclusions), is_yes(at(list.subfolders)), rules.kind};
    require_no_variables(search.wildcard + search.exclusion);
    entries.push_back({path, search, is_yes(at(list.required))});
    if (entries.back().is_required && !rules.on_missing && !rules.allows_none) files.required.push_back(path);
    descriptions.push_back(search.wildcard.empty() ? path : path + '/' + search.wildcard);
  }
  files.description = join(descriptions, ", ");
  files.list = Lister(std::move(entries), std::move(rules), step.name());
  return files;
}

Expr text_of(const StepContext& step, const Stream& rows, const InputField& field) {
  const Fields fields = step.fields(rows);
  return fields.as(Type::String, require(fields, field));
}

InputFiles files_in_field(const StepContext& step, const Stream& rows, const InputField& field, Pace pace) {
  return files_named_by(rows, text_of(step, rows, field), pace);
}

void AcceptedNames::describe(OptionSet<AcceptedNames>& set) {
  set.add("accept_filenames", &AcceptedNames::is_on).doc("Reads the files that an earlier step names.");
  set.add("accept_stepname", &AcceptedNames::step).doc("That step.");
  set.add("accept_field", &AcceptedNames::field).doc("Its field with the names.");
}

InputFiles accepted_files(StepContext& step, const AcceptedNames& names) {
  const Stream rows = names.step.empty() ? step.input() : step.input_from(names.step);
  return files_in_field(step, rows, names.field, Pace::AllNamesFirst);
}

FileField file_field(const StepContext& step, std::string name, FileProperty property, int length) {
  Field field = new_field(std::move(name), value_of(property, {}).type(), step.settings());
  field.format.length = length;
  return {field, [property](const InputFile& file) { return value_of(property, file); }};
}

void FileFieldNames::describe(OptionSet<FileFieldNames>& set) {
  using Names = FileFieldNames;
  set.add("shortFileFieldName", &Names::name).variables().doc("New field for the file's name without its folder.");
  set.add("extensionFieldName", &Names::extension).variables().doc("New field for its extension.");
  set.add("pathFieldName", &Names::folder).variables().doc("New field for its folder.");
  set.add("sizeFieldName", &Names::size).variables().doc("New field for its size in bytes.");
  set.add("hiddenFieldName", &Names::hidden).variables().doc("New field for whether its name starts with a dot.");
  set.add("lastModificationTimeFieldName", &Names::modified).variables().doc("New field for when it last changed.");
  set.add("uriNameFieldName", &Names::uri).variables().doc("New field for its URI.");
  set.add("rootUriNameFieldName", &Names::root_uri).variables().doc("New field for the root of that URI.");
}

std::vector<FileField> file_fields(const StepContext& step, const FileFieldNames& names, Type size_type) {
  using enum FileProperty;
  std::vector<FileField> fields;
  const auto add = [&](const std::string& name, FileProperty property, int length) {
    if (!trimmed(name).empty()) fields.push_back(file_field(step, name, property, length));
  };
  add(names.name, Name, 100);
  add(names.extension, Extension, 100);
  add(names.folder, Folder, 100);
  add(names.size, size_type == Type::String ? SizeText : Size, 9);
  add(names.hidden, Hidden, -1);
  add(names.modified, Modified, -1);
  add(names.uri, Uri, 100);
  add(names.root_uri, RootUri, 100);
  return fields;
}

}  // namespace samovar::kettle
