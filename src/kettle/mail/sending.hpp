#pragma once

#include "connect/file_system.hpp"
#include "connect/mail/server.hpp"
#include "data/value_settings.hpp"
#include "document/options.hpp"
#include "formats/mail/outgoing.hpp"

// What the Mail step and the Mail job entry have in common.
namespace samovar::kettle {

struct EmbeddedImage {
  FilePath file;
  std::string id;
  static void describe(OptionSet<EmbeddedImage>& set);
};

struct MailOptions {
  bool authenticates = false, is_secure = false, includes_date = false, is_only_comment = false, is_html = false;
  bool has_priority = false, zips = false;
  std::string security, priority, importance, sensitivity, zip_name;
  std::vector<EmbeddedImage> images;
  static void describe(OptionSet<MailOptions>& set);
};

// The texts of one mail, with variables and fields replaced.
struct MailTexts {
  std::string server, port, user, password;
  std::string to, copies, blind_copies, sender, sender_name, reply_to;
  std::string subject, comment, contact_person, contact_phone;
};

// Builds one mail and sends it.
class MailSender {
 public:
  // The text starts with the comment.
  MailSender(const MailOptions& options, MailTexts texts, const FileSystem& files, const ValueSettings& settings);

  // These add to the text. A section is left out under "only the comment".
  void add_date();
  void add_section(std::string_view title, const std::vector<std::pair<std::string, std::string>>& lines);
  void add_contact();

  void attach(std::string name, std::string bytes);
  void attach_files(const std::vector<std::string>& paths);
  void attach_zipped(const std::vector<std::string>& paths, std::string_view name);
  // With the images that the text refers to.
  void send(Curl& curl, std::function<bool()> is_cancelled);

 private:
  void add_line(std::string_view line);
  std::string content_of(const std::string& path) const;

  const MailOptions& options_;
  MailTexts texts_;
  const FileSystem& files_;
  const ValueSettings& settings_;
  mail::Message message_;
  size_t attached_bytes_ = 0;
};

}  // namespace samovar::kettle
