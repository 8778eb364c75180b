#include "kettle/child_document.hpp"

#include <filesystem>

#include "base/strings.hpp"
#include "connect/file_status.hpp"
#include "document/document_cache.hpp"

namespace samovar::kettle {
namespace {

namespace fs = std::filesystem;
using Method = ChildReference::Method;

class Search {
 public:
  Search(DocumentKind kind, const DocumentRun& caller)
      : extension_(extension_of(kind)),
        caller_(caller),
        home_(fs::absolute(caller.document().path).lexically_normal().parent_path()) {}

  std::string by_file(const std::string& name) const {
    require_no_variables(name);
    const std::string path = local_path(name, caller_.resources().path_maps);
    if (name.starts_with('/')) {
      if (std::string found = in_repository(name); !found.empty()) return found;
    }
    // Kettle's own working folder is its installation, so a relative name is tried beside the caller too.
    for (const fs::path& place : {fs::path(path), home_ / replace_all(name, "\\", "/")}) {
      if (std::string found = existing(place); !found.empty()) return found;
    }
    std::vector<std::string> others;
    std::error_code no_folder;
    for (const auto& entry : fs::directory_iterator(folder_of(path), no_folder))
      others.push_back(entry.path().filename());
    throw environment("the file \"{}\" does not exist.{}", path, suggestion(base_name(path), others));
  }

  std::string by_name(const std::string& folder, const std::string& name) const {
    const std::string whole = fs::path(replace_all(folder + "/" + name, "\\", "/")).lexically_normal();
    if (folder.find(':') != std::string::npos) return by_file(folder + "/" + name);
    require_no_variables(whole);
    std::string found = caller_.family().repository.empty() ? exported(whole) : in_repository(whole);
    if (!found.empty()) return found;
    if (!caller_.family().repository.empty()) {
      throw environment("the repository at \"{}\" has no \"{}{}\"", caller_.family().repository, whole, extension_);
    }
    throw environment(
        "the repository object \"{}\" is not in or above \"{}\"\n  Export it as a {} file, and keep the folders.",
        whole, home_.string(), extension_);
  }

 private:
  std::string existing(const fs::path& path) const {
    const std::string plain = path.lexically_normal();
    for (const std::string& candidate : {plain, plain + extension_}) {
      if (const auto status = status_of(candidate); status && S_ISREG(status->st_mode)) return candidate;
    }
    return {};
  }

  std::string in_repository(const std::string& path) const {
    const std::string& repository = caller_.family().repository;
    return repository.empty() ? "" : existing(repository + "/" + path);
  }

  static std::string stored_folder(const XmlDocument& document) {
    return fs::path("/" + document.root.text_at(is_job(document) ? "directory" : "info/directory") + "/")
        .lexically_normal();
  }

  // An export keeps the repository's folders below some folder, or puts all its files into one.
  std::string exported(const fs::path& object) const {
    const fs::path from_caller = object.lexically_relative(stored_folder(caller_.document()));
    const std::string own = home_.string() + "/", stored = stored_folder(caller_.document());
    if (own.ends_with(stored) || object.parent_path() / "" == stored) {
      if (std::string found = existing(home_ / from_caller); !found.empty()) return found;
    }
    for (fs::path root = home_;; root = root.parent_path()) {
      if (std::string found = existing(root / object.relative_path()); !found.empty()) return found;
      if (!root.has_relative_path()) break;
    }
    std::string beside = existing(home_ / object.filename());
    if (beside.empty()) return beside;
    // It may be a namesake from another folder.
    const std::string folder = stored_folder(*caller_.family().documents.load(beside));
    return folder == "/" || folder == object.parent_path() / "" ? beside : "";
  }

  std::string extension_;
  const DocumentRun& caller_;
  fs::path home_;
};

std::string locate(const ChildReference& reference, DocumentKind kind, const DocumentRun& caller) {
  const Search search(kind, caller);
  const bool prefers_name = reference.method == Method::Name || reference.method == Method::Id ||
                            !caller.family().repository.empty() || reference.file.empty();
  // Without a repository, a job entry takes its file whatever the method says.
  const bool takes_file = kind == DocumentKind::Job && caller.family().repository.empty() && !reference.file.empty();
  if (prefers_name && !takes_file && !reference.name.empty()) return search.by_name(reference.folder, reference.name);
  if (!reference.file.empty())
    return at_place(reference.file.place, [&] { return search.by_file(reference.file.text); });
  // A file repository's ids are paths.
  if (reference.id.starts_with('/')) return search.by_name(folder_of(reference.id), base_name(reference.id));
  if (!reference.id.empty())
    throw unsupported("a document named only by its id in a database repository is not supported");
  throw invalid("it names no document to run");
}

}  // namespace

void ChildReference::describe(OptionSet<ChildReference>& set) {
  using T = ChildReference;
  set.add("specification_method", &T::method,
          {{"filename", Method::File}, {"rep_name", Method::Name}, {"rep_ref", Method::Id}})
      .lenient()
      .doc("Whether the file or the repository name counts.");
  set.add("filename", &T::file).doc("File of the document. The extension may be left out.");
  set.add("name", &T::name)
      .tag("transname")
      .tag("jobname")
      .tag("trans_name")
      .tag("job_name")
      .variables()
      .doc("Its name in the repository; also `jobname`, `trans_name` or `job_name`.");
  set.add("folder", &T::folder).tag("directory").tag("directory_path").variables().doc("Its folder in the repository.");
  set.add("id", &T::id).tag("trans_object_id").tag("job_object_id").doc("Its id in a file repository.");
}

std::string_view extension_of(DocumentKind kind) { return kind == DocumentKind::Job ? ".kjb" : ".ktr"; }

std::shared_ptr<const XmlDocument> load_child(const ChildReference& reference, DocumentKind kind,
                                              const DocumentRun& caller) {
  auto document = caller.family().documents.load(locate(reference, kind, caller));
  const std::string_view root = kind == DocumentKind::Job ? "job" : "transformation";
  if (document->root.name != root) throw invalid("\"{}\" is not a {}", document->path, root);
  return document;
}

}  // namespace samovar::kettle
