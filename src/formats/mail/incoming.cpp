#include "formats/mail/incoming.hpp"

#include <gmime/gmime.h>

#include <memory>

#include "base/error.hpp"
#include "base/shared_library.hpp"
#include "base/strings.hpp"
#include "formats/mail/outgoing.hpp"

namespace samovar::mail {
namespace {

constexpr int deepest_part = 50;

struct Api {
  Api() { g_mime_init(); }

  SharedLibrary library{"libgmime-3.0.so.0", "libgmime-3.0-0"};
  SAMOVAR_IMPORT(g_date_time_to_unix);
  SAMOVAR_IMPORT(g_free);
  SAMOVAR_IMPORT(g_mime_content_type_is_type);
  SAMOVAR_IMPORT(g_mime_data_wrapper_write_to_stream);
  SAMOVAR_IMPORT(g_mime_header_get_name);
  SAMOVAR_IMPORT(g_mime_header_get_value);
  SAMOVAR_IMPORT(g_mime_header_list_get_count);
  SAMOVAR_IMPORT(g_mime_header_list_get_header_at);
  SAMOVAR_IMPORT(g_mime_init);
  SAMOVAR_IMPORT(g_mime_message_get_addresses);
  SAMOVAR_IMPORT(g_mime_message_get_date);
  SAMOVAR_IMPORT(g_mime_message_get_mime_part);
  SAMOVAR_IMPORT(g_mime_multipart_get_count);
  SAMOVAR_IMPORT(g_mime_multipart_get_part);
  SAMOVAR_IMPORT(g_mime_multipart_get_type);
  SAMOVAR_IMPORT(g_mime_object_get_content_disposition_parameter);
  SAMOVAR_IMPORT(g_mime_object_get_content_type);
  SAMOVAR_IMPORT(g_mime_object_get_content_type_parameter);
  SAMOVAR_IMPORT(g_mime_object_get_disposition);
  SAMOVAR_IMPORT(g_mime_object_get_header);
  SAMOVAR_IMPORT(g_mime_object_get_header_list);
  SAMOVAR_IMPORT(g_mime_object_write_content_to_stream);
  SAMOVAR_IMPORT(g_mime_parser_construct_message);
  SAMOVAR_IMPORT(g_mime_parser_new_with_stream);
  SAMOVAR_IMPORT(g_mime_part_get_content);
  SAMOVAR_IMPORT(g_mime_part_get_type);
  SAMOVAR_IMPORT(g_mime_stream_mem_get_byte_array);
  SAMOVAR_IMPORT(g_mime_stream_mem_new);
  SAMOVAR_IMPORT(g_mime_stream_mem_new_with_buffer);
  SAMOVAR_IMPORT(g_mime_text_part_get_text);
  SAMOVAR_IMPORT(g_mime_text_part_get_type);
  SAMOVAR_IMPORT(g_object_unref);
  SAMOVAR_IMPORT(g_type_check_instance_is_a);
  SAMOVAR_IMPORT(g_utf8_make_valid);
  SAMOVAR_IMPORT(internet_address_list_get_address);
  SAMOVAR_IMPORT(internet_address_list_length);
  SAMOVAR_IMPORT(internet_address_to_string);
};

const Api& api() {
  static const Api loaded;
  return loaded;
}

template <class T>
std::unique_ptr<T, void (*)(void*)> owned(T* object) {
  return {object, api().g_object_unref};
}

// Null unless the object is of that type.
template <class T>
T* as(GMimeObject* object, GType type) {
  return api().g_type_check_instance_is_a(reinterpret_cast<GTypeInstance*>(object), type) != 0
             ? reinterpret_cast<T*>(object)
             : nullptr;
}

using Text = std::unique_ptr<char, void (*)(void*)>;

// Mails often lie about their encoding, and one such must not block a mailbox.
std::string copied(const char* text) {
  return text == nullptr ? "" : Text(api().g_utf8_make_valid(text, -1), api().g_free).get();
}
std::string taken(char* text) { return copied(Text(text, api().g_free).get()); }

void add_headers(GMimeObject* object, Received& mail) {
  GMimeHeaderList* list = api().g_mime_object_get_header_list(object);
  for (int i = 0; i < api().g_mime_header_list_get_count(list); ++i) {
    GMimeHeader* header = api().g_mime_header_list_get_header_at(list, i);
    mail.headers.emplace_back(copied(api().g_mime_header_get_name(header)),
                              copied(api().g_mime_header_get_value(header)));
  }
}

void add_addresses(GMimeMessage* message, GMimeAddressType type, std::vector<std::string>& texts) {
  InternetAddressList* list = api().g_mime_message_get_addresses(message, type);
  for (int i = 0; i < api().internet_address_list_length(list); ++i) {
    texts.push_back(
        taken(api().internet_address_to_string(api().internet_address_list_get_address(list, i), nullptr, 0)));
  }
}

std::string bytes_of(GMimeObject* object) {
  const auto stream = owned(api().g_mime_stream_mem_new());
  auto* part = as<GMimePart>(object, api().g_mime_part_get_type());
  if (part == nullptr) {
    api().g_mime_object_write_content_to_stream(object, nullptr, stream.get());
  } else if (GMimeDataWrapper* content = api().g_mime_part_get_content(part)) {
    api().g_mime_data_wrapper_write_to_stream(content, stream.get());
  }
  const GByteArray* bytes = api().g_mime_stream_mem_get_byte_array(reinterpret_cast<GMimeStreamMem*>(stream.get()));
  return {bytes->data, bytes->data + bytes->len};
}

bool has_type(GMimeObject* object, const char* type, const char* subtype) {
  return api().g_mime_content_type_is_type(api().g_mime_object_get_content_type(object), type, subtype) != 0;
}

// Below the top, only what is marked as an attachment is one. Other named parts there are the images of a text.
void add_part(GMimeObject* object, int depth, bool is_alternative, Received& mail) {
  if (depth > deepest_part) throw invalid("its parts are nested more than {} deep", deepest_part);
  if (auto* parts = as<GMimeMultipart>(object, api().g_mime_multipart_get_type())) {
    const bool offers_body = has_type(object, "multipart", "alternative") && !mail.body;
    for (int i = 0; i < api().g_mime_multipart_get_count(parts); ++i) {
      add_part(api().g_mime_multipart_get_part(parts, i), depth + 1, offers_body, mail);
    }
    return;
  }
  const char* name = api().g_mime_object_get_content_disposition_parameter(object, "filename");
  if (name == nullptr) name = api().g_mime_object_get_content_type_parameter(object, "name");
  if (name != nullptr &&
      (depth <= 1 || equals_ignoring_case(copied(api().g_mime_object_get_disposition(object)), "attachment"))) {
    mail.attachments.push_back({copied(name), bytes_of(object)});
  }
  auto* text = as<GMimeTextPart>(object, api().g_mime_text_part_get_type());
  if (text == nullptr || (mail.body && !(is_alternative && has_type(object, "text", "plain")))) return;
  const char* type = api().g_mime_object_get_header(object, "Content-Type");
  mail.body = taken(api().g_mime_text_part_get_text(text));
  mail.body_type = type == nullptr ? "text/plain" : copied(type);
}

}  // namespace

std::optional<std::string> Received::header(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [key, value] : headers) {
    if (equals_ignoring_case(key, name)) values.push_back(value);
  }
  return values.empty() ? std::nullopt : std::optional(join(values, ";"));
}

