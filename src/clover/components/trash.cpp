#include "clover/component.hpp"
#include "clover/text_table.hpp"

namespace samovar::clover {
namespace {

struct Options {
  bool prints = false, appends = false, makes_folders = false;
  FilePath file;
  std::string charset = "ISO-8859-1";
  static void describe(OptionSet<Options>& set) {
    set.add("debugPrint", &Options::prints).doc("Prints the records as a table.");
    set.add("debugFilename", &Options::file).doc("File for that table, instead of the log.");
    set.add("debugAppend", &Options::appends).doc("Adds to that file.");
    set.add("makeDirs", &Options::makes_folders).doc("Makes its folder if need be.");
    set.add("charset", &Options::charset).doc("Its encoding.");
  }
};

void bind(const Options& options, NodeContext& node) {
  if (!options.prints || node.inputs().size() != 1) return;
  write_text_table(node, node.inputs().begin()->second,
                   {.path = options.file.empty() ? "" : node.path(options.file),
                    .mode = {.append = options.appends, .create_folder = options.makes_folders},
                    .charset = options.charset});
}

const Component registration =
    define_component("TRASH", bind).ports(ComponentType::any_number, 0).doc("Discards records.");

}  // namespace
}  // namespace samovar::clover
