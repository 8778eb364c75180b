#include "kettle/export.hpp"

#include <set>

#include "connect/file_operations.hpp"
#include "document/xml_editor.hpp"
#include "formats/archive/zip_writer.hpp"
#include "kettle/survey.hpp"

namespace samovar::kettle {
namespace {

using Names = std::map<const XmlDocument*, std::string>;

Names member_names(const Survey& family) {
  Names names;
  std::set<std::string> taken;
  for (const auto& document : family.documents) {
    std::string name = base_name(document->path);
    for (size_t number = 2; !taken.insert(name).second; ++number)
      name = fmt::format("{}_{}", number, base_name(document->path));
    names[document.get()] = name;
  }
  return names;
}

std::string with_new_calls(const XmlDocument& document, const Survey& family, const Names& names) {
  XmlEditor editor(document);
  std::set<const XmlElement*> edited;
  for (const auto& [caller, element, child] : family.calls) {
    if (caller != &document || !edited.insert(element).second) continue;
    const NamedValues options = {{"specification_method", "filename"},
                                 {"filename", "${Internal.Entry.Current.Directory}/" + names.at(child)}};
    for (const auto& [tag, value] : options) {
      if (const XmlElement* option = element->find(tag)) {
        editor.set_text(*option, value);
      } else {
        editor.append_child(*element, fmt::format("<{0}><![CDATA[{1}]]></{0}>", tag, value));
      }
    }
  }
  return editor.save();
}

}  // namespace

void export_with_children(const DocumentRun& root, const std::string& zip_file) {
  const Survey family = survey(root);
  if (!family.problems.empty()) throw Error(family.problems.front());
  const Names names = member_names(family);
  write_file(local_path(zip_file, root.resources().path_maps), [&](ByteSink& out) {
    ZipWriter zip(out, {});
    for (const auto& document : family.documents)
      zip.add({names.at(document.get())}).write(with_new_calls(*document, family, names));
    zip.finish();
  });
}

}  // namespace samovar::kettle
