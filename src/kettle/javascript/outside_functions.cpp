#include <thread>

#include "base/strings.hpp"
#include "connect/file_facts.hpp"
#include "connect/file_operations.hpp"
#include "connect/machine.hpp"
#include "connect/mail/server.hpp"
#include "connect/process.hpp"
#include "formats/mail/outgoing.hpp"
#include "kettle/connections.hpp"
#include "kettle/javascript/host.hpp"
#include "kettle/javascript/wire.hpp"
#include "kettle/password.hpp"

namespace samovar::kettle {
namespace {

using String = const std::string&;

constexpr size_t largest_file = size_t{1} << 30;

std::optional<std::string> value_of(const Variables& variables, String name) {
  const std::string* value = variables.find(name);
  return value == nullptr ? std::nullopt : std::optional(*value);
}

// A run is known by how many jobs it is above the script's own.
void define_runs(js::Context& context, DocumentRun& own) {
  const auto above = [&own](int depth) {
    DocumentRun* run = &own;
    for (; depth > 0 && run != nullptr; --depth) run = run->parent_job();
    return run;
  };
  context.define("describeRun", [&context, above](int depth) {
    const DocumentRun* run = above(depth);
    if (run == nullptr) return context.null();
    return context.object({{"name", context.make(run->name())},
                           {"file", context.make(run->document().path)},
                           {"batchId", context.make(run->batch_id)}});
  });
  context.define("runVariable", [above](int depth, String name) { return value_of(*above(depth)->variables(), name); });
  context.define("setRunVariable",
                 [above](int depth, String name, String value) { above(depth)->set_variable(name, value); });
  context.define("expandInRun", [above](int depth, String text) { return above(depth)->variables()->expand(text); });
  context.define("publishVariable", [&own](String name, String value, Scope scope) {
    own.set_variable(name, value);
    own.set_variable(name, value, scope);
  });
  context.define("property", [&own](String name) { return value_of(*own.family().system.get(), name); });
  context.define("setProperty", [&own](String name, String value) { own.family().system.set(name, value); });
}

void define_variables(js::Context& context, const Variables& inherited) {
  const auto own = std::make_shared<Variables>(&inherited);
  context.define("variable", [own](String name) { return value_of(*own, name); });
  context.define("setVariable", [own](String name, String value) { own->set(name, value); });
  context.define("expand", [own](String text) { return own->expand(text); });
  context.define("encrypt", [own](String password) { return encrypted_password(password, *own); });
  context.define("decrypt", [own](String digits) { return decrypted_password("Encrypted " + digits, *own); });
}

// What a script writes is there at once, as the script may hand it to a program.
void define_files(js::Context& context, FileSystem& files) {
  context.define("fileFacts", [&context, &files](String name) {
    const std::string path = files.resolve(name);
    const FileFacts facts = facts_of(files, path);
    return context.object({{"path", context.make(path)},
                           {"exists", context.make(facts.exists)},
                           {"isFolder", context.make(facts.is_folder)},
                           {"size", context.make(facts.size)},
                           {"modified", context.make(facts.modified)}});
  });
  context.define("listFolder", [&files](String name) { return files.list(files.resolve(name)); });
  context.define("readFile",
                 [&files](String name) { return js::Bytes{files.open(files.resolve(name))->read_all(largest_file)}; });
  context.define("appendToFile", [&files](String name, const js::Bytes& bytes) {
    const std::unique_ptr<ByteSink> sink = files.create(files.resolve(name), {.append = true});
    sink->write(bytes.content);
    sink->close();
  });
  context.define("setModified", [&files](String name, int64_t time) { set_modified(files.resolve(name), time); });
  context.define("createFolder", [&files](String name) { create_folder(files, files.resolve(name)); });
  context.define("removeFile", [&files](String name) { remove_file(files, files.resolve(name)); });
  context.define("copyFile",
                 [&files](String from, String to) { copy_file(files, files.resolve(from), files.resolve(to)); });
  context.define("moveFile",
                 [&files](String from, String to) { move_file(files, files.resolve(from), files.resolve(to)); });
}

std::string output_of(js::Value words, const std::stop_token& stop) {
  Command command;
  for (size_t i = 0; i < words.size(); ++i) command.words.push_back(words.at(i).text());
  std::string output;
  const auto add = [&output](OutputKind kind, std::string_view line) {
    if (kind == OutputKind::Standard) output += line;
    if (output.size() > largest_file) throw invalid("the program's output is longer than {} bytes", largest_file);
  };
  run_process(command, add, stop);
  return output;
}

}  // namespace

void define_outside_functions(js::Context& context, const ScriptSurroundings& surroundings) {
  DocumentRun& run = surroundings.run;
  context.host().set("name", context.make(surroundings.name));
  define_runs(context, run);
  define_variables(context, surroundings.variables);
  define_files(context, surroundings.files);
  context.define(
      "log", [surroundings](LogLevel level, String text) { surroundings.log.write(level, surroundings.name, text); });
  context.define("logShows", [&log = surroundings.log](LogLevel level) { return log.shows(level); });
  context.define("execute", [&run](js::Value words) { return output_of(words, run.stop_token()); });
  context.define("hostName", [] { return host_name(); });
  context.define("hostAddress", [] { return ip_address(); });
  context.define("lookUp", [](String host, bool wants_name) { return look_up_host(host, wants_name); });
  context.define("shellVariable", [](String name) {
    const char* value = std::getenv(name.c_str());
    return value == nullptr ? std::nullopt : std::optional<std::string>(value);
  });
  context.define("nap", [&context](int millis) {
    std::this_thread::sleep_for(std::chrono::milliseconds(millis));
    context.throw_if_stopped();
  });
  context.define("sendMail", [&run](String host, String from, String to, String subject, String text) {
    const mail::Message message{
        .from = mail::parse_sender(from), .to = mail::parse_addresses(to), .subject = subject, .text = text};
    Curl curl;
    mail::send(curl, {.host = host, .is_cancelled = [&run] { return run.stop_token().stop_requested(); }},
               message.from.address, mail::recipients_of(message), mail::composed(message));
  });
  context.define("query", [&context, &run](String connection, String sql) {
    const db::Rows rows = db::query(*connect(run, connection), sql);
    return table_to_script(context, rows.schema, rows.batch, run.resources().values);
  });
}

}  // namespace samovar::kettle
