#include "kettle/mail/sending.hpp"

#include <set>

#include "base/strings.hpp"
#include "connect/file_facts.hpp"
#include "data/masks/field_masks.hpp"
#include "expr/functions/escapes.hpp"
#include "formats/archive/zip_writer.hpp"
#include "kettle/document_run.hpp"
#include "kettle/name_stamp.hpp"

namespace samovar::kettle {
namespace {

Error too_large() { return invalid("the attachments are larger than {} MiB", mail::largest_mail >> 20); }

std::string base_name(std::string_view path) { return std::string(path.substr(path.find_last_of("/\\") + 1)); }

struct Archive final : ByteSink {
  void write(std::string_view more) override {
    if (bytes.append(more).size() > mail::largest_mail) throw too_large();
  }
  void close() override {}

  std::string bytes;
};

}  // namespace

void EmbeddedImage::describe(OptionSet<EmbeddedImage>& set) {
  set.add("file", &EmbeddedImage::file).tag("image_name").doc("The image.");
  set.add("id", &EmbeddedImage::id).tag("content_id").variables().doc("What follows `cid:` where the HTML shows it.");
}

void MailOptions::describe(OptionSet<MailOptions>& set) {
  using Self = MailOptions;
  set.add("use_auth", &Self::authenticates).doc("Log in to the server.");
  set.add("use_secure_auth", &Self::is_secure).doc("Encrypt the connection.");
  set.add("security", &Self::security)
      .tag("secureconnectiontype")
      .doc("TLS for STARTTLS, or SSL for TLS from the start.");
  set.add("include_date", &Self::includes_date).doc("Add the date and time to the text.");
  set.add("only_comment", &Self::is_only_comment).doc("Leave the contact and the job's summary out of the text.");
  set.add("html", &Self::is_html).tag("use_HTML").doc("The text is HTML.");
  set.add("use_priority", &Self::has_priority).tag("use_Priority").doc("Send the next three as headers.");
  set.add("priority", &Self::priority).doc("low, normal or high.");
  set.add("importance", &Self::importance).doc("low, normal or high.");
  set.add("sensitivity", &Self::sensitivity).doc("normal, personal, private or company-confidential.");
  set.add("zip_files", &Self::zips).doc("Attach the files as one zip file.");
  set.add("zip_name", &Self::zip_name).variables().doc("Its name.");
  set.add("images", &Self::images).tag("embeddedimages/embeddedimage").doc("Images for the HTML.");
}

MailSender::MailSender(const MailOptions& options, MailTexts texts, const FileSystem& files,
                       const ValueSettings& settings)
    : options_(options), texts_(std::move(texts)), files_(files), settings_(settings) {
  message_ = {.from = mail::parse_sender(texts_.sender, texts_.sender_name),
              .to = mail::parse_addresses(texts_.to),
              .copies = mail::parse_addresses(texts_.copies),
              .blind_copies = mail::parse_addresses(texts_.blind_copies),
              .reply_to = mail::parse_addresses(texts_.reply_to),
              .subject = texts_.subject,
              .text = texts_.comment.empty() ? "" : texts_.comment + "\n\n",
              .is_html = options.is_html};
  if (options.has_priority) {
    const char* number = options.priority == "low" ? "3" : options.priority == "normal" ? "2" : "1";
    message_.headers = {
        {"X-Priority", number}, {"Importance", options.importance}, {"Sensitivity", options.sensitivity}};
  }
}

void MailSender::add_line(std::string_view line) {
  if (options_.is_html) {
    fn::escape_xml(message_.text, line);
    message_.text += "<br>";
  } else {
    message_.text.append(line).append("\n");
  }
}

void MailSender::add_date() {
  if (!options_.includes_date) return;
  add_line("Message date: " + date_text(current_time(), "yyyy/MM/dd HH:mm:ss.SSS", settings_));
  add_line("");
}

void MailSender::add_section(std::string_view title, const std::vector<std::pair<std::string, std::string>>& lines) {
  if (options_.is_only_comment) return;
  add_line(std::string(title) + ":");
  add_line(std::string(title.size() + 1, '-'));
  size_t width = 0;
  for (const auto& [label, value] : lines) width = std::max(width, label.size());
  for (const auto& [label, value] : lines) add_line(fmt::format("{:{}} : {}", label, width, value));
  add_line("");
}

void MailSender::add_contact() {
  if (texts_.contact_person.empty() && texts_.contact_phone.empty()) return;
  add_section("Contact information",
              {{"Person to contact", texts_.contact_person}, {"Telephone number", texts_.contact_phone}});
}

std::string MailSender::content_of(const std::string& path) const {
  const std::unique_ptr<ByteSource> source = files_.open(path);
  if (source->stored_size() > mail::largest_mail) throw too_large();
  return source->read_all(mail::largest_mail);
}

void MailSender::attach(std::string name, std::string bytes) {
  attached_bytes_ += bytes.size();
  if (attached_bytes_ > mail::largest_mail) throw too_large();
  message_.attachments.push_back({std::move(name), std::move(bytes)});
}

void MailSender::attach_files(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) attach(base_name(path), content_of(path));
}

void MailSender::attach_zipped(const std::vector<std::string>& paths, std::string_view name) {
  if (paths.empty()) return;
  Archive archive;
  ZipWriter writer(archive, {});
  std::set<std::string> names;
  std::string piece(size_t{1} << 16, 0);
  for (const std::string& path : paths) {
    std::string member = base_name(path);
    for (int number = 2; !names.insert(member).second; ++number) member = fmt::format("{}/{}", number, base_name(path));
    Deflater& out = writer.add({member, dos_time(zone_of({}, settings_).to_wall({facts_of(files_, path).modified}))});
    const std::unique_ptr<ByteSource> source = files_.open(path);
    while (const size_t size = source->read(piece.data(), piece.size())) out.write({piece.data(), size});
  }
  writer.finish();
  attach(name.empty() ? "files.zip" : base_name(name), std::move(archive.bytes));
}

void MailSender::send(Curl& curl, std::function<bool()> is_cancelled) {
  for (const auto& [file, id] : options_.images) {
    if (id.empty() || message_.text.find("cid:" + id) == std::string::npos) continue;
    attach_files({files_.resolve(file.text)});
    message_.attachments.back().content_id = id;
  }
  mail::Server server{.host = texts_.server, .port = texts_.port, .is_cancelled = std::move(is_cancelled)};
  if (options_.is_secure)
    server.encryption = options_.security == "TLS" ? mail::Encryption::StartTls : mail::Encryption::Tls;
  if (options_.authenticates) std::tie(server.user, server.password) = std::tie(texts_.user, texts_.password);
  mail::send(curl, server, message_.from.address, mail::recipients_of(message_), mail::composed(message_));
}

}  // namespace samovar::kettle
