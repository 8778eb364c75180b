#include "kettle/read_row.hpp"

#include "expr/convert.hpp"
#include "expr/lift.hpp"
#include "kettle/new_field.hpp"

namespace samovar::kettle {

Field ReadField::field() const {
  return {name,
          type == no_type ? Type::String : type,
          {.mask = mask,
           .decimal = decimal,
           .group = group,
           .currency = currency,
           .length = length,
           .precision = precision,
           .trim = trim}};
}

void AddedFields::describe(OptionSet<AddedFields>& set) {
  set.add("include", &AddedFields::includes_name).doc("Adds the file's path.");
  set.add("include_field", &AddedFields::name).variables().doc("New field for that path.");
  set.add("rownum", &AddedFields::numbers_rows).doc("Adds the row's number.");
  set.add("rownum_field", &AddedFields::row_number).variables().doc("New field for that number.");
  set.add("limit", &AddedFields::limit).doc("Most rows to read from all the files. 0 reads all.");
}

ReadRow::ReadRow(StepContext& step, FileRows rows) : step_(step), rows_(std::move(rows)), columns_(rows_.columns) {}

Expr ReadRow::column(ColumnIndex index) const { return column_at(columns_, index); }

void ReadRow::add_read(Field field, const Expr& text, bool is_lazy) {
  // Made in any case, so that a bad mask is found where it stands.
  const Expr value = at_place({.option = "fields"}, [&] {
    return field.type == Type::String ? trim(text, field.format.trim)
                                      : convert(text, field.type, field.format, step_.settings());
  });
  if (is_lazy) field.unconverted = field.format;
  add(std::move(field), is_lazy ? text : value);
}

void ReadRow::add(const std::vector<FileField>& fields) {
  for (const FileField& field : fields) {
    outputs_.push_back({field.field, nullptr, rows_.file_fields.size()});
    rows_.file_fields.push_back(field);
  }
}

void ReadRow::add_passed_fields() {
  if (!rows_.files.inputs.empty()) add(passed_fields(rows_.files.inputs.front().schema));
}

void ReadRow::add_row_number(std::string name, bool by_file, int64_t first) {
  outputs_.push_back({count_field(std::move(name), step_.settings()), nullptr, by_file ? 0U : 1U, first});
}

void ReadRow::add(const AddedFields& added, int name_length, bool numbers_by_file, int64_t first_number) {
  if (added.includes_name && !added.name.empty()) add({file_field(step_, added.name, FileProperty::Path, name_length)});
  if (added.has_row_number()) add_row_number(added.row_number, numbers_by_file, first_number);
}

FileStreams ReadRow::finish(ReadFile read) {
  const Schema raw = rows_.raw_schema();
  Fields fields({}, step_.settings());
  for (Output& output : outputs_) {
    const ColumnIndex start = output.first_number ? rows_.number_in_file() : rows_.columns.size();
    Expr value = output.value ? output.value : column_at(raw, start + output.place);
    if (const int64_t shift = output.first_number.value_or(1) - 1; shift != 0) {
      value = lift("add", Purity::Total, [shift](int64_t number) { return number + shift; }, value);
    }
    fields.append(std::move(output.field), value);
  }
  return read_files(step_, std::move(rows_), fields, std::move(read));
}

std::string charset_or_default(const StepContext& step, const std::string& encoding) {
  require_no_variables(encoding);
  return encoding.empty() ? step.settings().charset : encoding;
}

}  // namespace samovar::kettle
