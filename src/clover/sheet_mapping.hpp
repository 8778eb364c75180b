#pragma once

#include "clover/component.hpp"
#include "formats/excel/strided_records.hpp"

namespace samovar::clover {

// The <mapping> of the spreadsheet reader and writer.
struct SheetMapping {
  enum class Way { Field, Name, Order, NameOrOrder };
  struct Column {
    uint32_t number;
    Way way;
    std::string field;  // For Way::Field.
  };

  // Empty without a mapping: all columns, by name or else by order.
  std::vector<Column> columns;
  uint32_t title_row = 0, first_row = 1;
  bool writes_titles = true;
  // Set unless each record is one row. A column's number is then its place here, and the rows above do not count.
  std::optional<excel::Strides> strides;
  std::vector<excel::Position> titles;
};

struct MappingOptions {
  std::string mapping;
  FilePath mapping_url;

  template <class Derived>
  static void describe(OptionSet<Derived>& set) {
    set.add("mapping", &MappingOptions::mapping)
        .doc("XML that says which cells hold the titles, and which field each has.");
    set.add("mappingURL", &MappingOptions::mapping_url).doc("A file with that XML.");
  }
};

SheetMapping load_mapping(const NodeContext& node, const MappingOptions& options);

}  // namespace samovar::clover
