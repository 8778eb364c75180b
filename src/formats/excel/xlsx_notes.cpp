#include "formats/excel/xlsx_notes.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/excel/xml_scanner.hpp"
#include "formats/excel/xml_splicing.hpp"

namespace samovar::excel {
namespace {

// The children that a sheet may end with, in the order that Excel insists on.
constexpr std::array<std::string_view, 21> last_children = {
    "hyperlinks",      "printOptions",     "pageMargins", "pageSetup",     "headerFooter", "rowBreaks",
    "colBreaks",       "customProperties", "cellWatches", "ignoredErrors", "smartTags",    "drawing",
    "legacyDrawing",   "legacyDrawingHF",  "picture",     "oleObjects",    "controls",     "AlternateContent",
    "webPublishItems", "tableParts",       "extLst"};

void insert_child(std::string& tail, std::string_view name, std::string_view element) {
  const auto* const later = std::ranges::find(last_children, name);
  XmlScanner in(tail);
  while (in.next_within("worksheet") && std::find(later, last_children.end(), in.name()) == last_children.end())
    in.skip_element();
  tail.insert(in.tag_begin(), element);
}

// Those that are written over are taken out of an older list.
std::set<std::string> remove_older(std::string& xml, std::string_view name, const std::vector<CellNote>& notes) {
  std::set<std::string> cells;
  for (const CellNote& note : notes) cells.insert(cell_name(note.cell));
  change_elements(xml, name, [&](std::string& element) {
    if (cells.contains(attribute_of(element, "ref"))) element.clear();
  });
  return cells;
}

// Excel shows a comment only if a shape of the older drawing language stands for it.
std::string comment_shapes(const std::vector<CellNote>& comments, size_t first_id) {
  std::string shapes;
  for (const CellNote& note : comments) {
    shapes += fmt::format(
        R"(<v:shape id="_x0000_s{0}" type="#_x0000_t202" style="position:absolute;visibility:hidden" fillcolor="#ffffe1">)"
        R"(<v:textbox/><x:ClientData ObjectType="Note"><x:MoveWithCells/><x:SizeWithCells/>)"
        R"(<x:Anchor>{3}, 15, {1}, 2, {4}, 15, {5}, 2</x:Anchor><x:AutoFill>False</x:AutoFill>)"
        R"(<x:Row>{1}</x:Row><x:Column>{2}</x:Column></x:ClientData></v:shape>)",
        first_id++, note.cell.row, note.cell.column, note.cell.column + 1, note.cell.column + 3, note.cell.row + 4);
  }
  return shapes;
}

void copy_attachments(Package& package, const std::string& from, const std::string& to, int depth) {
  if (depth > 8) throw invalid("its parts refer to each other in a circle");
  const std::vector<Package::Relation> relations = package.relations(from);
  std::string xml = package.read(Package::relations_part(from));
  auto relation = relations.begin();
  change_elements(xml, "Relationship", [&](std::string& element) {
    const auto& [id, type, target] = *relation++;
    if (type == "table" || type == "pivotTable")
      throw unsupported("a sheet with a table or a pivot table cannot be copied");
    if (attribute_of(element, "TargetMode") == "External" || !package.has(target)) return;
    const std::string copy =
        type == "image" ? target : package.add_part(target, package.content_type(target), package.read(target));
    if (copy != target) copy_attachments(package, target, copy, depth + 1);
    set_attribute(element, 0, "Target", "/" + escaped(copy));
  });
  package.edit(Package::relations_part(to)) = xml;
}

}  // namespace

void add_links(Package& package, const std::string& sheet, std::string& tail, const std::vector<CellNote>& links) {
  if (links.empty()) return;
  remove_older(tail, "hyperlink", links);
  std::vector<std::string> targets;
  for (const CellNote& link : links) {
    if (!link.is_internal_link()) targets.push_back(link.text);
  }
  const std::vector<std::string> ids = package.relate(sheet, "hyperlink", targets, true);
  auto id = ids.begin();
  std::string list;
  for (const CellNote& link : links) {
    list += link.is_internal_link()
                ? fmt::format(R"(<hyperlink ref="{}" location="{}"/>)", cell_name(link.cell), escaped(link.text))
                : fmt::format(R"(<hyperlink ref="{}" r:id="{}"/>)", cell_name(link.cell), *id++);
  }
  if (elements(tail, "hyperlinks").empty()) insert_child(tail, "hyperlinks", "<hyperlinks/>");
  if (first_element(tail, "hyperlinks").whole(tail).find("<hyperlinks xmlns:r=") == std::string::npos) {
    set_attribute(tail, first_element(tail, "hyperlinks").begin, "xmlns:r", relation_namespace);
  }
  append_child(tail, "hyperlinks", list);
}

void add_comments(Package& package, const std::string& sheet, std::string& tail,
                  const std::vector<CellNote>& comments) {
  if (comments.empty()) return;
  std::string list_part, shapes_part;
  const std::vector<Element> drawings = elements(tail, "legacyDrawing");
  for (const auto& [id, type, target] : package.relations(sheet)) {
    if (type == "comments") list_part = target;
    if (!drawings.empty() && id == attribute_of(drawings[0].whole(tail), "id")) shapes_part = target;
  }
  if (list_part.empty()) {
    list_part = package.add_part(
        "xl/comments.xml", std::string(content_type_start) + "comments+xml",
        fmt::format(R"({}<comments xmlns="{}"><authors/><commentList/></comments>)", xml_declaration, sheet_namespace));
    package.relate(sheet, "comments", {"/" + list_part});
  }
  if (shapes_part.empty()) {
    shapes_part = package.add_part(
        "xl/drawings/vmlDrawing.vml", "application/vnd.openxmlformats-officedocument.vmlDrawing",
        R"(<xml xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office" )"
        R"(xmlns:x="urn:schemas-microsoft-com:office:excel"><v:shapetype id="_x0000_t202" coordsize="21600,21600" )"
        R"(o:spt="202" path="m,l,21600r21600,l21600,xe"/></xml>)");
    const std::string id = package.relate(sheet, "vmlDrawing", {"/" + shapes_part}).front();
    insert_child(tail, "legacyDrawing",
                 fmt::format(R"(<legacyDrawing xmlns:r="{}" r:id="{}"/>)", relation_namespace, id));
  }

