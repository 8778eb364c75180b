#include "connect/file_operations.hpp"
#include "expr/functions/logic.hpp"
#include "expr/lift.hpp"
#include "kettle/file_list.hpp"
#include "operators/project.hpp"
#include "operators/watch.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  InputField file;
  std::string result, kind;
  bool includes_kind = false, adds_result = false;
  static void describe(OptionSet<Options>& set) {
    set.add("filenamefield", &Options::file).required().doc("Field with the name of a file or folder.");
    set.add("resultfieldname", &Options::result).variables().required().doc("New field for whether it exists.");
    set.add("includefiletype", &Options::includes_kind).doc("Adds \"file\" or \"folder\" if it exists.");
    set.add("filetypefieldname", &Options::kind).variables().doc("New field for that word.");
    set.add("addresultfilenames", &Options::adds_result).doc("Adds each file that exists to the result files.");
  }
};

void add_result_files(StepContext& step, const Stream& rows, const Expr& name) {
  const auto look = [&files = step.run().files, add = step.result_file_adder()](uint64_t /*number*/,
                                                                                Watcher::Texts texts) {
    const std::string path = texts[0].value_or("").empty() ? "" : files.resolve(*texts[0]);
    if (files.exists(path) && !files.is_folder(path)) add(path);
    return Watcher::Next::Continue;
  };
  watch(step, rows, {.description = "add the files to the result", .texts = {name}, .look = look});
}

void bind(const Options& options, StepContext& step) {
  const Expr name = text_of(step, step.input(), options.file);
  const auto look = [&files = step.run().files](std::string_view text) -> std::optional<std::string_view> {
    const FileFacts facts = text.empty() ? FileFacts() : facts_of(files, files.resolve(text));
    if (!facts.exists) return std::nullopt;
    return facts.is_folder ? "folder" : "file";
  };
  const Expr kind = lift("file_kind", Purity::Volatile, look, name);
  Fields fields = step.fields();
  fields.append({options.result, Type::Boolean}, fn::is_false(fn::is_null(kind)));
  if (options.includes_kind && !options.kind.empty()) fields.append({options.kind}, kind);
  const Stream rows = project(step, step.input(), fields);
  if (options.adds_result) add_result_files(step, rows, name);
  step.emit(rows);
}

struct LockOptions {
  InputField file;
  std::string result;
  bool adds_result = false;
  static void describe(OptionSet<LockOptions>& set) {
    set.add("filenamefield", &LockOptions::file).required().doc("Field with the name of a file.");
    set.add("resultfieldname", &LockOptions::result).required().doc("New field for whether it is locked.");
    set.add("addresultfilenames", &LockOptions::adds_result).doc("Adds each file that exists to the result files.");
  }
};

void bind_locked(const LockOptions& options, StepContext& step) {
  const Expr name = text_of(step, step.input(), options.file);
  const auto look = [&files = step.run().files](std::optional<std::string_view> text) {
    const std::string path = text.value_or("").empty() ? "" : files.resolve(*text);
    return files.exists(path) && is_locked(files.current_location(path));
  };
  Fields fields = step.fields();
  fields.append({options.result, Type::Boolean}, lift("is_locked", Purity::Volatile, look, name));
  const Stream rows = project(step, step.input(), fields);
  if (options.adds_result) add_result_files(step, rows, name);
  step.emit(rows);
}

const Step locked = define_step("FileLocked", bind_locked)
                        .stateless()
                        .rejects("FileLocked001")
                        .doc("Tells whether another process holds a lock on the file that each row names.");
const Step exists = define_step("FileExists", bind)
                        .stateless()
                        .rejects("FileExistsO01")
                        .doc("Tells whether the file that each row names exists.");

}  // namespace
}  // namespace samovar::kettle