Received parse(std::string_view content) {
  if (content.size() > largest_mail) throw invalid("it is larger than the limit of {} MiB", largest_mail >> 20);
  const auto stream = owned(api().g_mime_stream_mem_new_with_buffer(content.data(), content.size()));
  const auto parser = owned(api().g_mime_parser_new_with_stream(stream.get()));
  const auto message = owned(api().g_mime_parser_construct_message(parser.get(), nullptr));
  if (!message) throw invalid("it does not start with a mail's headers");
  Received mail;
  add_headers(reinterpret_cast<GMimeObject*>(message.get()), mail);
  add_addresses(message.get(), GMIME_ADDRESS_TYPE_FROM, mail.from);
  add_addresses(message.get(), GMIME_ADDRESS_TYPE_REPLY_TO, mail.reply_to);
  add_addresses(message.get(), GMIME_ADDRESS_TYPE_TO, mail.to);
  add_addresses(message.get(), GMIME_ADDRESS_TYPE_CC, mail.copies);
  add_addresses(message.get(), GMIME_ADDRESS_TYPE_BCC, mail.copies);
  if (GDateTime* date = api().g_mime_message_get_date(message.get()))
    mail.sent = Date{api().g_date_time_to_unix(date) * 1000};
  if (GMimeObject* top = api().g_mime_message_get_mime_part(message.get())) {
    add_headers(top, mail);
    add_part(top, 0, false, mail);
  }
  return mail;
}

}  // namespace samovar::mail