  std::string& xml = package.edit(list_part);
  const std::set<std::string> cells = remove_older(xml, "comment", comments);
  const size_t old_authors = elements(xml, "author").size();
  std::map<std::string, size_t> authors;
  std::string names, list;
  for (const CellNote& note : comments) {
    const auto [author, is_new] = authors.try_emplace(note.author, old_authors + authors.size());
    if (is_new) names += "<author>" + escaped(note.author) + "</author>";
    list += fmt::format(R"(<comment ref="{}" authorId="{}"><text><t xml:space="preserve">{}</t></text></comment>)",
                        cell_name(note.cell), author->second, escaped(note.text));
  }
  append_child(xml, "authors", names);
  append_child(xml, "commentList", list);

  std::string& shapes = package.edit(shapes_part);
  shapes = replace_all(shapes, "<br>", "<br/>");  // Excel leaves them open.
  int64_t last_id = 1024;
  change_elements(shapes, "shape", [&](std::string& shape) {
    const std::string id = attribute_of(shape, "id");
    last_id = std::max(last_id, parse_integer(id.substr(id.rfind('s') + 1)).value_or(0));
    if (elements(shape, "Row").empty()) return;
    const auto number = [&](std::string_view name) -> uint32_t {
      return parse_integer(first_element(shape, name).inner(shape)).value_or(0);
    };
    if (cells.contains(cell_name({number("Row"), number("Column")}))) shape.clear();
  });
  // Other programs give the three namespaces other prefixes.
  const std::string declared =
      R"(<v:shape xmlns:v="urn:schemas-microsoft-com:vml" xmlns:x="urn:schemas-microsoft-com:office:excel" )";
  const std::string added = comment_shapes(comments, last_id + 1);
  append_child(shapes, "xml",
               shapes.find("xmlns:x=") == std::string::npos ? replace_all(added, "<v:shape ", declared) : added);
}

void copy_attachments(Package& package, const std::string& from, const std::string& to) {
  copy_attachments(package, from, to, 0);
}

}  // namespace samovar::excel
