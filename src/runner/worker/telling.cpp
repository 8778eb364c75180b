#include "connect/mail/server.hpp"
#include "formats/mail/outgoing.hpp"
#include "kettle/password.hpp"
#include "runner/worker/task.hpp"

namespace samovar::worker {
namespace {

std::string headline(const Json& run) {
  return fmt::format("{} {}", text_member(run, "document"), run["status"] == "failed" ? "failed" : "was interrupted");
}

mail::Server mail_server(const Task& task) {
  static const std::map<std::string, mail::Encryption> encryptions = {{"", mail::Encryption::StartTls},
                                                                      {"starttls", mail::Encryption::StartTls},
                                                                      {"tls", mail::Encryption::Tls},
                                                                      {"none", mail::Encryption::None}};
  const Variables& settings = task.session.variables();
  const auto encryption = encryptions.find(settings.get("SAMOVAR_SMTP_ENCRYPTION"));
  if (encryption == encryptions.end()) throw invalid("SAMOVAR_SMTP_ENCRYPTION must be starttls, tls or none");
  if (settings.get("SAMOVAR_SMTP_HOST").empty() || settings.get("SAMOVAR_SMTP_FROM").empty()) {
    throw environment("set SAMOVAR_SMTP_HOST and SAMOVAR_SMTP_FROM in kettle.properties");
  }
  return {.host = settings.get("SAMOVAR_SMTP_HOST"),
          .port = settings.get("SAMOVAR_SMTP_PORT"),
          .encryption = encryption->second,
          .user = settings.get("SAMOVAR_SMTP_USER"),
          .password = kettle::password_from(settings.get("SAMOVAR_SMTP_PASSWORD"), settings),
          .is_cancelled = [&task] { return task.stop.stop_requested(); }};
}

}  // namespace

Json send_mail(const Task& task) {
  const Json& run = task.input["run"];
  const mail::Server server = mail_server(task);
  const mail::Message message{
      .from = mail::parse_sender(task.session.variables().get("SAMOVAR_SMTP_FROM")),
      .to = mail::parse_addresses(task.text("address")),
      .subject = "Samovar: " + headline(run),
      .text = fmt::format("{}.\n\nSchedule: {}\nRun: {}\n\n{}\n", headline(run), text_member(run, "schedule"),
                          run["id"].get<int64_t>(), text_member(run, "error"))};
  Curl curl;
  mail::send(curl, server, message.from.address, recipients_of(message), composed(message));
  return Json::object();
}

Json call_webhook(const Task& task) {
  const std::string body = json_text(task.input["run"]);
  const CurlResponse reply = Curl().perform({.url = task.session.variables().expand(task.text("address")),
                                             .headers = {{"Content-Type", "application/json"}},
                                             .body = body,
                                             .follows_redirects = false,
                                             .is_cancelled = [&] { return task.stop.stop_requested(); }});
  if (reply.status >= 300) throw environment("it answered with status {}", reply.status);
  return Json::object();
}

}  // namespace samovar::worker
