#include "kettle/mail/reading.hpp"

#include "base/strings.hpp"
#include "data/masks/date_mask.hpp"
#include "kettle/password.hpp"

namespace samovar::kettle {
namespace {

constexpr size_t largest_mbox = size_t{1} << 30;

// IMAP compares whole days.
std::string day_of(const std::string& text) {
  const std::optional<PreciseDate> date = DateMask("yyyy-MM-dd").read(text);
  if (!date) throw invalid("{} is not a date of the form yyyy-MM-dd HH:mm:ss", shown(text));
  std::string day;
  DateMask("d-MMM-yyyy").write(*date, day);
  return day;
}

bool satisfies(const std::string& text, const std::string& part, bool is_negated) {
  return part.empty() || (fold_case(text).find(fold_case(part)) != std::string::npos) != is_negated;
}

}  // namespace

void MailboxOptions::describe(OptionSet<MailboxOptions>& set) {
  using Self = MailboxOptions;
  using enum Flags;
  using enum Received;
  set.add("protocol", &Self::protocol, {{"POP3", Protocol::Pop3}, {"IMAP", Protocol::Imap}, {"MBOX", Protocol::Mbox}})
      .doc("How to get the mails.");
  set.add("server", &Self::server).tag("servername").required().variables().doc("The server, or the mbox file.");
  set.add("port", &Self::port).tag("sslport").variables().doc("Its port, if not the protocol's own.");
  set.add("tls", &Self::uses_tls).tag("usessl").doc("Encrypt the connection.");
  set.add("user", &Self::user).tag("username").variables().doc("User.");
  set.add("password", &Self::password).doc("Password.");
  set.add("use_proxy_user", &Self::uses_proxy_user).tag("useproxy").doc("Open the mailbox of another user.");
  set.add("proxy_user", &Self::proxy_user).tag("proxyusername").variables().doc("That user.");
  set.add("folder", &Self::folder).tag("imapfolder").variables().doc("IMAP folder, by default the inbox.");
  set.add("subfolders", &Self::with_subfolders).tag("includesubfolders").doc("Also the folders below it.");
  set.add("flags", &Self::flags,
          {{"imaplistall", All},
           {"imaplistnew", New},
           {"imaplistold", Old},
           {"imaplistread", Read},
           {"imaplistunread", Unread},
           {"imaplistflagged", Flagged},
           {"imaplistnotflagged", NotFlagged},
           {"imaplistdraft", Draft},
           {"imaplistnotdraft", NotDraft},
           {"imaplistanswered", Answered},
           {"imaplistnotanswered", NotAnswered}})
      .tag("valueimaplist")
      .doc("Which IMAP mails.");
  set.add("imap_limit", &Self::imap_limit).tag("imapfirstmails").variables().doc("At most so many by IMAP. 0 is all.");
  set.add("pop3_selection", &Self::pop3_selection).tag("retrievemails").doc("2 for only the first POP3 mails.");
  set.add("pop3_limit", &Self::pop3_limit).tag("firstmails").variables().doc("How many.");
  set.add("sender", &Self::sender).tag("sendersearch").variables().doc("Text that the sender contains.");
  set.add("not_sender", &Self::not_sender).tag("nottermsendersearch").doc("Or does not.");
  set.add("recipient", &Self::recipient)
      .tag("recipientsearch")
      .tag("receipientsearch")
      .variables()
      .doc("Text that To contains.");
  set.add("not_recipient", &Self::not_recipient)
      .tag("notTermRecipientSearch")
      .tag("nottermreceipientsearch")
      .doc("Or does not.");
  set.add("subject", &Self::subject).tag("subjectsearch").variables().doc("Text that the subject contains.");
  set.add("not_subject", &Self::not_subject).tag("nottermsubjectsearch").doc("Or does not.");
  set.add("body", &Self::body).tag("bodysearch").variables().doc("Text that the body contains.");
  set.add("not_body", &Self::not_body).tag("nottermbodysearch").doc("Or does not.");
  set.add("received", &Self::received,
          {{"ignore", AnyTime}, {"equal", On}, {"smaller", Before}, {"greater", Since}, {"between", Between}})
      .tag("conditionreceiveddate")
      .doc("The day on which an IMAP mail arrived.");
  set.add("not_received", &Self::not_date).tag("nottermreceiveddatesearch").doc("Or did not.");
  set.add("first_date", &Self::first_date)
      .tag("receivedDate1")
      .tag("receiveddate1")
      .variables()
      .doc("As yyyy-MM-dd HH:mm:ss.");
  set.add("last_date", &Self::last_date)
      .tag("receivedDate2")
      .tag("receiveddate2")
      .variables()
      .doc("For `between`, the day after the last.");
}

std::unique_ptr<mail::Mailbox> MailboxOptions::connect(const Variables& variables, const FileSystem& files,
                                                       std::function<bool()> is_cancelled) const {
  if (protocol == Protocol::Mbox) return mail::open_mbox(files.open(files.resolve(server))->read_all(largest_mbox));
  const mail::Server where{.host = server,
                           .port = port,
                           .encryption = uses_tls ? mail::Encryption::Tls : mail::Encryption::None,
                           .user = user,
                           .password = password_from(password, variables),
                           .acts_as = uses_proxy_user ? proxy_user : "",
                           .is_cancelled = std::move(is_cancelled)};
  return is_imap() ? mail::open_imap(where, mail::largest_mail) : mail::open_pop3(where, mail::largest_mail);
}

std::vector<std::string> MailboxOptions::folders(mail::Mailbox& mailbox, const std::string& top) const {
  std::vector<std::string> names = {top.empty() || !is_imap() ? "INBOX" : top};
  if (with_subfolders) std::ranges::copy(mailbox.folders_below(names[0]), std::back_inserter(names));
  return names;
}

std::vector<mail::SearchKey> MailboxOptions::search() const {
  static constexpr std::array flag_keys = {"ALL",       "RECENT", "OLD",     "SEEN",     "UNSEEN",    "FLAGGED",
                                           "UNFLAGGED", "DRAFT",  "UNDRAFT", "ANSWERED", "UNANSWERED"};
  std::vector<mail::SearchKey> keys;
  if (!is_imap()) return keys;
  const auto add = [&keys](const std::string& name, const std::string& text, bool is_negated) {
    if (!text.empty()) keys.push_back({(is_negated ? "NOT " : "") + name, text});
  };
  add("FROM", sender, not_sender);
  add("TO", recipient, not_recipient);
  add("SUBJECT", subject, not_subject);
  add("BODY", body, not_body);
  if (flags != Flags::All) keys.push_back({flag_keys.at(static_cast<size_t>(flags))});
  if (received == Received::AnyTime) return keys;
  std::string days = (received == Received::On       ? "ON "
                      : received == Received::Before ? "BEFORE "
                                                     : "SINCE ") +
                     day_of(first_date);
  if (received == Received::Between) days += " BEFORE " + day_of(last_date);
  keys.push_back({not_date ? "NOT (" + days + ")" : days});
  return keys;
}

bool MailboxOptions::searches_here() const { return !is_imap() && !(sender + recipient + subject + body).empty(); }

bool MailboxOptions::accepts(const mail::Received& mail) const {
  return satisfies(join(mail.from, "\n"), sender, not_sender) &&
         satisfies(join(mail.to, "\n"), recipient, not_recipient) &&
         satisfies(mail.header("Subject").value_or(""), subject, not_subject) &&
         satisfies(mail.body.value_or(""), body, not_body);
}

}  // namespace samovar::kettle
