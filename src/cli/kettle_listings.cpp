#include "cli/console.hpp"
#include "cli/kettle_tool.hpp"
#include "connect/file_operations.hpp"
#include "kettle/repository.hpp"

namespace samovar::cli {
namespace {

void list_known(const Session& session) {
  size_t number = 0;
  for (const kettle::Repository& known : kettle::known_repositories(session.variables())) {
    print(stdout, fmt::format("#{} : {} [{}]  id={}\n", ++number, known.name, known.description, known.type));
  }
}

// In the form that Spoon imports.
void export_all(const std::string& folder, ByteSink& out) {
  out.write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<repository>\n");
  for (const auto& [tag, extension] : {std::pair("transformations", ".ktr"), std::pair("jobs", ".kjb")}) {
    out.write(fmt::format("<{}>\n", tag));
    for (const FolderItem& item : folder_items(folder, true)) {
      if (item.is_folder || !item.path.ends_with(extension)) continue;
      const XmlDocument document = XmlDocument::load(item.path);
      out.write(fmt::format("{}\n", document.source_of(document.root.outer)));
    }
    out.write(fmt::format("</{}>\n", tag));
  }
  out.write("</repository>\n");
}

}  // namespace

bool list_repository(const KettleTool& tool, const KettleOptions& options, const std::string& repository,
                     const Session& session) {
  if (options.is_on("listrep")) {
    list_known(session);
    return true;
  }
  const bool lists_documents = options.is_on(tool.list_option);
  if (!lists_documents && !options.is_on("listdir") && options["exprep"].empty()) return false;
  if (repository.empty()) throw invalid("name the repository with -rep");
  const std::string folder = kettle::repository_path(repository, options["dir"]);
  if (!options["exprep"].empty()) {
    write_file(local_path(options["exprep"], session.resources().path_maps),
               [&](ByteSink& out) { export_all(folder, out); });
    return true;
  }
  const std::string_view extension = lists_documents ? kettle::extension_of(tool.kind) : "";
  for (const FolderItem& item : folder_items(folder, false)) {
    if (item.is_folder == lists_documents || !item.relative.ends_with(extension) || item.relative.starts_with('.'))
      continue;
    print(stdout, item.relative.substr(0, item.relative.size() - extension.size()) + '\n');
  }
  return true;
}

}  // namespace samovar::cli
