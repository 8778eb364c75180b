#include "data/column_builder.hpp"
#include "kettle/document_run.hpp"
#include "kettle/step.hpp"
#include "operators/generate.hpp"
#include "operators/watch.hpp"

namespace samovar::kettle {
namespace {

using Kind = ResultFile::Kind;

struct Options {
  InputField field;
  Kind kind = Kind::General;

  static void describe(OptionSet<Options>& set) {
    set.add("filename_field", &Options::field).required().doc("Field with a file's name.");
    set.add("file_type", &Options::kind,
            {{"GENERAL", Kind::General},
             {"LOG", Kind::Log},
             {"ERRORLINE", Kind::ErrorLine},
             {"ERROR", Kind::Error},
             {"WARNING", Kind::Warning}})
        .lenient()
        .doc("What kind of file it is. The Mail entry attaches files by their kind.");
  }
};

void bind_to_result(const Options& options, StepContext& step) {
  const Fields fields = step.fields();
  DocumentRun& run = step.transformation();
  const auto add = [&run, &files = step.run().files, order = run.next_order(), kind = options.kind,
                    origin = step.name()](uint64_t number, Watcher::Texts texts) {
    if (!texts[0] || texts[0]->empty()) throw invalid("row {} has no file name", number);
    run.add_file(order, {.path = files.resolve(*texts[0]), .kind = kind, .origin = origin});
    return Watcher::Next::Continue;
  };
  step.emit(watch(step, step.input(),
                  {.description = "add files to the result",
                   .texts = {fields.as(Type::String, require(fields, options.field))},
                   .look = add}));
}

void bind_from_result(const NoOptions& /*options*/, StepContext& step) {
  static constexpr std::array kind_names = {"General", "Log", "Error line", "Error", "Warning"};
  const std::vector<ResultFile>& files = step.transformation().invocation().previous.files;
  Schema schema;
  Batch rows{files.size()};
  const auto add_text = [&](const char* name, const std::function<std::string(const ResultFile&)>& text_of) {
    TextBuilder column(files.size());
    for (size_t row = 0; row < files.size(); ++row) {
      const std::string text = text_of(files[row]);
      text.empty() ? column.set_null(row) : column.set(row, text);
    }
    schema.append({name});
    rows.columns.push_back(column.finish());
  };
  add_text("type", [](const ResultFile& file) { return kind_names.at(static_cast<size_t>(file.kind)); });
  add_text("filename", [](const ResultFile& file) { return base_name(file.path); });
  add_text("path", [](const ResultFile& file) { return file_uri(file.path); });
  add_text("parentorigin", &ResultFile::origin_document);
  add_text("origin", &ResultFile::origin);
  add_text("comment", &ResultFile::comment);
  ColumnBuilder<Date> times(files.size());
  for (size_t row = 0; row < files.size(); ++row) times.set(row, files[row].time);
  schema.append({"timestamp", Type::Date});
  rows.columns.push_back(times.finish());
  step.emit(fixed_rows(step, std::move(schema), std::move(rows)));
}

const Step to_result =
    define_step("FilesToResult", bind_to_result).doc("Adds the file that each row names to the result's files.");
const Step from_result =
    define_step("FilesFromResult", bind_from_result).doc("Emits a row for each of the result's files.");

}  // namespace
}  // namespace samovar::kettle
