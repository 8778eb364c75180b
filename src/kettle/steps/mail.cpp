#include "connect/file_facts.hpp"
#include "kettle/mail/sending.hpp"
#include "kettle/password.hpp"
#include "kettle/row_texts.hpp"
#include "operators/file_search.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  InputField server, port, user, to, copies, blind_copies, sender, sender_name, reply_to;
  InputField subject, comment, contact_person, contact_phone;
  InputField path_field, wildcard_field, zip_name_field, content, content_name;
  std::string password_field, wildcard;
  FilePath path;
  bool has_path_field = false, has_zip_name_field = false, has_content = false, with_subfolders = false;
  int64_t zip_limit = 0;
  MailOptions message;
  CallCopies at_once;

  static void describe(OptionSet<Options>& set) {
    set.add("server", &Options::server).required().doc("Field with the SMTP server.");
    set.add("port", &Options::port).doc("Field with its port.");
    set.add("auth_user", &Options::user).doc("Field with the user.");
    set.add("auth_password", &Options::password_field).doc("Field with the password.");
    set.add("to", &Options::to).tag("destination").required().doc("Field with the recipients.");
    set.add("cc", &Options::copies).tag("destinationCc").doc("Field with the recipients of copies.");
    set.add("bcc", &Options::blind_copies)
        .tag("destinationBCc")
        .doc("Field with recipients that the others do not see.");
    set.add("sender", &Options::sender).tag("replyto").required().doc("Field with the sender's address.");
    set.add("sender_name", &Options::sender_name).tag("replytoname").doc("Field with the sender's name.");
    set.add("reply_to", &Options::reply_to).tag("replyToAddresses").doc("Field with where replies go.");
    set.add("subject", &Options::subject).doc("Field with the subject.");
    set.add("comment", &Options::comment).doc("Field with the text.");
    set.add("contact_person", &Options::contact_person).doc("Field with whom to ask.");
    set.add("contact_phone", &Options::contact_phone).doc("Field with their number.");
    set.add("path", &Options::path).tag("sourcefilefoldername").doc("File to attach, or a folder of them.");
    set.add("wildcard", &Options::wildcard)
        .tag("sourcewildcard")
        .variables()
        .doc("Pattern for the names in the folder.");
    set.add("include_subfolders", &Options::with_subfolders).doc("Also attach from its subfolders.");
    set.add("path_in_field", &Options::has_path_field).tag("isFilenameDynamic").doc("Take both from the next two.");
    set.add("path_field", &Options::path_field).tag("dynamicFieldname").doc("Field with the file or folder.");
    set.add("wildcard_field", &Options::wildcard_field).tag("dynamicWildcard").doc("Field with the pattern.");
    set.add("zip_name_in_field", &Options::has_zip_name_field)
        .tag("zipFilenameDynamic")
        .doc("Take the zip file's name from a field.");
    set.add("zip_name_field", &Options::zip_name_field).tag("dynamicZipFilename").doc("That field.");
    set.add("zip_limit", &Options::zip_limit).tag("zip_limit_size").variables().doc("Zip only above this many MiB.");
    set.add("content_in_field", &Options::has_content)
        .tag("attachContentFromField")
        .doc("Attach a field instead of files.");
    set.add("content", &Options::content).tag("attachContentField").doc("That field.");
    set.add("content_name", &Options::content_name)
        .tag("attachContentFileNameField")
        .doc("Field with the attachment's name.");
    set.add("message", &Options::message).tag(".").doc("The connection and the form of the mail.");
    set.add("concurrency", &Options::at_once).tag(".").doc("Mails at the same time.");
  }
};

struct Attachments {
  RowText path, wildcard, zip_name, content, content_name;
};

void attach_files(MailSender& sender, const Options& options, const FileSystem& files, const std::string& name,
                  const std::string& wildcard, const std::string& zip_name) {
  if (name.empty()) return;
  const std::string path = files.resolve(name);
  const std::vector<std::string> paths =
      files.is_folder(path) ? find_in_folder(files, path, {.wildcard = wildcard, .subfolders = options.with_subfolders})
                            : std::vector{path};
  int64_t size = 0;
  for (const std::string& file : paths) size += facts_of(files, file).size;
  const bool zips = options.message.zips && (options.zip_limit <= 0 || (size - 1) >> 20 >= options.zip_limit);
  zips ? sender.attach_zipped(paths, zip_name) : sender.attach_files(paths);
}

void bind(const Options& options, StepContext& step) {
  RowCalls calls{.description = "send a mail for each row", .effects = {.writes = true}};
  const auto text = [&](const InputField& field, bool is_used = true) {
    return is_used ? RowText(field, step, calls) : RowText();
  };
  const bool logs_in = options.message.authenticates, has_path_field = options.has_path_field && !options.has_content;
  // Kettle saves the name of the password's field as if it were a password.
  const InputField password{logs_in ? password_from(options.password_field, step.variables()) : ""};
  if (!password.empty() && !step.input().schema.find(password.text)) {
    throw invalid("the option \"auth_password\" must name an input field that holds the password");
  }
  using Self = MailTexts;
  const std::vector<std::pair<std::string Self::*, RowText>> texts = {
      {&Self::server, text(options.server)},
      {&Self::port, RowText(options.port, step, calls, "0")},
      {&Self::user, text(options.user, logs_in)},
      {&Self::password, text(password)},
      {&Self::to, text(options.to)},
      {&Self::copies, text(options.copies)},
      {&Self::blind_copies, text(options.blind_copies)},
      {&Self::sender, text(options.sender)},
      {&Self::sender_name, text(options.sender_name)},
      {&Self::reply_to, text(options.reply_to)},
      {&Self::subject, text(options.subject)},
      {&Self::comment, text(options.comment)},
      {&Self::contact_person, text(options.contact_person)},
      {&Self::contact_phone, text(options.contact_phone)}};
  const Attachments attached{
      .path = has_path_field ? text(options.path_field) : RowText(options.path.text),
      .wildcard = has_path_field ? text(options.wildcard_field) : RowText(options.wildcard),
      .zip_name = options.has_zip_name_field ? text(options.zip_name_field) : RowText(options.message.zip_name),
      .content = text(options.content, options.has_content),
      .content_name = text(options.content_name, options.has_content)};

  calls.make_caller = [options, texts, attached, &run = step.run()]() -> RowCalls::Caller {
    const auto curl = std::make_shared<Curl>();
    return [&, curl](const RowCalls::Texts& row) {
      MailTexts values;
      for (const auto& [member, source] : texts) values.*member = source(row);
      MailSender sender(options.message, std::move(values), run.files, run.values);
      sender.add_date();
      sender.add_contact();
      if (options.has_content) {
        sender.attach(attached.content_name(row), attached.content(row));
      } else {
        attach_files(sender, options, run.files, attached.path(row), attached.wildcard(row), attached.zip_name(row));
      }
      sender.send(*curl, [&run] { return run.cancelled.load(); });
      return std::vector<Column>();
    };
  };
  emit_calls(step, std::move(calls), options.at_once);
}

const Step registration =
    define_step("Mail", bind).stateless().rejects("MAIL001").doc("Sends a mail for each row. See [Mail](mail.md).");

}  // namespace
}  // namespace samovar::kettle
