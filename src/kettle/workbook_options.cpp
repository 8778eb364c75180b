#include "kettle/workbook_options.hpp"

#include "data/masks/field_masks.hpp"
#include "expr/convert.hpp"
#include "kettle/password.hpp"

namespace samovar::kettle {

WorkbookOutput workbook_output(const WorkbookOptions& options, StepContext& step) {
  WorkbookOutput output{
      .files = output_files(options, step, {.create_folder = true}, {options.split_every > 0 ? 1 : 0}),
      .layout = {.name = options.sheet, .fits_widths = options.fits_widths},
      .zone = zone_of({}, step.settings()),
      .footer = options.footer,
      .part_rows = static_cast<uint64_t>(std::max<int64_t>(options.split_every, 0))};
  if (options.uses_template) output.template_path = step.path(options.template_file);
  if (options.protects) output.layout.password = password_from(options.password, step.variables());
  return output;
}

Expr cell_value(const Fields& fields, ColumnIndex index, bool has_booleans) {
  const Operand operand = fields[index];
  const Type type = operand.field.type;
  if (is_numeric(type) || type == Type::Date || (type == Type::Boolean && has_booleans)) return operand.value;
  return type == Type::String ? trim(operand.value, operand.field.format.trim) : fields.as(Type::String, operand);
}

}  // namespace samovar::kettle
