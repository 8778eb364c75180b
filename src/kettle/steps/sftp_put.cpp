#include "base/text_source.hpp"
#include "kettle/file_list.hpp"
#include "kettle/server_options.hpp"
#include "operators/call_per_row.hpp"

namespace samovar::kettle {
namespace {

struct Options : Account, SshSettings, SftpPutSettings {
  InputField source, folder, name, destination;
  bool is_content = false;
  static void describe(OptionSet<Options>& set) {
    SshSettings::describe(set);
    set.add("sourceFileFieldName", &Options::source)
        .variables()
        .required()
        .doc("Field with the name of the file to send.");
    set.add("inputIsStream", &Options::is_content).doc("The field holds the content instead.");
    set.add("remoteFilenameFieldName", &Options::name).variables().doc("Then the field with the name to give it.");
    set.add("remoteDirectoryFieldName", &Options::folder)
        .variables()
        .required()
        .doc("Field with the folder on the server.");
    SftpPutSettings::describe(set);
    set.add("destinationfolderFieldName", &Options::destination)
        .variables()
        .doc("Field with the folder that the file is moved to.");
  }
};

struct Sender {
  std::vector<Column> operator()(const RowCalls::Texts& texts) const {
    const std::string source = texts[0].value_or(""), folder = texts[1].value_or(""), other = texts[2].value_or("");
    if (source.empty()) throw invalid("the field {} is empty", shown(options.source.text));
    if (options.is_content) {
      if (other.empty() || other == ".." || other.find('/') != std::string::npos)
        throw invalid("{} is not the name of a file", shown(other));
      TextSource content(source);
      put(content, folder, other);
      return {};
    }
    const std::string path = files.resolve(source),
                      destination = options.after == AfterPut::Move ? files.resolve(other) : "";
    options.require_destination(files, destination);
    put(*files.open(path), folder, base_name(path));
    if (options.finish(files, path, destination)) add_result(path);
    return {};
  }

  void put(ByteSource& bytes, const std::string& folder, const std::string& name) const {
    server->put(bytes, remote::path_in(server_folder(*server, folder, options.creates_remote_folder), name));
  }

  const Options& options;
  const FileSystem& files;
  std::function<void(const std::string&)> add_result;
  std::shared_ptr<remote::FileServer> server;
};

void bind(const Options& options, StepContext& step) {
  const Stream& input = step.input();
  const Fields fields = step.fields();
  std::vector values{fields.as(options.is_content ? Type::Binary : Type::String, require(fields, options.source)),
                     text_of(step, input, options.folder), constant_text_of("")};
  if (options.is_content || options.after == AfterPut::Move)
    values[2] = text_of(step, input, options.is_content ? options.name : options.destination);
  const auto connect = [options, &run = step.run(), &variables = step.variables(),
                        add_result = step.result_file_adder()] {
    return Sender{options, run.files, add_result,
                  remote::sftp_server(
                      ssh_login(options, options, {run.files, variables, [&run] { return run.cancelled.load(); }}))};
  };
  step.emit(call_per_row(
      step, input, {"send files to " + options.host, {.writes = true}, values, {}, connect, 1, step.has_error_hop()}));
}

const Step registration =
    define_step("SFTPPut", bind).rejects_without_field("SFTPPUT001").doc("Sends a file by SFTP for each row.");

}  // namespace
}  // namespace samovar::kettle
