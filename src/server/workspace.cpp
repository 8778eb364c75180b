#include "server/workspace.hpp"

#include "base/local_file.hpp"
#include "base/strings.hpp"
#include "connect/file_system.hpp"
#include "server/http/message.hpp"
#include "server/secrets.hpp"

namespace samovar::server {
namespace {

namespace fs = std::filesystem;

// Hidden files count as outside, and so does `..`.
bool is_inside(const fs::path& resolved, const fs::path& folder) {
  const fs::path rest = resolved.lexically_relative(folder);
  return rest == "." || std::ranges::none_of(rest, [](const fs::path& part) { return part.native().starts_with('.'); });
}

fs::path followed(const fs::path& path) {
  std::error_code failure;
  fs::path resolved = fs::weakly_canonical(path, failure);
  // A link to something that does not exist yet is left as it is, and may lead anywhere.
  std::error_code ignored;
  for (fs::path part = resolved; !failure && part.has_relative_path(); part = part.parent_path()) {
    if (fs::is_symlink(part, ignored)) failure = std::make_error_code(std::errc::no_such_file_or_directory);
  }
  return failure || path.native().find('\0') != std::string::npos ? "/" : resolved;
}

Refusal outside(const std::string& path) { return {403, fmt::format("{} is outside the served folder", shown(path))}; }

}  // namespace

std::string document_kind(const fs::path& path) {
  const std::string extension = fold_case(path.extension().native());
  if (extension == ".grf" || extension == ".sgrf") return "graph";
  return extension == ".ktr" ? "transformation" : extension == ".kjb" ? "job" : "";
}

std::string document_kind(const XmlElement& root) { return root.name == "Graph" ? "graph" : root.name; }

std::map<std::string, std::string> declared_parameters(const XmlElement& root) {
  std::map<std::string, std::string> defaults;
  for (const char* path : {"parameters/parameter", "info/parameters/parameter"}) {
    for (const XmlElement* parameter : root.all(path))
      defaults[parameter->text_at("name")] = parameter->text_at("default_value");
  }
  for (const char* path : {"Global/Property", "Global/GraphParameters/GraphParameter"}) {
    for (const XmlElement* parameter : root.all(path)) {
      const std::string *name = parameter->attribute("name"), *value = parameter->attribute("value");
      if (name != nullptr) defaults[*name] = value == nullptr ? "" : *value;
    }
  }
  return defaults;
}

Workspace::Workspace(const std::string& folder, const std::vector<std::string>& allowed) {
  if (!fs::is_directory(folder)) throw environment("the folder \"{}\" does not exist", folder);
  allowed_.push_back(root_ = fs::canonical(folder));
  for (const std::string& other : allowed) allowed_.push_back(fs::weakly_canonical(fs::absolute(other)));
}

fs::path Workspace::resolve(const std::string& path) const {
  fs::path resolved = followed(root_ / path);
  if (!is_inside(resolved, root_)) throw outside(path);
  return resolved;
}

fs::path Workspace::resolve_data(const std::string& path) const {
  fs::path resolved = followed(root_ / path);
  if (std::ranges::none_of(allowed_, [&](const fs::path& folder) { return is_inside(resolved, folder); }))
    throw outside(path);
  return resolved;
}

fs::path Workspace::resolve_document(const std::string& path) const {
  fs::path resolved = resolve(path);
  if (document_kind(resolved).empty()) throw Refusal(400, fmt::format("{} is no .ktr, .kjb or .grf file", shown(path)));
  return resolved;
}

std::string Workspace::relative(const fs::path& resolved) const {
  return is_inside(resolved, root_) ? resolved.lexically_relative(root_) : resolved;
}

Json Workspace::list() const {
  constexpr size_t most_files = 100'000;
  Json files = Json::array();
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(root_, fs::directory_options::skip_permission_denied), end;
       entry != end && files.size() < most_files; entry.increment(failure)) {
    const fs::path& path = entry->path();
    if (path.filename().native().starts_with('.') ||
        (entry->is_symlink(failure) && !is_inside(followed(path), root_))) {
      entry.disable_recursion_pending();
      continue;
    }
    const std::string kind = entry->is_directory(failure) ? "folder" : document_kind(path);
    files.push_back({{"path", path.lexically_relative(root_)}, {"kind", kind.empty() ? "file" : kind}});
  }
  return files;
}

std::string Workspace::read(const fs::path& resolved) {
  if (!fs::is_regular_file(resolved))
    throw Refusal(404, fmt::format("there is no file {}", shown(resolved.filename().native())));
  return read_small_file(resolved);
}

std::string Workspace::write(const fs::path& resolved, const std::string& version,
                             const std::function<std::string(std::string)>& make) {
  const std::lock_guard lock(mutex_);
  const bool exists = fs::exists(resolved);
  if (exists && version.empty()) throw Refusal(409, fmt::format("{} already exists", shown(relative(resolved))));
  const std::string old = exists ? read(resolved) : "";
  if ((exists ? digest_of(old) : "") != version) {
    throw Refusal(409, fmt::format("{} has changed on disk since it was opened", shown(relative(resolved))));
  }
  const std::string bytes = make(old);
  if (exists && bytes == old) return version;
  const std::atomic<bool> never_cancelled = false;
  FileSystem files({}, never_cancelled);
  const auto sink = files.create(resolved, {.create_folder = true});
  sink->write(bytes);
  sink->close();
  files.publish();
  return digest_of(bytes);
}

void Workspace::move(const fs::path& from, const fs::path& to) {
  const std::lock_guard lock(mutex_);
  if (!fs::exists(from) || from == root_) throw Refusal(404, fmt::format("there is no file {}", shown(relative(from))));
  if (fs::exists(to)) throw Refusal(409, fmt::format("{} already exists", shown(relative(to))));
  fs::create_directories(to.parent_path());
  fs::rename(from, to);
}

}  // namespace samovar::server
