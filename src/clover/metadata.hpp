#pragma once

#include "clover/parameters.hpp"
#include "data/schema.hpp"

namespace samovar::clover {

// Whose behaviour a graph gets: 2.3's if its guiVersion is 1.0 to 1.8, else 4.0's.
enum class Version { V23, V4 };

enum class FieldType { String, Integer, Long, Number, Decimal, Date, Boolean, Byte };
enum class Container { Single, List, Map };

// What a <Field> says, completed from its record and from the version's defaults.
struct FieldMetadata {
  Version version = Version::V4;
  std::string name, label;
  FieldType type = FieldType::String;  // Of the items, for a list or a map.
  Container container = Container::Single;
  std::string format, locale, zone, sensitivity;
  std::string auto_filling;
  std::optional<std::string> default_value;
  bool nullable = true;
  bool trims = false, states_trim = false;
  std::vector<std::string> null_values;  // The first is written.
  // Each of these may end the field, and the first is written. For the last field they include the record's.
  std::vector<std::string> delimiters;
  bool eof_as_delimiter = false;
  int size = 0, shift = 0;    // With a size and no delimiter it has a fixed length.
  int length = 0, scale = 0;  // Of a decimal.

  Field field() const;
  bool is_fixed() const { return size > 0 && delimiters.empty(); }
};

struct Metadata {
  std::string name;
  std::vector<FieldMetadata> fields;
  std::vector<std::string> record_delimiters;
  int record_size = 0;
  std::optional<int64_t> skip_source_rows;
  bool quoted_strings = false;
  std::string quote_char;
  std::string label, charset;

  Schema schema() const;
  // Names match exactly. Throws an error that suggests one.
  size_t require(std::string_view field) const;
};

// From a <Metadata> element, which holds a <Record> or names a file with one.
Metadata load_metadata(const XmlElement& element, const Parameters& parameters, Version version);
Metadata load_metadata_file(const std::string& path, const Parameters& parameters, Version version);

}  // namespace samovar::clover
