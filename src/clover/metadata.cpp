#include "clover/metadata.hpp"

#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "document/xml.hpp"

namespace samovar::clover {
namespace {

// What a record sets for those of its fields that do not.
struct Inherited {
  std::string locale, zone, sensitivity, null_values;
  bool eof_as_delimiter = false;

  template <class Derived>
  static void describe(OptionSet<Derived>& set) {
    set.add("locale", &Inherited::locale);
    set.add("timeZone", &Inherited::zone);
    set.add("collator_sensitivity", &Inherited::sensitivity);
    set.add("nullValue", &Inherited::null_values);
    set.add("eofAsDelimiter", &Inherited::eof_as_delimiter);
  }
};

struct FieldOptions : Inherited {
  std::string name, label, format, delimiter, auto_filling, nullable = "true", trim;
  std::optional<std::string> default_value;
  FieldType type = FieldType::String;
  Container container = Container::Single;
  int size = 0, shift = 0, length = 0, scale = 2;

  static void describe(OptionSet<FieldOptions>& set) {
    using enum FieldType;
    Inherited::describe(set);
    set.add("name", &FieldOptions::name).required();
    set.add("label", &FieldOptions::label);
    set.add("type", &FieldOptions::type,
            {{"string", String},
             {"integer", Integer},
             {"long", Long},
             {"number", Number},
             {"numeric", Number},
             {"decimal", Decimal},
             {"date", Date},
             {"datetime", Date},
             {"boolean", Boolean},
             {"byte", Byte},
             {"cbyte", Byte}})
        .required();
    set.add("containerType", &FieldOptions::container,
            {{"single", Container::Single}, {"list", Container::List}, {"map", Container::Map}});
    set.add("format", &FieldOptions::format);
    set.add("delimiter", &FieldOptions::delimiter);
    set.add("auto_filling", &FieldOptions::auto_filling);
    set.add("nullable", &FieldOptions::nullable);
    set.add("trim", &FieldOptions::trim);
    set.add("default", &FieldOptions::default_value);
    set.add("size", &FieldOptions::size);
    set.add("shift", &FieldOptions::shift);
    set.add("length", &FieldOptions::length);
    set.add("scale", &FieldOptions::scale);
  }
};

struct RecordOptions : Inherited {
  std::string name, type, field_delimiter, record_delimiter, quote_char, label, charset;
  int size = 0;
  std::optional<int64_t> skip_source_rows;
  bool quoted_strings = false;

