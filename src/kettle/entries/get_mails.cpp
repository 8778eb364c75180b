#include "base/strings.hpp"
#include "kettle/entry_files.hpp"
#include "kettle/mail/reading.hpp"
#include "kettle/name_stamp.hpp"

namespace samovar::kettle {
namespace {

enum class Action { Get, Move, Delete };

constexpr size_t longest_stem = 200, longest_extension = 20;

struct Options {
  MailboxOptions mailbox;
  Action action = Action::Get, after_imap = Action::Get;
  FilePath folder, attachment_folder;
  std::string name_pattern = "name_{SYS|hhmmss_MMddyyyy|}_#IdFile#.mail", wildcard, target;
  bool saves_mail = true, saves_attachments = true, has_attachment_folder = false;
  bool creates_folder = false, creates_target = false, deletes_pop3 = false;

  static void describe(OptionSet<Options>& set) {
    using enum Action;
    set.add("mailbox", &Options::mailbox).tag(".").doc("The server, and which mails to take.");
    set.add("action", &Options::action, {{"get", Get}, {"move", Move}, {"delete", Delete}})
        .tag("actiontype")
        .doc("What to do with each.");
    set.add("after_get", &Options::after_imap, {{"nothing", Get}, {"move", Move}, {"delete", Delete}})
        .tag("aftergetimap")
        .doc("What to do with an IMAP mail once it is saved.");
    set.add("delete", &Options::deletes_pop3).doc("Delete a POP3 mail once it is saved.");
    set.add("move_to", &Options::target).tag("movetoimapfolder").variables().doc("The IMAP folder to move to.");
    set.add("create_move_to", &Options::creates_target).tag("createmovetofolder").doc("Create it if need be.");
    set.add("directory", &Options::folder).tag("outputdirectory").doc("Where to save.");
    set.add("create_directory", &Options::creates_folder).tag("createlocalfolder").doc("Create it if need be.");
    set.add("save_message", &Options::saves_mail).tag("savemessage").doc("Save each mail as it is.");
    set.add("file_name", &Options::name_pattern)
        .tag("filenamepattern")
        .variables()
        .doc("Its name. #IdFile# is its number, and {SYS|mask|} the time.");
    set.add("save_attachments", &Options::saves_attachments).tag("saveattachment").doc("Save the attachments.");
    set.add("wildcard", &Options::wildcard).tag("attachmentwildcard").variables().doc("Pattern for their names.");
    set.add("attachments_apart", &Options::has_attachment_folder)
        .tag("usedifferentfolderforattachment")
        .doc("Save them elsewhere.");
    set.add("attachment_directory", &Options::attachment_folder).tag("attachmentfolder").doc("Where.");
  }

  // What becomes of a mail on the server. Get leaves it there.
  Action fate() const {
    if (action != Action::Get) return action;
    return mailbox.is_imap() ? after_imap : deletes_pop3 ? Action::Delete : Action::Get;
  }
};

// The sender chose the name, so it must stay one name within the folder.
std::string safe_name(const std::string& given) {
  std::string name = given.substr(given.find_last_of("/\\") + 1);
  std::ranges::replace_if(name, [](char byte) { return static_cast<uint8_t>(byte) < ' '; }, '_');
  name.erase(0, name.find_first_not_of(". "));
  return name.empty() ? "attachment" : name;
}

class Saver {
 public:
  Saver(const Options& options, EntryContext& entry) : options_(options), entry_(entry), wildcard_(options.wildcard) {
    if (options.action != Action::Get) return;
    folder_ = attachment_folder_ = prepared(options.folder);
    if (options.saves_attachments && options.has_attachment_folder)
      attachment_folder_ = prepared(options.attachment_folder);
  }

  void save(const std::string& content, size_t number) {
    if (options_.saves_mail) {
      write(folder_, mail_name(number), content, options_.fate() == Action::Get);
      ++entry_.result.lines.written;
    }
    if (!options_.saves_attachments) return;
    for (const mail::Attachment& attachment : mail::parse(content).attachments) {
      if (!wildcard_.accepts(attachment.name)) continue;
      write(attachment_folder_, safe_name(attachment.name), attachment.bytes, false);
      ++entry_.result.lines.files_retrieved;
    }
  }

