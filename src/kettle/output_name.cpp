#include "kettle/output_name.hpp"

#include "data/masks/field_masks.hpp"
#include "kettle/document_run.hpp"

namespace samovar::kettle {
namespace {

// What stands between the name as it was given and the part's number.
std::string additions(const OutputName& name, const StepContext& step) {
  std::string mask = std::string(name.adds_date ? "_yyyyMMdd" : "") + (name.adds_time ? "_HHmmss" : "");
  if (name.uses_date_format && !name.date_format.empty()) mask = name.date_format;
  std::string text = mask.empty() ? "" : time_text(mask, current_time(), step.settings());
  if (name.adds_copy) text += fmt::format("_{}", step.copy().number);
  if (name.adds_partition) {
    const std::string partition = step.variables().get("Internal.Step.Partition.ID");
    text += "_" + (partition.empty() ? "null" : partition);
  }
  return text;
}

}  // namespace

OutputFiles output_files(const OutputName& name, const StepContext& step, WriteMode mode, const NameEnding& ending) {
  if (!ending.is_from_rows && name.file.empty()) throw invalid("it needs a value").at({.option = "filename"});
  const auto path = [&variables = step.variables(), &files = step.run().files, ending, start = name.file.text,
                     middle = additions(name, step),
                     end = (name.extension.empty() ? "" : "." + name.extension) + ending.after](std::string_view key,
                                                                                                size_t part) {
    std::string text = (ending.is_from_rows ? variables.expand(key) : start) + middle;
    if (ending.part_digits > 0) text += fmt::format("_{:0{}}", ending.first_part + part, ending.part_digits);
    require_no_variables(text += end);
    return files.resolve(text);
  };
  if (!ending.is_from_rows) at_place(name.file.place, [&] { return path({}, 0); });
  OutputFiles files{path, ending.is_from_rows, mode, !name.opens_late};
  if (name.adds_result) files.on_create = step.result_file_adder();
  return files;
}

void zip_each_file(OutputName& name, TextFileLayout& layout, const ValueSettings& settings) {
  layout.compression = TextFileLayout::Compression::Zip;
  const uint32_t time = dos_time(zone_of({}, settings).to_wall(current_time()));
  layout.zip_member = [time, extension = std::exchange(name.extension, "zip")](const std::string& path) {
    const std::string stem = base_name(path.substr(0, path.rfind('.')));
    return ZipMember{extension.empty() ? stem : stem + "." + extension, time};
  };
}

OutputFiles standard_output() {
  return {.path = [](std::string_view /*key*/, size_t /*part*/) { return "/dev/stdout"; }};
}

std::string time_text(const std::string& mask, Date time, const ValueSettings& settings) {
  std::string text;
  date_mask(Type::Date, {.mask = mask}, settings).write(PreciseDate::of(time), text);
  return text;
}

}  // namespace samovar::kettle
