#include "formats/archive/compressing_sink.hpp"
#include "formats/cube.hpp"
#include "kettle/output_name.hpp"

namespace samovar::kettle {
namespace {

struct Options : OutputName {
  Options() { adds_result = false; }
  static void describe(OptionSet<Options>& set) {
    set.add("filename", &Options::file).tag("file/name").required().doc("File to write.");
    set.add("do_not_open_at_start", &Options::opens_late)
        .tag("file/do_not_open_newfile_init")
        .doc("Makes no file when there are no rows.");
    set.add("add_to_result_filenames", &Options::adds_result)
        .tag("file/add_to_result_filenames")
        .doc("Adds it to the result files.");
  }
};

class WriteCube final : public WritingStage {
 public:
  WriteCube(OutputFiles files, const Fields& fields)
      : files_(std::move(files)), header_(cube::header_of(fields.schema())) {
    for (ColumnIndex i = 0; i < fields.size(); ++i) values_.push_back(fields[i].value);
  }

  std::string describe() const override { return "serialize to " + files_.describe(); }
  Effects effects() const override { return files_.effects(); }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& errors) const override {
    parcel.prepared = std::make_shared<std::string>(cube::bytes_of({parcel.rows, Evaluation(parcel, errors)(values_)}));
  }

  void run(Ports& ports) override {
    std::optional<Parcel> parcel = ports.read();
    if (!parcel && !files_.opens_at_start) return;
    CompressingSink out(files_.create(ports, files_.path({}, 0)), std::nullopt, workers_of(ports));
    out.write(header_);
    for (; parcel; parcel = ports.read()) {
      out.write(parcel->prepared_as<std::string>());
      pass_on(ports, *parcel);
    }
    out.close();
  }

 private:
  void mark_written(ColumnSet& columns) const override { mark_columns(values_, columns); }

  OutputFiles files_;
  std::string header_;
  std::vector<Expr> values_;
};

void bind(const Options& options, StepContext& step) {
  step.emit(step.add_passing(
      std::make_unique<WriteCube>(output_files(options, step, {.create_folder = true}, {}), step.fields()),
      step.input()));
}

const Step registration =
    define_step("CubeOutput", bind).doc("Writes rows with their fields to a compressed binary file.");

}  // namespace
}  // namespace samovar::kettle
