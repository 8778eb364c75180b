#pragma once

#include "connect/mail/server.hpp"

namespace samovar::mail {

struct StoredMail {
  std::string content;
  std::string flags;     // As IMAP lists them: "\Seen \Recent".
  std::string received;  // "17-Jul-1996 02:44:25 -0700", or "" where the protocol does not say.
};

// A key of IMAP's SEARCH, such as `NOT SUBJECT`, with the text that follows it if it takes one.
struct SearchKey {
  std::string name;
  std::optional<std::string> text;
};

struct MailId {
  uint64_t number;  // From 1 in its folder.
  uint64_t key;     // For the functions below.
};

// The mails of one user. Folders have "/" between their levels. Reading changes nothing.
class Mailbox {
 public:
  virtual ~Mailbox() = default;

  // Those below a folder at any depth, or all.
  virtual std::vector<std::string> folders_below(const std::string& /*folder*/) { return {}; }
  // Opens a folder, and gives its mails in order. Only IMAP has folders and searches.
  virtual std::vector<MailId> open(const std::string& folder, const std::vector<SearchKey>& search,
                                   bool may_change) = 0;
  virtual StoredMail fetch(MailId id) = 0;

  virtual void mark_read(MailId /*id*/) {}
  virtual void require_folder(const std::string& folder, bool creates);
  virtual void copy(MailId /*id*/, const std::string& folder) { require_folder(folder, false); }
  // It takes effect at close().
  virtual void remove(MailId id) = 0;
  virtual void close() {}
};

// A mail of more than `largest_mail` bytes is an error.
std::unique_ptr<Mailbox> open_imap(const Server& server, size_t largest_mail);
std::unique_ptr<Mailbox> open_pop3(const Server& server, size_t largest_mail);
// From the bytes of an mbox file.
std::unique_ptr<Mailbox> open_mbox(std::string content);

}  // namespace samovar::mail
