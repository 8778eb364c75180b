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

void add_group(const XmlElement& group, int64_t default_skip, excel::Strides& strides, SheetMapping& mapping) {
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
    // A range's far side holds the titles, and each line across it is a field.
    uint32_t excel::Position::* const along = strides.go_right ? &excel::Position::column : &excel::Position::row;
    uint32_t excel::Position::* const across = strides.go_right ? &excel::Position::row : &excel::Position::column;
    excel::Position title = end;
    for (title.*across = begin.*across; title.*across <= (way == Way::Field ? begin : end).*across; ++(title.*across)) {
      if (mapping.columns.size() == excel::most_columns)
        throw invalid("it has more than {} fields", excel::most_columns);
      mapping.columns.push_back({static_cast<uint32_t>(mapping.columns.size()), way, field});
      mapping.titles.push_back(title);
      strides.first.emplace_back(title).*along += skip;
    }
  }
}

void settle_layout(excel::Strides strides, SheetMapping& mapping) {
  const auto has_one_row = [](const std::vector<excel::Position>& cells) {
    return std::ranges::count(cells, cells[0].row, &excel::Position::row) == std::ssize(cells);
  };
  const bool is_plain = !strides.go_right && strides.step == 1;
  if (mapping.columns.empty() && is_plain) return;
  if (mapping.columns.empty()) throw invalid("it has no headerGroup");
  if (!is_plain || !has_one_row(mapping.titles) || !has_one_row(strides.first)) {
    mapping.strides = std::move(strides);
    return;
  }
  mapping.title_row = mapping.titles[0].row;
  mapping.first_row = strides.first[0].row;
  for (SheetMapping::Column& column : mapping.columns) column.number = mapping.titles[column.number].column;
}

}  // namespace

SheetMapping load_mapping(const NodeContext& node, const MappingOptions& options) {
  SheetMapping mapping;
  if (trimmed(options.mapping).empty() && options.mapping_url.empty()) return mapping;
  at_place({.option = "mapping"}, [&] {
    const XmlElement root = options.mapping_url.empty()
                                ? XmlDocument::parse(std::string(trimmed(options.mapping)), "mapping").root
                                : XmlDocument::load(node.path(options.mapping_url)).root;
    const int64_t step = parse_integer(root.text_at("globalAttributes/step")).value_or(1);
    if (step < 1 || step > excel::most_rows) throw invalid("the step {} is not from 1 to {}", step, excel::most_rows);
    excel::Strides strides{
        {}, static_cast<uint32_t>(step), root.text_at("globalAttributes/orientation") == "HORIZONTAL"};
    mapping.writes_titles = root.text_at("globalAttributes/writeHeader") != "false";
    const int64_t skip = parse_integer(root.text_at("defaultSkip")).value_or(1);
    for (const XmlElement* group : root.all("headerGroups/headerGroup")) add_group(*group, skip, strides, mapping);
    settle_layout(std::move(strides), mapping);
  });
  return mapping;
}

}  // namespace samovar::clover
