#include <algorithm>
#include <utility>

#include "base/charset.hpp"
#include "base/strings.hpp"
#include "connect/mail/conversation.hpp"
#include "connect/mail/mailbox.hpp"

namespace samovar::mail {
namespace {

constexpr size_t npos = std::string::npos;

// An untagged response. Its literals are taken out of the text, which keeps their `{size}`.
struct Response {
  std::string text;
  std::vector<std::string> literals;
};

std::string between(std::string_view text, std::string_view start, char end) {
  const size_t at = text.find(start);
  if (at == npos) return {};
  text.remove_prefix(at + start.size());
  return std::string(text.substr(0, text.find(end)));
}

// Removes a word, a quoted string or a literal, and the blank after it.
std::string take_string(std::string_view& text, const Response& response) {
  std::string value;
  size_t end = std::min(text.find(' '), text.size());
  if (text.starts_with('"')) {
    for (end = 1; end < text.size() && text[end] != '"'; ++end) {
      if (text[end] == '\\' && end + 1 < text.size()) ++end;
      value += text[end];
    }
    ++end;
  } else {
    value = text.starts_with('{') && !response.literals.empty() ? response.literals.back() : text.substr(0, end);
  }
  text.remove_prefix(std::min(end + 1, text.size()));
  return value;
}

std::string quoted_string(std::string_view text) {
  return '"' + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + '"';
}

class Imap final : public Mailbox {
 public:
  Imap(const Server& server, size_t largest_mail) : server_(server, "imap", largest_mail) {
    list("\"\"");
    // NetEase's servers open no folder for a client that has not named itself.
    const std::vector<Response> abilities = command({"CAPABILITY"});
    if (std::ranges::any_of(abilities, [](const Response& line) { return (line.text + " ").find(" ID ") != npos; })) {
      command({R"(ID ("name" "Samovar"))"});
    }
  }

  std::vector<std::string> folders_below(const std::string& folder) override {
    return list(name_of(folder.empty() ? "*" : folder + "/*"));
  }

  std::vector<MailId> open(const std::string& folder, const std::vector<SearchKey>& search, bool may_change) override {
    close();
    command({(may_change ? "SELECT " : "EXAMINE ") + name_of(folder)});
    const std::vector<uint64_t> all = find({});
    std::vector<MailId> ids;
    for (const uint64_t key : find(search)) {
      ids.push_back({static_cast<uint64_t>(std::ranges::lower_bound(all, key) - all.begin() + 1), key});
    }
    return ids;
  }

  StoredMail fetch(MailId id) override {
    for (Response& response : command({fmt::format("UID FETCH {} (FLAGS INTERNALDATE BODY.PEEK[])", id.key)})) {
      if (response.literals.empty()) continue;
      return {std::move(response.literals[0]), between(response.text, "FLAGS (", ')'),
              between(response.text, "INTERNALDATE \"", '"')};
    }
    throw server_.failure(fmt::format("the mail number {} is gone", id.number));
  }

  void mark_read(MailId id) override { command({fmt::format("UID STORE {} +FLAGS.SILENT (\\Seen)", id.key)}); }

  void require_folder(const std::string& folder, bool creates) override {
    if (!list(name_of(folder)).empty()) return;
    if (!creates) throw server_.failure(fmt::format("there is no folder {}", shown(folder)));
    command({"CREATE " + name_of(folder)});
  }

  void copy(MailId id, const std::string& folder) override {
    command({fmt::format("UID COPY {} {}", id.key, name_of(folder))});
  }

  void remove(MailId id) override {
    command({fmt::format("UID STORE {} +FLAGS.SILENT (\\Deleted)", id.key)});
    has_removed_ = true;
  }

  void close() override {
    if (std::exchange(has_removed_, false)) command({"EXPUNGE"});
  }

 private:
  // The encoding leaves only printable ASCII.
  std::string name_of(const std::string& folder) const {
    return quoted_string(transcode(replace_all(folder, "/", separator_), "UTF-8", "IMAP-mailbox-name"));
  }

  // The folders that can hold mails, sorted.
  std::vector<std::string> list(const std::string& pattern) {
    std::vector<std::string> names;
    for (const Response& response : command({"LIST \"\" " + pattern})) {
      if (!response.text.starts_with("* LIST (") || response.text.find(") ") == npos) continue;
      std::string_view rest = std::string_view(response.text).substr(response.text.find(") ") + 2);
      if (const std::string separator = take_string(rest, response); separator.size() == 1) separator_ = separator;
      if (fold_case(between(response.text, "(", ')')).find(fold_case("\\Noselect")) != npos) continue;
      names.push_back(
          replace_all(transcode(take_string(rest, response), "IMAP-mailbox-name", "UTF-8"), separator_, "/"));
    }
    std::ranges::sort(names);
    return names;
  }

  std::vector<uint64_t> find(const std::vector<SearchKey>& search) {
    const bool has_text = std::ranges::any_of(search, [](const SearchKey& key) { return key.text.has_value(); });
    std::vector<std::string> parts = {has_text ? "UID SEARCH CHARSET UTF-8 ALL" : "UID SEARCH ALL"};
    for (const auto& [name, text] : search) {
      parts.back() += " " + name;
      if (!text) continue;
      parts.back() += fmt::format(" {{{}}}", text->size());
      parts.push_back(*text);
    }
    std::vector<uint64_t> keys;
    for (const Response& response : command(parts)) {
      if (!response.text.starts_with("* SEARCH")) continue;
      for (const std::string& word : split(response.text, " ")) {
        if (const auto key = parse_integer(word)) keys.push_back(*key);
      }
    }
    std::ranges::sort(keys);
    return keys;
  }

  Response next_response(size_t& size) {
    Response response;
    while (true) {
      const std::string line(trimmed(server_.line()));
      response.text += line;
      const size_t open = line.rfind('{');
      const auto count = line.ends_with('}') && open != npos
                             ? parse_integer(line.substr(open + 1, line.size() - open - 2))
                             : std::nullopt;
      server_.admit(size += line.size() + 1);
      if (!count) return response;
      size += response.literals.emplace_back(server_.bytes(*count)).size();
    }
  }

  // Each part but the last announces a literal, with which the next one starts.
  std::vector<Response> command(const std::vector<std::string>& parts) {
    const std::string tag = fmt::format("s{} ", ++commands_);
    server_.send(tag + parts[0] + "\r\n");
    std::vector<Response> responses;
    for (size_t sent = 1, size = 0;;) {
      Response response = next_response(size);
      if (response.text.starts_with(tag + "OK")) return responses;
      if (response.text.starts_with(tag)) {
        throw server_.failure(
            fmt::format("{} was answered with {}", parts[0], shown(response.text.substr(tag.size()))));
      }
      if (response.text.starts_with('+') && sent < parts.size()) server_.send(parts[sent++] + "\r\n");
      responses.push_back(std::move(response));
    }
  }

  Conversation server_;
  std::string separator_ = "/";
  size_t commands_ = 0;
  bool has_removed_ = false;
};

}  // namespace

std::unique_ptr<Mailbox> open_imap(const Server& server, size_t largest_mail) {
  return std::make_unique<Imap>(server, largest_mail);
}

}  // namespace samovar::mail
