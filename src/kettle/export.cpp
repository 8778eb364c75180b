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

// `copy` starts equal to `original`.
void redirect_calls(const XmlElement& original, XmlElement& copy, const Survey& family, const Names& names) {
  for (size_t i = 0; i < original.children.size(); ++i)
    redirect_calls(original.children[i], copy.children[i], family, names);
  for (const auto& [caller, element, child] : family.calls) {
    if (element != &original) continue;
    const NamedValues options = {{"specification_method", "filename"},
                                 {"filename", "${Internal.Entry.Current.Directory}/" + names.at(child)}};
    for (const auto& [tag, value] : options) {
      const auto option = std::ranges::find(copy.children, tag, &XmlElement::name);
      (option == copy.children.end() ? copy.children.emplace_back(XmlElement{tag}) : *option).text = value;
    }
    return;
  }
}

std::string with_new_calls(const XmlDocument& document, const Survey& family, const Names& names) {
  XmlElement root = document.root;
  redirect_calls(document.root, root, family, names);
  return edited_source(document, root);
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
