#pragma once

#include "kettle/step.hpp"
#include "operators/file_search.hpp"
#include "operators/read_files.hpp"

// What the steps that read files have in common. steps/load_file_input.cpp shows the parts together.
namespace samovar::kettle {

// The <file> element, in which each tag is repeated for each file or folder. Add it with `.tag("file")`.
struct FileList {
  std::vector<FilePath> names;
  std::vector<std::string> wildcards, exclusions, required, subfolders;
  static void describe(OptionSet<FileList>& set);
};

struct ListRules {
  EntryKind kind = EntryKind::Files;
  bool needs_a_file = false;  // An empty list is an error.
  bool allows_none = false;   // An empty list is none, even if files are required.
  // If set, a required file that is missing is no error, and is given to this.
  std::function<void(Ports&, const std::string& path)> on_missing;
};

// The list is made when the step starts.
InputFiles listed_files(const StepContext& step, const FileList& list, ListRules rules = {});
// The files that a field of `rows` names.
InputFiles files_in_field(const StepContext& step, const Stream& rows, const InputField& field, Pace pace);
// A field as text.
Expr text_of(const StepContext& step, const Stream& rows, const InputField& field);

// "Accept file names from previous step". Add it with `.tag(".")`.
struct AcceptedNames {
  bool is_on = false;
  StepName step;
  InputField field;
  static void describe(OptionSet<AcceptedNames>& set);
};
InputFiles accepted_files(StepContext& step, const AcceptedNames& names);

enum class FileProperty {
  Path,
  Name,
  Extension,
  Folder,
  Kind,
  Size,
  SizeText,
  Exists,
  Hidden,
  Readable,
  Writable,
  Modified,
  Uri,
  RootUri
};
FileField file_field(const StepContext& step, std::string name, FileProperty property, int length = -1);

// The tab "Additional output fields". Add it with `.tag(".")`.
struct FileFieldNames {
  std::string name, extension, folder, size, hidden, modified, uri, root_uri;
  static void describe(OptionSet<FileFieldNames>& set);
};
// Those that are named, in Kettle's order.
std::vector<FileField> file_fields(const StepContext& step, const FileFieldNames& names,
                                   Type size_type = Type::Integer);

}  // namespace samovar::kettle
