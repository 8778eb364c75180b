#include "connect/file_operations.hpp"
#include "kettle/file_list.hpp"
#include "kettle/row_files.hpp"
#include "operators/row_actions.hpp"

namespace samovar::kettle {
namespace {

enum class Operation { Copy, Move, Delete };

struct Options {
  InputField source, target;
  Operation operation = Operation::Copy;
  bool overwrites = false, makes_folder = false, adds_result = false, simulates = false;
  static void describe(OptionSet<Options>& set) {
    set.add("operation_type", &Options::operation,
            {{"copy", Operation::Copy}, {"move", Operation::Move}, {"delete", Operation::Delete}})
        .lenient()
        .doc("What to do with each file.");
    set.add("source", &Options::source).tag("sourcefilenamefield").required().doc("Field with the file's name.");
    set.add("target", &Options::target).tag("targetfilenamefield").doc("Field with its new name.");
    set.add("overwrite", &Options::overwrites)
        .tag("overwritetargetfile")
        .doc("Otherwise a target that exists stays, and so does the source.");
    set.add("create_parent_folder", &Options::makes_folder)
        .tag("createparentfolder")
        .doc("Makes the target's folder if it is missing.");
    set.add("add_to_result", &Options::adds_result)
        .tag("addresultfilenames")
        .doc("Adds the target to the result files if the source is still there.");
    set.add("simulate", &Options::simulates).doc("Checks the names and changes nothing.");
  }
};

class ProcessFile final : public RowAction {
 public:
  ProcessFile(Options options, const StepContext& step)
      : options_(std::move(options)), add_result_(step.result_file_adder()) {}

  bool act(Ports& ports, const std::vector<std::string>& names) override {
    FileSystem& files = ports.run().files;
    const std::string source = source_file(files, names[0]);
    if (options_.operation == Operation::Delete) {
      if (!options_.simulates) remove_file(files, source);
      return true;
    }
    const std::string target = target_file(files, names[1], options_.makes_folder);
    if (!options_.simulates && (options_.overwrites || !files.exists(target))) {
      options_.operation == Operation::Copy ? copy_file(files, source, target) : move_file(files, source, target);
    }
    if (options_.adds_result && files.exists(source)) add_result_(target);
    return true;
  }

 private:
  Options options_;
  std::function<void(const std::string&)> add_result_;
};

void bind(const Options& options, StepContext& step) {
  const Stream& input = step.input();
  if (input.has_no_rows) return step.emit(input);
  std::vector<Expr> names = {text_of(step, input, options.source)};
  if (options.operation != Operation::Delete) names.push_back(text_of(step, input, options.target));
  step.emit(act_on_rows(step, input, "copy, move or delete each row's file", names,
                        std::make_unique<ProcessFile>(options, step)));
}

const Step registration = define_step("ProcessFiles", bind)
                              .rejects("ProcessFiles001")
                              .doc("Copies, moves or deletes the file that each row names.");

}  // namespace
}  // namespace samovar::kettle
