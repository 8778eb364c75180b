#include "server/carte/orders.hpp"

#include <fcntl.h>

#include "base/log.hpp"
#include "base/strings.hpp"
#include "document/xml_editor.hpp"
#include "formats/archive/zip_reader.hpp"
#include "formats/text_decoder.hpp"

namespace samovar::server::carte {
namespace {

namespace fs = std::filesystem;

constexpr size_t largest_upload = size_t{64} << 20, largest_unpacked = size_t{256} << 20;

void set_level(Order& order, const std::string& level) {
  if (parse_log_level(level)) order.options["level"] = level;
}

void configure(Order& order, const XmlElement& configuration) {
  for (const char* path : {"variables/variable", "parameters/parameter"}) {
    for (const XmlElement* pair : configuration.all(path)) {
      // The client's own folders mean nothing here.
      if (!pair->text_at("name").starts_with("Internal."))
        order.parameters[pair->text_at("name")] = pair->text_at("value");
    }
  }
  for (const XmlElement* argument : configuration.all("arguments/argument"))
    order.options["arguments"].push_back(argument->text_at("value"));
  if (!configuration.text_at("start_copy_name").empty())
    throw unsupported("starting a job at another entry than START is not supported");
  set_level(order, configuration.text_at("log_level"));
}

void write_file(const fs::path& path, std::string_view bytes) {
  fs::create_directories(path.parent_path());
  LocalFile file(path, O_WRONLY | O_CREAT | O_EXCL, path.filename());
  file.write(bytes);
  file.close();
}

fs::path member_path(const fs::path& folder, const std::string& name) {
  const fs::path inside = fs::path(replace_all(name, "\\", "/")).lexically_normal();
  if (inside.empty() || inside.is_absolute() || *inside.begin() == "..")
    throw invalid("the name {} leads out of the package", shown(name));
  return folder / inside;
}

}  // namespace

Order named_order(const Call& call, bool is_job) {
  Services& services = call.services;
  const char* key = is_job ? "job" : "trans";
  std::string name = call.text(key);
  if (name.empty()) throw invalid("the parameter \"{}\" is missing", key);
  Order order{.parameters = call.input, .account = call.caller.name};
  const std::string repository = member_or(
      call.input, "rep", call.request.path.find("/run") == std::string::npos ? "" : services.settings.repository);
  const Json place =
      name.starts_with("file:") || !repository.empty()
          ? services.workers.ask({{"action", "find"}, {"name", name}, {"repository", repository}, {"is_job", is_job}})
          : Json();
  if (!place.is_null()) {
    name = place["document"];
    order.options["repository"] = place["repository"];
  }
  // Without a repository of that name, the served folder is the repository.
  if (document_kind(fs::path(name)).empty())
    name = fs::path(name).relative_path().native() + (is_job ? ".kjb" : ".ktr");
  order.document =
      call.caller.is_from_carte_file ? services.workspace.root() / name : services.workspace.resolve_document(name);
  for (const char* own : {key, "rep", "user", "pass", "level", "xml"}) order.parameters.erase(own);
  set_level(order, call.text("level"));
  require_allowed_parameters(call, order);
  return order;
}

Order posted_order(const Call& call, bool is_job) {
  const XmlDocument posted = XmlDocument::parse(call.request.read_body(largest_upload), "the request");
  const std::string kind = is_job ? "job" : "transformation";
  const XmlElement* root = posted.root.find(kind);
  if (root == nullptr) throw invalid("the request holds no {}", kind);
  const std::string name = replace_all(root->text_at(is_job ? "name" : "info/name"), "/", "_");
  Order order{.document = call.services.workspace.root() / (name + (is_job ? ".kjb" : ".ktr")),
              .source = new_source(*root),
              .account = call.caller.name,
              .is_held = true};
  if (const XmlElement* configuration = posted.root.find(kind + "_execution_configuration"))
    configure(order, *configuration);
  return order;
}

Order packaged_order(const Call& call, bool is_job) {
  const fs::path folder = call.services.state / "runs" / random_uuid(), files = folder / "files";
  write_file(folder / "package.zip", call.request.read_body(largest_upload));
  const LocalFile archive(folder / "package.zip", O_RDONLY, "the package");
  fs::remove(folder / "package.zip");
  const ZipReader zip(archive);
  size_t room = largest_unpacked;
  for (const ZipMember& member : zip.members()) {
    if (member.name.ends_with('/')) continue;
    const std::string bytes = read_whole(*zip.open(member), member.name, largest_unpacked);
    if (bytes.size() > room) throw invalid("the package unpacks to more than {} MiB", largest_unpacked >> 20);
    room -= bytes.size();
    write_file(member_path(files, member.name), bytes);
  }
  Order order{.document = member_path(files, call.text("load")), .account = call.caller.name, .is_held = true};
  const fs::path configuration =
      files / (is_job ? "__job_execution_configuration__.xml" : "__trans_execution_configuration__.xml");
  for (const fs::path& path : {configuration, files / "__job_execution_configuration__.xml"}) {
    if (!fs::exists(path)) continue;
    configure(order, XmlDocument::load(path).root);
    break;
  }
  return order;
}

}  // namespace samovar::server::carte
