#include "clover/sheet_mapping.hpp"

#include "document/xml.hpp"
#include "formats/excel/cell.hpp"

namespace samovar::clover {
namespace {

using Way = SheetMapping::Way;

excel::Position cell_at(const std::string* text) {
  if (const auto cell = text == nullptr ? std::nullopt : excel::parse_position(*text)) return *cell;
  throw invalid("a headerRange needs a cell such as B3");
}

void add_group(const XmlElement& group, int64_t default_skip, SheetMapping& mapping) {
  for (const XmlElement& child : group.children) {
    const bool is_known =
        child.name == "cloverField" || child.name == "autoMappingType" || child.name == "headerRanges";
    if (!is_known && !child.text.empty()) throw unsupported("<{}> is not supported", child.name);
  }
  const std::string& field = group.text_at("cloverField");
  const std::string& word = group.text_at("autoMappingType");
  const Way way = !field.empty()    ? Way::Field
                  : word == "NAME"  ? Way::Name
                  : word == "ORDER" ? Way::Order
                                    : Way::NameOrOrder;
  const std::string* own_skip = group.attribute("skip");
  const int64_t skip = std::clamp<int64_t>(
      own_skip == nullptr ? default_skip : parse_integer(*own_skip).value_or(default_skip), 0, excel::most_rows);
  for (const XmlElement* range : group.all("headerRanges/headerRange")) {
    const excel::Position begin = cell_at(range->attribute("begin"));
    const excel::Position end = range->attribute("end") == nullptr ? begin : cell_at(range->attribute("end"));
    const auto first_row = static_cast<uint32_t>(end.row + skip);
    if (!mapping.columns.empty() && (end.row != mapping.title_row || first_row != mapping.first_row)) {
      throw unsupported("fields in different rows are not supported");
    }
    mapping.title_row = end.row;
    mapping.first_row = first_row;
    for (uint32_t column = begin.column; column <= (way == Way::Field ? begin : end).column; ++column)
      mapping.columns.push_back({column, way, field});
  }
}

}  // namespace

SheetMapping load_mapping(const NodeContext& node, const MappingOptions& options) {
  SheetMapping mapping;
  if (trimmed(options.mapping).empty() && options.mapping_url.empty()) return mapping;
  at_place({.option = "mapping"}, [&] {
    const XmlElement root = options.mapping_url.empty()
                                ? XmlDocument::parse(std::string(trimmed(options.mapping)), "mapping").root
                                : XmlDocument::load(node.path(options.mapping_url)).root;
    if (root.text_at("globalAttributes/orientation") == "HORIZONTAL")
      throw unsupported("records in columns are not supported");
    if (parse_integer(root.text_at("globalAttributes/step")).value_or(1) != 1)
      throw unsupported("a step other than 1 is not supported");
    mapping.writes_titles = root.text_at("globalAttributes/writeHeader") != "false";
    const int64_t skip = parse_integer(root.text_at("defaultSkip")).value_or(1);
    for (const XmlElement* group : root.all("headerGroups/headerGroup")) add_group(*group, skip, mapping);
  });
  return mapping;
}

}  // namespace samovar::clover
