#include "formats/cube.hpp"
#include "formats/naming_file.hpp"
#include "kettle/read_row.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  FilePath file;
  int64_t limit = 0;
  bool adds_result = false;
  static void describe(OptionSet<Options>& set) {
    set.add("filename", &Options::file)
        .tag("file/name")
        .required()
        .doc("File to read. It must exist before the run, as it holds the fields.");
    set.add("limit", &Options::limit).variables().doc("Most rows to read. 0 reads all.");
    set.add("add_to_result", &Options::adds_result).tag("addfilenameresult").doc("Adds it to the result files.");
  }
};

void with_reader(const FileSystem& files, const std::string& path, const std::function<void(cube::Reader&)>& use) {
  unpack(files, path, Packing::Gzip, [&](const std::string& /*member*/, ByteSource& bytes) {
    naming_file("read", path, [&] {
      cube::Reader reader(bytes);
      use(reader);
    });
    return false;
  });
}

void bind(const Options& options, StepContext& step) {
  const std::string path = step.path(options.file);
  const auto schema = std::make_shared<Schema>();
  with_reader(step.run().files, path, [&](const cube::Reader& reader) { *schema = reader.schema(); });
  FileRows rows{.files = one_file(path, options.file.text),
                .columns = {schema->begin(), schema->end()},
                .most_rows = limit_or_all(options.limit)};
  if (options.adds_result) rows.files.on_read = step.result_file_adder();
  const auto read = [schema](const InputFile& file, RowSink& sink) {
    with_reader(sink.ports().run().files, file.path, [&](cube::Reader& reader) {
      if (reader.schema().storage_types() != schema->storage_types())
        throw invalid("its fields have changed since the run started");
      while (true) {
        const auto next = std::make_shared<cube::Rows>(reader.next(sink.room()));
        if (next->count == 0) return;
        sink.emit_later(next->count, [schema, next](RowErrors& errors) { return next->columns(*schema, errors); });
      }
    });
  };
  step.emit(read_files(step, std::move(rows), Fields(*schema, step.settings()), read).rows);
}

const Step registration = define_step("CubeInput", bind).doc("Reads the fields and rows that CubeOutput wrote.");

}  // namespace
}  // namespace samovar::kettle
