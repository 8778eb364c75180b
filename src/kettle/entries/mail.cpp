#include "kettle/entry.hpp"
#include "kettle/mail/sending.hpp"
#include "kettle/password.hpp"

namespace samovar::kettle {
namespace {

struct Options : MailTexts {
  MailOptions message;
  bool includes_files = false;
  std::vector<std::string> file_kinds;

  static void describe(OptionSet<Options>& set) {
    set.add("server", &Options::server).required().variables().doc("The SMTP server.");
    set.add("port", &Options::port).variables().doc("Its port: by default 25, or 465 for SSL.");
    set.add("auth_user", &Options::user).variables().doc("User.");
    set.add("auth_password", &Options::password).doc("Password.");
    set.add("to", &Options::to).tag("destination").variables().doc("Recipients, between blanks, commas or semicolons.");
    set.add("cc", &Options::copies).tag("destinationCc").variables().doc("Recipients of copies.");
    set.add("bcc", &Options::blind_copies)
        .tag("destinationBCc")
        .variables()
        .doc("Recipients that the others do not see.");
    set.add("sender", &Options::sender).tag("replyto").required().variables().doc("The sender's address.");
    set.add("sender_name", &Options::sender_name).tag("replytoname").variables().doc("The sender's name.");
    set.add("reply_to", &Options::reply_to).tag("replyToAddresses").variables().doc("Where replies go.");
    set.add("subject", &Options::subject).variables().doc("Subject.");
    set.add("comment", &Options::comment).variables().doc("The start of the text.");
    set.add("contact_person", &Options::contact_person).variables().doc("Whom to ask.");
    set.add("contact_phone", &Options::contact_phone).variables().doc("Their number.");
    set.add("include_files", &Options::includes_files).doc("Attach the result's files.");
    set.add("file_kinds", &Options::file_kinds)
        .tag("filetypes/filetype")
        .doc("Which: GENERAL, LOG, ERRORLINE, ERROR or WARNING.");
    set.add("message", &Options::message).tag(".").doc("The connection and the form of the mail.");
  }
};

void add_summary(MailSender& sender, const EntryContext& entry) {
  using std::to_string;
  const Result& result = entry.result;
  const std::string directory = entry.job().document().root.text_at("directory");
  sender.add_section("Job", {{"JobName", entry.job().name()},
                             {"Directory", directory.empty() ? "/" : directory},
                             {"JobEntry", entry.name()}});
  sender.add_date();
  sender.add_section("Previous results", {{"Job entry Nr", to_string(result.entry_nr)},
                                          {"Errors", to_string(result.errors)},
                                          {"Lines read", to_string(result.lines.read)},
                                          {"Lines written", to_string(result.lines.written)},
                                          {"Lines input", to_string(result.lines.input)},
                                          {"Lines output", to_string(result.lines.output)},
                                          {"Lines updated", to_string(result.lines.updated)},
                                          {"Lines rejected", to_string(result.lines.rejected)},
                                          {"Script exit status", to_string(result.exit_status)},
                                          {"Result", result.is_true ? "true" : "false"}});
  sender.add_contact();
  std::vector<std::pair<std::string, std::string>> path;
  for (const EntryCounts& counts : entry.history()) {
    if (counts.runs == 0) continue;
    path.emplace_back(counts.name,
                      fmt::format("{}, {} of {} runs failed", counts.is_true, counts.failures, counts.runs));
  }
  sender.add_section("Path to this job entry", path);
}

// A file that is gone is left out, as in Kettle, so that the mail about a failure still goes.
std::vector<std::string> attached_files(const Options& options, EntryContext& entry) {
  constexpr std::array<std::string_view, 5> kinds = {"GENERAL", "LOG", "ERRORLINE", "ERROR", "WARNING"};
  std::vector<std::string> paths;
  for (const ResultFile& file : entry.result.files) {
    if (std::ranges::count(options.file_kinds, kinds.at(static_cast<size_t>(file.kind))) == 0) continue;
    const bool is_there = entry.files().exists(file.path) && !entry.files().is_folder(file.path);
    if (is_there) paths.push_back(file.path);
    entry.log(LogLevel::Basic,
              fmt::format("\"{}\" is {}", file.path, is_there ? "attached" : "no file, so it is not attached"));
  }
  return paths;
}

bool run(const Options& options, EntryContext& entry) {
  MailTexts texts = static_cast<const MailTexts&>(options);
  if (options.message.authenticates) texts.password = password_from(options.password, *entry.job().variables());
  MailSender sender(options.message, std::move(texts), entry.files(), entry.settings());
  add_summary(sender, entry);
  if (options.includes_files) {
    const std::vector<std::string> paths = attached_files(options, entry);
    options.message.zips ? sender.attach_zipped(paths, options.message.zip_name) : sender.attach_files(paths);
  }
  Curl curl;
  sender.send(curl, [&entry] { return entry.job().stop_token().stop_requested(); });
  return true;
}

const Entry registration = define_entry("MAIL", run).only_reports().doc("Sends a mail. See [Mail](mail.md).");

}  // namespace
}  // namespace samovar::kettle
