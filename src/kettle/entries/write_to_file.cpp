#include "base/charset.hpp"
#include "kettle/entry.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  FilePath file;
  std::string content, encoding;
  bool appends = false, creates_folder = false;

  static void describe(OptionSet<Options>& set) {
    set.add("filename", &Options::file).required().doc("The file.");
    set.add("content", &Options::content).variables().doc("The text.");
    set.add("encoding", &Options::encoding).variables().doc("Its encoding. Empty: the default charset.");
    set.add("appendFile", &Options::appends).doc("Appends to the file.");
    set.add("createParentFolder", &Options::creates_folder).doc("Creates its folder.");
  }
};

bool run(const Options& options, EntryContext& entry) {
  const std::string bytes =
      transcode(options.content, "UTF-8", options.encoding.empty() ? entry.settings().charset : options.encoding);
  const auto file = entry.files().create(entry.path(options.file), {options.appends, options.creates_folder});
  file->write(bytes);
  file->close();
  return true;
}

const Entry registration = define_entry("WRITE_TO_FILE", run).doc("Writes a text to a file.");

}  // namespace
}  // namespace samovar::kettle
