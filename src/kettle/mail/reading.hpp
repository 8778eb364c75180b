#pragma once

#include "connect/file_system.hpp"
#include "connect/mail/mailbox.hpp"
#include "document/options.hpp"
#include "document/variables.hpp"
#include "formats/mail/incoming.hpp"

// What the Email messages input step and the Get mails job entry have in common.
namespace samovar::kettle {

struct MailboxOptions {
  enum class Protocol { Pop3, Imap, Mbox };
  enum class Flags { All, New, Old, Read, Unread, Flagged, NotFlagged, Draft, NotDraft, Answered, NotAnswered };
  enum class Received { AnyTime, On, Before, Since, Between };

  Protocol protocol = Protocol::Pop3;
  std::string server, port, user, password, proxy_user, folder;
  bool uses_tls = false, uses_proxy_user = false, with_subfolders = false;
  std::string sender, recipient, subject, body, first_date, last_date;
  bool not_sender = false, not_recipient = false, not_subject = false, not_body = false, not_date = false;
  Flags flags = Flags::All;
  Received received = Received::AnyTime;
  int pop3_selection = 0, pop3_limit = 0, imap_limit = 0;

  static void describe(OptionSet<MailboxOptions>& set);

  bool is_imap() const { return protocol == Protocol::Imap; }
  std::unique_ptr<mail::Mailbox> connect(const Variables& variables, const FileSystem& files,
                                         std::function<bool()> is_cancelled) const;
  // The folder, by default the inbox, and then its subfolders if they are wanted.
  std::vector<std::string> folders(mail::Mailbox& mailbox, const std::string& top) const;
  // For IMAP. Throws for a date that is missing or malformed.
  std::vector<mail::SearchKey> search() const;
  // Whether accepts() must be asked, as the server does not search.
  bool searches_here() const;
  bool accepts(const mail::Received& mail) const;
};

}  // namespace samovar::kettle
