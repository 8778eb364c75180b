#include "connect/mail/mailbox.hpp"

#include "base/strings.hpp"
#include "connect/mail/conversation.hpp"

namespace samovar::mail {
namespace {

class Pop3 final : public Mailbox {
 public:
  Pop3(const Server& server, size_t largest_mail) : server_(server, "pop3", largest_mail) {}
  // Otherwise libcurl's QUIT would make some servers mark what was fetched as read.
  ~Pop3() override {
    try {
      if (!is_closed_) command("RSET");
    } catch (...) {
      return;
    }
  }

  std::vector<MailId> open(const std::string& /*folder*/, const std::vector<SearchKey>& /*search*/,
                           bool /*may_change*/) override {
    std::vector<MailId> ids;
    for (const std::string& line : split(lines_after("LIST"), "\n")) {
      if (const auto number = parse_integer(line.substr(0, line.find(' '))))
        ids.push_back({uint64_t(*number), uint64_t(*number)});
    }
    return ids;
  }
  StoredMail fetch(MailId id) override { return {lines_after(fmt::format("RETR {}", id.key))}; }
  void remove(MailId id) override { command(fmt::format("DELE {}", id.key)); }
  void close() override {
    is_closed_ = true;
    command("QUIT");
  }

 private:
  void command(const std::string& text) {
    server_.send(text + "\r\n");
    const std::string reply = server_.line();
    if (!reply.starts_with("+OK"))
      throw server_.failure(fmt::format("{} was answered with {}", text, shown(trimmed(reply))));
  }

  std::string lines_after(const std::string& text) {
    command(text);
    std::string lines;
    for (std::string line; (line = server_.line()) != ".\r\n"; server_.admit(lines.size()))
      lines.append(line, line[0] == '.' ? 1 : 0);
    return lines;
  }

  Conversation server_;
  bool is_closed_ = false;
};

class Mbox final : public Mailbox {
 public:
  explicit Mbox(std::string content) : content_(std::move(content)) {
    if (!content_.empty() && !content_.starts_with("From ")) throw invalid("an mbox file starts with \"From \"");
    if (!content_.empty() && content_.find('\n') == std::string::npos)
      throw invalid("the lines of an mbox file end in LF or CRLF");
    for (size_t start = 0; start < content_.size();
         start = std::min(content_.find("\nFrom ", start), content_.size() - 1) + 1) {
      starts_.push_back(start);
    }
    starts_.push_back(content_.size());
  }

  std::vector<MailId> open(const std::string& /*folder*/, const std::vector<SearchKey>& /*search*/,
                           bool /*may_change*/) override {
    std::vector<MailId> ids;
    for (size_t i = 1; i < starts_.size(); ++i) ids.push_back({i, i - 1});
    return ids;
  }
  StoredMail fetch(MailId id) override {
    std::string_view text = std::string_view(content_).substr(starts_[id.key], starts_[id.key + 1] - starts_[id.key]);
    text.remove_prefix(text.find('\n') + 1);
    if (text.ends_with("\n\n")) text.remove_suffix(1);
    return {replace_all(text, "\n>From ", "\nFrom ")};
  }
  void remove(MailId /*id*/) override { throw unsupported("deleting from an mbox file is not supported"); }

 private:
  std::string content_;
  std::vector<size_t> starts_;
};

}  // namespace

void Mailbox::require_folder(const std::string& folder, bool /*creates*/) {
  throw invalid("only IMAP can move a mail to the folder {}", shown(folder));
}

std::unique_ptr<Mailbox> open_pop3(const Server& server, size_t largest_mail) {
  return std::make_unique<Pop3>(server, largest_mail);
}
std::unique_ptr<Mailbox> open_mbox(std::string content) { return std::make_unique<Mbox>(std::move(content)); }

}  // namespace samovar::mail
