#include "expr/convert.hpp"
#include "kettle/field_options.hpp"
#include "kettle/new_field.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {
namespace {

constexpr int unchanged = -2;

struct Selected {
  InputField field;
  std::string rename;
  int length = unchanged, precision = unchanged;

  template <class T>
  static void describe(OptionSet<T>& set) {
    set.add("name", &T::field).required().doc("The field.");
    set.add("rename", &T::rename).doc("Its new name.");
    set.add("length", &T::length).doc("Its new length, which cuts nothing here. -2 keeps the old one.");
    set.add("precision", &T::precision).doc("Its new precision, which rounds nothing here. -2 keeps the old one.");
  }

  void apply_to(Field& target) const {
    if (!rename.empty()) target.name = rename;
    if (length != unchanged) target.format.length = length;
    if (precision != unchanged) target.format.precision = precision;
  }
};

struct Change : Selected {
  Type type = no_type;
  std::string storage, mask, decimal, group, currency, encoding, locale, zone;
  bool lenient_date = false, lenient_number = false;

  static void describe(OptionSet<Change>& set) {
    Selected::describe(set);
    set.add("type", &Change::type, type_names()).doc("Type to convert to.");
    set.add("storage_type", &Change::storage).doc("\"normal\" converts a lazily read field now.");
    set.add("conversion_mask", &Change::mask).doc("Mask for this conversion and later ones. Empty keeps the old one.");
    set.add("decimal_symbol", &Change::decimal).doc("Decimal symbol.");
    set.add("grouping_symbol", &Change::group).doc("Symbol between groups of digits.");
    set.add("currency_symbol", &Change::currency).doc("Currency symbol.");
    set.add("encoding", &Change::encoding).doc("Encoding between String and Binary.");
    set.add("date_format_locale", &Change::locale).doc("Locale of the names in dates, such as ja_JP.");
    set.add("date_format_timezone", &Change::zone).doc("Time zone of dates as text. Empty is the run's.");
    set.add("date_format_lenient", &Change::lenient_date).doc("Reads 32 January as 1 February.");
    set.add("lenient_string_to_number", &Change::lenient_number).doc("Ignores text after a number.");
  }

  void apply_spelling_to(Format& format) const {
    if (!mask.empty()) format.mask = mask;
    if (!decimal.empty()) format.decimal = decimal;
    if (!group.empty()) format.group = group;
    if (!currency.empty()) format.currency = currency;
    if (!encoding.empty()) format.encoding = encoding;
    format.locale = locale;
    format.zone = zone;
    format.lenient_date = lenient_date;
    format.lenient_number = lenient_number;
  }
};

struct Removed {
  InputField field;

  static void describe(OptionSet<Removed>& set) { set.add("name", &Removed::field).required().doc("The field."); }
};

struct Options {
  std::vector<Selected> selected;
  bool keeps_others = false;
  std::vector<Removed> removed;
  std::vector<Change> changes;

  static void describe(OptionSet<Options>& set) {
    set.add("select", &Options::selected)
        .tag("fields/field")
        .doc("Fields to keep, in their new order. None keeps all.");
    set.add("select_unspecified", &Options::keeps_others)
        .tag("fields/select_unspecified")
        .doc("The other fields follow, sorted by name.");
    set.add("remove", &Options::removed).tag("fields/remove").doc("Fields to drop, by their names after selecting.");
    set.add("metadata", &Options::changes).tag("fields/meta").doc("Changes of type and format, which come last.");
  }
};

void select(const Options& options, Fields& fields) {
  const Schema input = fields.schema();
  std::vector<ColumnIndex> positions, others;
  std::vector<std::string_view> names;
  for (const Selected& line : options.selected) {
    positions.push_back(require(input, line.field));
    names.emplace_back(line.rename.empty() ? line.field.text : line.rename);
    if (std::ranges::count(names, names.back()) > 1) {
      throw invalid("two selected fields are named {}; rename one", shown(names.back())).at(line.field.place);
    }
  }
  for (ColumnIndex i = 0; options.keeps_others && i < input.size(); ++i) {
    if (std::ranges::count(positions, i) == 0) others.push_back(i);
  }
  std::ranges::stable_sort(others, {}, [&](ColumnIndex i) { return input[i].name; });
  positions.insert(positions.end(), others.begin(), others.end());
  fields.select(positions);
  Schema named;
  for (ColumnIndex i = 0; i < fields.size(); ++i) {
    if (i < options.selected.size()) options.selected[i].apply_to(fields.edit(i));
    fields.edit(i).name = named[named.append({fields.schema()[i].name})].name;
  }
}

// `field` is about to replace the one at `position`.
std::string free_name(const Fields& fields, ColumnIndex position, const Field& field) {
  if (fields.schema().find(field.name).value_or(position) >= position) return field.name;
  Schema taken = fields.schema();
  return taken[taken.append(field)].name;
}

void change_type(const Change& change, ColumnIndex position, Fields& fields, const StepContext& step) {
  ValueSettings settings = step.settings();
  settings.lenient_number = false;  // The line's own choice overrules the switch.
  auto [field, value] = fields[position];
  value = convert(value, change.type, field.format, settings);
  field.format.precision = precision_of(field);
  if (step.variables().is_on("KETTLE_COMPATIBILITY_SELECT_VALUES_TYPE_CHANGE_USES_TYPE_DEFAULTS")) {
    field = new_field(field.name, change.type, settings);
  }
  field.type = change.type;
  field.format.currency.clear();
  change.apply_spelling_to(field.format);
  change.apply_to(field);
  field.name = free_name(fields, position, field);
  fields.replace(position, std::move(field), std::move(value));
}

void change_metadata(const Change& change, ColumnIndex position, Fields& fields, const StepContext& step) {
  change.apply_spelling_to(fields.edit(position).format);
  if (change.type != no_type && change.type != fields.schema()[position].type) {
    return change_type(change, position, fields, step);
  }
  change.apply_to(fields.edit(position));
  if (equals_ignoring_case(change.storage, "normal")) {
    const auto [field, value] = fields[position];
    fields.replace(position, field, value);
  }
}

void bind(const Options& options, StepContext& step) {
  if (options.selected.empty() && options.removed.empty() && options.changes.empty()) {
    throw invalid("it names no field to select, remove or change");
  }
  Fields fields = step.fields();
  if (!options.selected.empty()) select(options, fields);
  std::vector<ColumnIndex> removed = require_distinct(fields.schema(), options.removed);
  std::ranges::sort(removed, std::greater());
  for (const ColumnIndex position : removed) fields.remove(position);
  const std::vector<ColumnIndex> changed = require_distinct(fields.schema(), options.changes);
  for (size_t i = 0; i < changed.size(); ++i) {
    const Change& change = options.changes[i];
    at_place(change.field.place, [&] { change_metadata(change, changed[i], fields, step); });
  }
  step.emit(fields);
}

const Step registration = define_step("SelectValues", bind)
                              .stateless()
                              .rejects("SELECT001")
                              .doc("Selects, renames and removes fields, and changes their types and formats.");

}  // namespace
}  // namespace samovar::kettle
