#include "data/column_builder.hpp"
#include "kettle/new_field.hpp"
#include "kettle/read_row.hpp"

namespace samovar::kettle {
namespace {

struct Listing {
  FileList list;
  int64_t limit = 0;
  bool numbers_rows = false;
  std::string row_number;

  template <class Derived>
  static void describe(OptionSet<Derived>& set) {
    set.add("file", &Listing::list).doc("What to list.");
    set.add("limit", &Listing::limit)
        .doc("As in Kettle, one row fewer than this is given, but at least one. 0 gives all.");
    set.add("rownum", &Listing::numbers_rows).doc("Adds the row's number.");
    set.add("rownum_field", &Listing::row_number).variables().doc("New field for that number.");
  }
};

struct FileOptions : Listing {
  EntryKind kind = EntryKind::Both;
  bool allows_none = false, adds_result = false, is_dynamic = false, subfolders = false;
  InputField name, wildcard, exclusion;
  static void describe(OptionSet<FileOptions>& set) {
    Listing::describe(set);
    set.add("filter", &FileOptions::kind,
            {{"all_files", EntryKind::Both}, {"only_files", EntryKind::Files}, {"only_folders", EntryKind::Folders}})
        .tag("filter/filterfiletype")
        .lenient()
        .doc("Which entries of a folder count.");
    set.add("doNotFailIfNoFile", &FileOptions::allows_none)
        .doc("A required file that is missing is no error if nothing else is found.");
    set.add("isaddresult", &FileOptions::adds_result).doc("Adds each file to the result files.");
    set.add("filefield", &FileOptions::is_dynamic).doc("Lists what each input row names.");
    set.add("filename_Field", &FileOptions::name).doc("Field with a file or folder.");
    set.add("wildcard_Field", &FileOptions::wildcard).doc("Field with a regular expression for the names.");
    set.add("exclude_wildcard_Field", &FileOptions::exclusion).doc("Field with one for names to leave out.");
    set.add("dynamic_include_subfolders", &FileOptions::subfolders).doc("Searches the folders below those too.");
  }
};

struct FolderOptions : Listing {
  bool is_dynamic = false;
  InputField name;
  static void describe(OptionSet<FolderOptions>& set) {
    Listing::describe(set);
    set.add("foldername_dynamic", &FolderOptions::is_dynamic).doc("Lists the folder that each input row names.");
    set.add("foldername_field", &FolderOptions::name).variables().doc("Field with the folder.");
  }
};

// `named` are the fields with the name, the wildcard and the exclusion.
InputFiles found_for_rows(StepContext& step, const std::array<InputField, 3>& named, const FileSearch& search) {
  std::vector<Expr> values;
  for (const InputField& field : named) {
    values.push_back(field.empty() && !values.empty() ? constant_text_of("") : text_of(step, step.input(), field));
  }
  const auto find = [search, &variables = step.variables()](const FileSystem& files,
                                                            const std::vector<std::string>& texts) {
    std::vector<InputFile> found;
    if (texts[0].empty()) return found;
    const std::string path = files.resolve(variables.expand(texts[0]));
    const FileSearch own{variables.expand(texts[1]), variables.expand(texts[2]), search.subfolders, search.kind};
    if (files.is_folder(path)) {
      for (const std::string& entry : find_in_folder(files, path, own)) found.push_back({entry, entry});
    } else if (files.exists(path)) {
      found.push_back({path, path});
    }
    return found;
  };
  return files_for_rows(step.input(), values, Pace::AsNamesArrive, find);
}

void emit_rows(StepContext& step, const Listing& options, InputFiles files, const std::vector<FileField>& fields) {
  ReadRow row(step, {std::move(files), {}, {}, limit_or_all(options.limit - (options.limit > 1 ? 1 : 0))});
  row.add_passed_fields();
  row.add(fields);
  if (options.numbers_rows) row.add_row_number(options.row_number, false);
  step.emit(row.finish([](const InputFile& /*file*/, RowSink& sink) { sink.emit({.rows = 1}); }).rows);
}

std::vector<FileField> fields_of(const StepContext& step,
                                 std::initializer_list<std::pair<const char*, FileProperty>> properties) {
  using enum FileProperty;
  std::vector<FileField> fields;
  for (const auto& [name, property] : properties) {
    const bool is_long = property == Path || property == Name || property == Folder || property == Kind;
    fields.push_back(file_field(step, name, property, is_long ? 500 : -1));
  }
  return fields;
}

void bind_files(const FileOptions& options, StepContext& step) {
  using enum FileProperty;
  InputFiles files = options.is_dynamic
                         ? found_for_rows(step, {options.name, options.wildcard, options.exclusion},
                                          {.subfolders = options.subfolders, .kind = options.kind})
                         : listed_files(step, options.list, {.kind = options.kind, .allows_none = options.allows_none});
  if (options.adds_result) files.on_read = step.result_file_adder();
  emit_rows(step, options, std::move(files),
            fields_of(step, {{"filename", Path},
                             {"short_filename", Name},
                             {"path", Folder},
                             {"type", Kind},
                             {"exists", Exists},
                             {"ishidden", Hidden},
                             {"isreadable", Readable},
                             {"iswriteable", Writable},
                             {"lastmodifiedtime", Modified},
                             {"size", Size},
                             {"extension", Extension},
                             {"uri", Uri},
                             {"rooturi", RootUri}}));
}

void bind_folders(const FolderOptions& options, StepContext& step) {
  using enum FileProperty;
  FileList list = options.list;
  list.subfolders.assign(list.names.size(), "Y");
  const InputFiles files = options.is_dynamic
                               ? found_for_rows(step, {options.name}, {.subfolders = true, .kind = EntryKind::Folders})
                               : listed_files(step, list, {.kind = EntryKind::Folders});
  const auto only_folders = [](Ports& ports, std::vector<InputFile>& group) {
    std::erase_if(group, [&](const InputFile& file) { return !ports.run().files.is_folder(file.path); });
  };
  std::vector<FileField> fields = fields_of(step, {{"folderName", Path},
                                                   {"short_folderName", Name},
                                                   {"path", Folder},
                                                   {"ishidden", Hidden},
                                                   {"isreadable", Readable},
                                                   {"iswriteable", Writable},
                                                   {"lastmodifiedtime", Modified},
                                                   {"uri", Uri},
                                                   {"rooturi", RootUri}});
  fields.push_back({count_field("childrens", step.settings()), [&system = step.run().files](const InputFile& folder) {
                      return constant_column(static_cast<int64_t>(system.list(folder.path).size()));
                    }});
  emit_rows(step, options, changed(files, only_folders), fields);
}

const Step file_names =
    define_step("GetFileNames", bind_files).doc("Gives a row for each file or folder that it finds.");
const Step sub_folders =
    define_step("GetSubFolders", bind_folders).doc("Gives a row for each folder below the listed ones.");

}  // namespace
}  // namespace samovar::kettle
