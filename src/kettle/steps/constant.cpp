#include "data/column_builder.hpp"
#include "kettle/literal_field.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  std::vector<ConstantField> fields;

  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::fields).tag("fields/field").doc("The fields to add, each with its value.");
  }
};

// This step has rules of its own. Only Number and Date use the mask, both leniently, and a mask or symbol also serves
// the later lines that name none.
class ValueReader {
 public:
  explicit ValueReader(const ValueSettings& settings) : settings_(settings) {}

  Column read(Field field, const std::string& text) {
    if (text.empty()) return Column(field.type);
    switch (field.type) {
      case Type::Integer:
        return exact(parse_integer(text), field, text);
      case Type::Decimal:
        return exact(Decimal::parse(text), field, text);
      case Type::Boolean:
        return constant_column(equals_ignoring_case(text, "Y") || equals_ignoring_case(text, "TRUE"));
      case Type::Number:
        field.format = updated(number_format_, field.format);
        break;
      case Type::Date:
        field.format = updated(date_format_, field.format);
        break;
      default:
        break;
    }
    return literal_value(field, text, settings_);
  }

 private:
  template <class T>
  static Column exact(const std::optional<T>& value, const Field& field, std::string_view text) {
    if (value) return constant_column(*value);
    throw invalid("field \"{}\": {} is not a plain {}; this step uses no mask to read one", field.name, shown(text),
                  type_name(field.type));
  }

  static const Format& updated(Format& kept, const Format& given) {
    for (const auto part : {&Format::mask, &Format::decimal, &Format::group, &Format::currency}) {
      if (!(given.*part).empty()) kept.*part = given.*part;
    }
    return kept;
  }

  const ValueSettings& settings_;
  Format number_format_{.lenient_number = true};
  Format date_format_{.mask = "M/d/yy h:mm a", .lenient_date = true};
};

void bind(const Options& options, StepContext& step) {
  Fields fields = step.fields();
  ValueReader reader(step.settings());
  for (const ConstantField& option : options.fields) {
    if (option.name.empty()) continue;
    Field field = option.field();
    const Column value = option.is_empty_string ? empty_string_value(field.type) : reader.read(field, option.value);
    // The symbols do not go downstream.
    field.format = {.mask = option.mask, .length = option.length, .precision = option.precision};
    fields.append(std::move(field), constant(value));
  }
  step.emit(fields);
}

const Step registration =
    define_step("Constant", bind).stateless().doc("Adds fields that have one value in every row.");

}  // namespace
}  // namespace samovar::kettle
