#include "kettle/text_input/ignored_errors.hpp"

#include "data/masks/field_masks.hpp"
#include "expr/functions/logic.hpp"
#include "expr/lift.hpp"
#include "kettle/new_field.hpp"
#include "operators/fail_rows.hpp"
#include "operators/project.hpp"
#include "operators/route.hpp"
#include "operators/sequential.hpp"

namespace samovar::kettle {
namespace {

// Files about input files, named after them and the time of the run.
class Reports {
 public:
  Reports(const StepContext& step, const FilePath& folder, const std::string& extension) : folder_(step.path(folder)) {
    const auto now =
        std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::system_clock::now().time_since_epoch());
    date_mask(Type::Date, {.mask = ".ddMMyyyy-HHmmss"}, step.settings()).write({Date{now.count()}}, suffix_);
    if (!extension.empty()) suffix_ += '.' + extension;
  }

  std::unique_ptr<ByteSink> open(Ports& ports, const std::string& input) const {
    return ports.create_file(folder_ + '/' + base_name(input) + suffix_, {.append = true, .create_folder = true});
  }

 private:
  std::string folder_, suffix_;
};

void write_line_numbers(StepContext& step, const IgnoredErrors& options, const Stream& bad_rows, ColumnIndex path) {
  const Reports reports(step, options.line_folder, options.line_extension);
  add_sink(step, bad_rows, "write the numbers of bad lines", {.writes = true},
           [reports, path, first = options.first_line](Ports& ports) {
             std::unique_ptr<ByteSink> report;
             size_t file = 0;
             while (const auto parcel = ports.read()) {
               const ColumnView<int64_t> origins = parcel->origins.view<int64_t>();
               if (!report || file != origin_file(origins[0])) {
                 if (report) report->close();
                 file = origin_file(origins[0]);
                 report = reports.open(ports, std::string(parcel->columns[path].view<Text>()[0].view()));
               }
               std::string lines;
               for (size_t row = 0; row < parcel->rows; ++row)
                 lines += fmt::format("{}\n", origin_line(origins[row]) - 1 + first);
               report->write(lines);
             }
             if (report) report->close();
           });
}

Expr with_separator(const Expr& list, std::string from, std::string to) {
  const auto change = [from = std::move(from), to = std::move(to)](std::optional<std::string_view> text) {
    return replace_all(text.value_or(""), from, to);
  };
  return lift("as_list", Purity::Total, change, list);
}

}  // namespace

void IgnoredErrors::describe(OptionSet<IgnoredErrors>& set) {
  using Self = IgnoredErrors;
  describe_common(set);
  set.add("error_count_field", &Self::count).doc("New field for the number of those values in the row.");
  set.add("error_fields_field", &Self::fields).doc("New field for their names, between tabs.");
  set.add("error_text_field", &Self::text).doc("New field for the reasons, one on each line.");
  set.add("skip_bad_files", &Self::skips_bad_files).doc("Skips a file that cannot be opened, and tells the error hop.");
  set.add("file_error_field", &Self::file_field).variables().doc("Field on the error hop for that file.");
  set.add("file_error_message_field", &Self::reason_field).variables().doc("Field on the error hop for the reason.");
}

ListRules list_rules(const StepContext& step, const IgnoredErrors& options) {
  if (!options.is_on) return {};
  std::optional<Reports> reports;
  if (!options.missing_folder.empty()) reports.emplace(step, options.missing_folder, options.missing_extension);
  return {.on_missing = [reports](Ports& ports, const std::string& path) {
    if (!reports) return;
    const std::unique_ptr<ByteSink> note = reports->open(ports, path);
    note->write("This file does not exist\n");
    note->close();
  }};
}

Stream with_errors_ignored(StepContext& step, const IgnoredErrors& options, const Stream& rows, ColumnIndex place) {
  const ColumnIndex own = rows.schema.size();
  Stream all = step.rejects_of(rows, {.with_good_rows = true});
  const Fields read = step.fields(all);
  const Expr is_bad = lift("is_bad", Purity::Total, [](int64_t errors) { return errors > 0; }, read[own].value);
  if (!options.line_folder.empty()) write_line_numbers(step, options, filter(step, all, is_bad), place);
  if (options.skips_lines) all = filter(step, all, fn::is_false(is_bad));

  Fields fields({}, step.settings());
  for (ColumnIndex i = 0; i < own; ++i) {
    if (i != place) {
      fields.append(all.schema[i], read.stored()[i]);
      continue;
    }
    if (!options.count.empty()) fields.append(count_field(options.count, step.settings()), read[own].value);
    if (!options.fields.empty()) fields.append({options.fields}, with_separator(read[own + 2].value, ", ", "\t"));
    if (!options.text.empty()) fields.append({options.text}, with_separator(read[own + 1].value, "; \"", "\n\""));
  }
  return project(step, all, fields);
}

Stream renumbered(StepContext& step, const Stream& rows, ColumnIndex place) {
  const Stream numbered = number_rows(step, rows, rows.schema[place]);
  Fields fields = step.fields(numbered);
  fields.replace(place, rows.schema[place], fields[rows.schema.size()].value);
  fields.remove(rows.schema.size());
  return project(step, numbered, fields);
}

void reject_bad_files(StepContext& step, const IgnoredErrors& options, const Stream& bad_files) {
  const Fields bad = step.fields(bad_files);
  Fields fields({}, step.settings());
  if (!options.file_field.empty()) fields.append({options.file_field}, bad[0].value);
  if (!options.reason_field.empty()) fields.append({options.reason_field}, bad[1].value);
  step.reject_from(fail_rows(step, project(step, bad_files, fields), "the file cannot be read", ""));
}

}  // namespace samovar::kettle
