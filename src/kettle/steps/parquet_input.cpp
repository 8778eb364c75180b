#include "base/strings.hpp"
#include "formats/arrow/partitions.hpp"
#include "kettle/field_options.hpp"
#include "kettle/step.hpp"
#include "operators/file_search.hpp"
#include "operators/read_tables.hpp"

namespace samovar::kettle {
namespace {

using arrow_module::FileFormat;

struct Line {
  std::string name, column, mask;
  Type type = no_type;
  static void describe(OptionSet<Line>& set) {
    set.add("name", &Line::name).doc("New field.");
    set.add("column", &Line::column)
        .tag("path")
        .doc("The column or partition key that it comes from. Unset is its name.");
    set.add("type", &Line::type, type_names()).doc("Its type. Unset is that of the column in the first file.");
    set.add("format", &Line::mask).doc("Its mask.");
  }
};

struct Files {
  std::vector<FilePath> names;
  std::vector<std::string> wildcards, exclusions;
  static void describe(OptionSet<Files>& set) {
    set.add("name", &Files::names).variables().doc("A file, or a folder to search.");
    set.add("filemask", &Files::wildcards).variables().doc("Regular expression for the names in that folder.");
    set.add("exclude_filemask", &Files::exclusions).variables().doc("Regular expression for names to leave out.");
  }
};

struct Options {
  Files files;
  std::vector<Line> fields;
  bool allows_none = false;
  static void describe(OptionSet<Options>& set) {
    set.add("files", &Options::files).tag("file").doc("Files, or folders to read with all the folders below them.");
    set.add("fields", &Options::fields).tag("fields/field").doc("With none, all columns of the first file.");
    set.add("ignore_empty_folder", &Options::allows_none).doc("A folder without files gives no rows, not an error.");
  }
};

struct Search {
  std::string path;
  FileSearch filter;
};

// A file's `name` is its path below the folder.
std::vector<InputFile> find_files(const FileSystem& files, const Search& search) {
  if (!files.is_folder(search.path)) {
    if (!files.exists(search.path)) throw environment("the file \"{}\" does not exist", search.path);
    return {{search.path}};
  }
  std::vector<InputFile> found;
  for (const std::string& path : find_in_folder(files, search.path, search.filter)) {
    const std::string below = path.substr(search.path.size());
    if (std::ranges::none_of(split(below, "/"), is_no_data)) found.push_back({path, below});
  }
  return found;
}

std::vector<InputFile> find_files(const FileSystem& files, const std::vector<Search>& searches, bool allows_none) {
  std::vector<InputFile> all;
  for (const Search& search : searches) {
    const std::vector<InputFile> found = find_files(files, search);
    if (found.empty() && !allows_none) throw environment("the folder \"{}\" has no file to read", search.path);
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

std::vector<DeclaredField> fields_of(const Options& options, const std::vector<Search>& searches, StepContext& step,
                                     FileFormat format) {
  std::vector<DeclaredField> own, fields;
  if (options.fields.empty() || std::ranges::count(options.fields, no_type, &Line::type) > 0) {
    if (!is_local(searches.front().path))
      throw invalid("for files on a server, it needs a list of fields with their types").at({.option = "fields"});
    const InputFile first = find_files(step.run().files, {searches.front()}, false).front();
    own = fields_of_table(step.run(), first.path, first.name, format);
  }
  for (const Line& line : options.fields) {
    DeclaredField& added = fields.emplace_back(line.column.empty() ? line.name : line.column);
    const auto same =
        std::ranges::find_if(own, [&](const auto& one) { return equals_ignoring_case(one.source, added.source); });
    if (line.type != no_type) added.field.type = line.type;
    if (line.type == no_type && same != own.end()) added.field = same->field;
    added.field.name = line.name.empty() ? line.column : line.name;
    if (!line.mask.empty()) added.field.format.mask = line.mask;
  }
  return fields.empty() ? own : fields;
}

template <FileFormat Format>
void bind(const Options& options, StepContext& step) {
  InputFiles files;
  std::vector<Search> searches;
  for (size_t i = 0; i < options.files.names.size(); ++i) {
    if (options.files.names[i].empty()) continue;
    const auto at = [i](const std::vector<std::string>& values) { return i < values.size() ? values[i] : ""; };
    std::string path = step.path(options.files.names[i]);
    while (path.size() > 1 && path.ends_with('/')) path.pop_back();
    searches.push_back(
        {files.required.emplace_back(path), {at(options.files.wildcards), at(options.files.exclusions), true}});
  }
  if (searches.empty()) throw invalid("it needs a value").at({.option = "files"});
  files.description = join(files.required, ", ");
  files.list = [searches, allows_none = options.allows_none](Ports& ports, const InputFiles::Take& take) {
    take(find_files(ports.run().files, searches, allows_none));
  };
  step.emit(read_tables(step, std::move(files), fields_of(options, searches, step, Format), Format));
}

const Step parquet =
    define_step("ParquetInput", bind<FileFormat::Parquet>).doc("Reads Parquet files and partition folders.");
const Step arrow = define_step("ArrowInput", bind<FileFormat::Ipc>).doc("Reads Arrow IPC files and partition folders.");

}  // namespace
}  // namespace samovar::kettle