 private:
  std::string prepared(const FilePath& option) const {
    if (option.empty()) throw invalid("no folder to save in is given");
    std::string path = entry_.path(option);
    prepare_folder(path, options_.creates_folder, entry_);
    return path;
  }

  std::string mail_name(size_t number) const {
    std::string name = replace_all(options_.name_pattern, "#IdFile#", std::to_string(number));
    require_no_variables(name);
    for (size_t open = 0, close = 0; (open = name.find("{SYS|")) != std::string::npos &&
                                     (close = name.find("|}", open + 5)) != std::string::npos;) {
      name.replace(open, close + 2 - open,
                   date_text(current_time(), name.substr(open + 5, close - open - 5), entry_.settings()));
    }
    return name;
  }

  // A name that is taken gets a number. Only a file from an earlier run may be replaced.
  void write(const std::string& folder, const std::string& name, std::string_view bytes, bool may_replace) {
    const size_t dot = name.size() - std::min(name.rfind('.'), name.size()) > longest_extension
                           ? name.size()
                           : std::min(name.rfind('.'), name.size());
    size_t end = std::min(dot, longest_stem);
    while (end < dot && (name[end] & 0xC0) == 0x80) --end;
    const std::string stem = folder + "/" + name.substr(0, end), extension = name.substr(dot);
    size_t& number = uses_[stem + extension];
    std::string path;
    do {
      path = fmt::format("{}{}{}", stem, number == 0 ? "" : std::to_string(number), extension);
    } while (!(number++ == 0 && may_replace) && entry_.files().exists(path));
    const std::unique_ptr<ByteSink> file = entry_.files().create(path, {});
    file->write(bytes);
    file->close();
  }

  const Options& options_;
  EntryContext& entry_;
  NamePattern wildcard_;
  std::string folder_, attachment_folder_;
  std::map<std::string, size_t> uses_;
};

// The mails that were taken.
std::vector<mail::MailId> take_from(mail::Mailbox& mailbox, const std::string& folder, const Options& options,
                                    Saver& saver) {
  const MailboxOptions& box = options.mailbox;
  const int limit = box.is_imap() ? box.imap_limit : box.pop3_selection == 2 ? box.pop3_limit : 0;
  std::vector<mail::MailId> taken;
  for (const mail::MailId id : mailbox.open(folder, box.search(), true)) {
    if (limit > 0 && std::ssize(taken) == limit) break;
    const std::string content = options.action == Action::Get || box.searches_here() ? mailbox.fetch(id).content : "";
    try {
      if (box.searches_here() && !box.accepts(mail::parse(content))) continue;
      taken.push_back(id);
      if (options.action == Action::Get) saver.save(content, taken.size());
    } catch (Error& error) {
      error.message.insert(0, fmt::format("mail {} of {}: ", id.number, shown(folder)));
      throw;
    }
  }
  return taken;
}

bool run(const Options& options, EntryContext& entry) {
  LineCounts& counts = entry.result.lines;
  counts.written = counts.files_retrieved = counts.updated = counts.deleted = 0;
  Saver saver(options, entry);
  const auto mailbox = options.mailbox.connect(*entry.job().variables(), entry.files(),
                                               [&entry] { return entry.job().stop_token().stop_requested(); });
  const Action fate = options.fate();
  if (fate == Action::Move) mailbox->require_folder(options.target, options.creates_target);
  for (const std::string& folder : options.mailbox.folders(*mailbox, options.mailbox.folder)) {
    if (fate == Action::Move && folder == options.target) continue;
    const std::vector<mail::MailId> taken = take_from(*mailbox, folder, options, saver);
    // Nothing changes on the server before the files are in their places.
    entry.files().publish();
    for (const mail::MailId id : taken) {
      if (options.action == Action::Get) mailbox->mark_read(id);
      if (fate == Action::Move) mailbox->copy(id, options.target);
      if (fate != Action::Get) mailbox->remove(id);
    }
    if (fate != Action::Get) (fate == Action::Move ? counts.updated : counts.deleted) += std::ssize(taken);
  }
  mailbox->close();
  return true;
}

void validate(const Options& options) {
  if (options.fate() == Action::Move && options.target.empty())
    throw invalid("no folder to move the mails to is given");
}

const Entry registration =
    define_entry("GET_POP", run, validate).doc("Saves, moves or deletes mails by POP3 or IMAP. See [Mail](mail.md).");

}  // namespace
}  // namespace samovar::kettle
