#include "data/masks/field_masks.hpp"
#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "formats/yaml/rows.hpp"
#include "kettle/document_rows.hpp"

namespace samovar::kettle {
namespace {

struct YamlField : ReadField {
  std::string key;
  static void describe(OptionSet<YamlField>& set) {
    ReadField::describe(set);
    set.add("path", &YamlField::key).variables().doc("Key of its value in the document.");
  }
};

struct Options : DocumentSource {
  std::vector<YamlField> fields;
  static void describe(OptionSet<Options>& set) {
    DocumentSource::describe(set);
    set.add("YamlField", &Options::field).doc("Field with the YAML text or the file's name.");
    set.add("fields", &Options::fields).tag("fields/field").doc("The fields to read.");
  }
};

void bind(const Options& options, StepContext& step) {
  yaml::Rows format{{}, DateMask(java_date_mask, {.zone = zone_of({}, step.settings())}), step.run().memory.limit()};
  for (const YamlField& field : options.fields) format.fields.push_back({field.key, field.type});
  DocumentSource source = options;
  source.skips_empty = true;  // An empty file is YAML without a document.
  DocumentRows rows(step, source, yaml::document_format(std::move(format)), DocumentRows::Rejects::InputRows);
  ColumnIndex next = 0;
  for (const YamlField& declared : options.fields) {
    const Field field = declared.field();
    Expr value = rows.read(field, trim(rows.column(next++), field.format.trim));
    if (is_numeric(field.type)) value = fn::if_null(rows.read(plain_number(field.type), rows.column(next++)), value);
    if (is_temporal(field.type))
      value = fn::if_null(rows.read(field, rows.read({"", Type::Date}, rows.column(next++))), value);
    rows.add(field, value);
  }
  rows.emit();
}

const Step registration = define_step("YamlInput", bind).rejects("YamlInput001").doc("Reads YAML.");

}  // namespace
}  // namespace samovar::kettle