  static void describe(OptionSet<RecordOptions>& set) {
    Inherited::describe(set);
    set.add("name", &RecordOptions::name);
    set.add("type", &RecordOptions::type);
    set.add("fieldDelimiter", &RecordOptions::field_delimiter);
    set.add("recordDelimiter", &RecordOptions::record_delimiter);
    set.add("recordSize", &RecordOptions::size);
    set.add("skipSourceRows", &RecordOptions::skip_source_rows);
    set.add("quotedStrings", &RecordOptions::quoted_strings);
    set.add("label", &RecordOptions::label);
    set.add("charset", &RecordOptions::charset);
    set.add("quoteChar", &RecordOptions::quote_char);
  }
};

struct Location {
  FilePath file;
  std::string connection;
  static void describe(OptionSet<Location>& set) {
    set.add("fileURL", &Location::file);
    set.add("connection", &Location::connection);
  }
};

bool is_true(std::string_view word) { return word.find_first_of("tTyY") == 0; }

std::vector<std::string> alternatives(const std::string& text) {
  return text.empty() ? std::vector<std::string>() : split(unescaped(text), "\\|");
}

FieldMetadata field_of(const XmlElement& element, const RecordOptions& record, const OptionSource& source,
                       Version version) {
  const auto own = load_options<FieldOptions>(element, source);
  const auto inherit = [&](std::string Inherited::* member) {
    return (own.*member).empty() ? record.*member : own.*member;
  };
  const auto is_given = [&](std::string_view attribute) { return element.attribute(attribute) != nullptr; };
  const bool is_text = own.type == FieldType::String || own.type == FieldType::Byte;
  const int usual_length = version == Version::V23 ? 8 : 12;
  const std::string& nulls = is_given("nullValue") ? own.null_values : record.null_values;
  FieldMetadata field{
      .version = version,
      .name = own.name,
      .label = own.label.empty() ? own.name : own.label,
      .type = own.type,
      .container = own.container,
      .format = unescaped(own.format),
      .locale = inherit(&Inherited::locale),
      .zone = inherit(&Inherited::zone),
      .sensitivity = inherit(&Inherited::sensitivity),
      .auto_filling = own.auto_filling,
      .nullable = is_true(own.nullable),
      .trims = own.trim.empty() || version == Version::V23 ? !is_text : is_true(own.trim),
      .states_trim = !own.trim.empty(),
      .null_values = nulls.empty() || version == Version::V23 ? std::vector{std::string()} : alternatives(nulls),
      .delimiters =
          equals_ignoring_case(record.type, "fixed") ? std::vector<std::string>() : alternatives(own.delimiter),
      .eof_as_delimiter = own.eof_as_delimiter,
      .size = equals_ignoring_case(record.type, "delimited") ? 0 : own.size,
      .shift = own.shift,
      .length = own.length > 0 ? own.length : usual_length,
      .scale = own.scale};
  if (own.default_value || is_given("default")) field.default_value = unescaped(own.default_value.value_or(""));
  return field;
}

// Fields that a reader fills by itself are not in its file, so the last of the others ends the record.
void complete_delimiters(Metadata& metadata, const RecordOptions& record) {
  const auto in_file = [](const FieldMetadata& field) { return field.auto_filling.empty(); };
  const auto last_read = std::find_if(metadata.fields.rbegin(), metadata.fields.rend(), in_file);
  const std::vector<std::string>& record_ends = metadata.record_delimiters;
  for (FieldMetadata& field : metadata.fields) {
    const bool is_last = &field == &metadata.fields.back();
    if (last_read != metadata.fields.rend() && &field == &*last_read) field.eof_as_delimiter |= record.eof_as_delimiter;
    if (field.delimiters.empty() && field.size == 0) {
      field.delimiters = is_last && !record_ends.empty() ? record_ends : alternatives(record.field_delimiter);
    } else if (is_last && !record_ends.empty()) {
      std::vector<std::string> both;
      for (const std::string& own : field.delimiters) {
        for (const std::string& end : record_ends) both.push_back(own + end);
      }
      field.delimiters = both;
    }
  }
}

Metadata record_of(const XmlElement& element, const Parameters& parameters, Version version) {
  const OptionSource source = parameters.source();
  const auto record = load_options<RecordOptions>(element, source);
  Metadata metadata{record.name,
                    {},
                    alternatives(record.record_delimiter),
                    record.size,
                    record.skip_source_rows,
                    record.quoted_strings,
                    record.quote_char,
                    record.label.empty() ? record.name : record.label,
                    record.charset};
  std::set<std::string> names;
  for (const XmlElement* child : element.all("Field")) {
    const FieldMetadata& field = metadata.fields.emplace_back(field_of(*child, record, source, version));
    if (!names.insert(field.name).second)
      throw invalid("the field {} is there twice", shown(field.name)).at({.line = child->line});
  }
  if (metadata.fields.empty()) throw invalid("the record has no fields").at({.line = element.line});
  complete_delimiters(metadata, record);
  return metadata;
}

Metadata record_in(const XmlElement& holder, const Parameters& parameters, Version version) {
  const XmlElement* record = holder.name == "Record" ? &holder : holder.find("Record");
  if (record == nullptr) throw invalid("the metadata has no <Record>").at({.line = holder.line});
  return record_of(*record, parameters, version);
}

}  // namespace

Field FieldMetadata::field() const {
  constexpr std::array types = {Type::String,  Type::Integer, Type::Integer, Type::Number,
                                Type::Decimal, Type::Date,    Type::Boolean, Type::Binary};
  if (container != Container::Single) return {name, container == Container::List ? Type::List : Type::Map};
  return {name, types.at(static_cast<size_t>(type)), {.mask = format, .locale = locale, .zone = zone}};
}

Schema Metadata::schema() const {
  std::vector<Field> all;
  std::ranges::transform(fields, std::back_inserter(all), &FieldMetadata::field);
  return Schema(std::move(all));
}

size_t Metadata::require(std::string_view field) const {
  const auto found = std::ranges::find(fields, field, &FieldMetadata::name);
  if (found != fields.end()) return found - fields.begin();
  const std::vector<std::string> names = schema().names();
  throw invalid("the record {} has no field {}\n  It has: {}.{}", shown(name), shown(field), join(names, ", "),
                suggestion(field, names));
}

Metadata load_metadata(const XmlElement& element, const Parameters& parameters, Version version) {
  const auto location = load_options<Location>(element, parameters.source());
  if (!location.connection.empty())
    throw unsupported("metadata that comes from a database query is only supported on edges");
  if (location.file.empty()) return record_in(element, parameters, version);
  return load_metadata_file(parameters.path(location.file.text), parameters, version);
}

Metadata load_metadata_file(const std::string& path, const Parameters& parameters, Version version) {
  const XmlDocument file = XmlDocument::load(path);
  return at_place({.document = path}, [&] { return record_in(file.root, parameters, version); });
}

}  // namespace samovar::clover
