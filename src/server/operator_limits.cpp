#include "server/operator_limits.hpp"

#include "base/strings.hpp"
#include "server/http/message.hpp"

namespace samovar::server {
namespace {

Refusal refusal(const std::string& name, std::string_view reason) {
  return {403, fmt::format("only an editor may give the parameter {} this value: {}", shown(name), reason)};
}

// Whether a shell entry has the variable where a command's name stands.
bool starts_command(const XmlElement& root, const std::string& name) {
  for (const XmlElement* entry : root.all("entries/entry")) {
    if (entry->text_at("type") != "SHELL") continue;
    const std::string script = entry->text_at("filename") + "\n" + entry->text_at("script");
    for (const std::string& use : {"${" + name + "}", "%%" + name + "%%", "$" + name}) {
      for (size_t at = 0; (at = script.find(use, at)) != std::string::npos; ++at) {
        const size_t before = at == 0 ? std::string::npos : script.find_last_not_of(" \t\"", at - 1);
        if (before == std::string::npos || std::string_view("\n\r;|&(`").find(script[before]) != std::string::npos)
          return true;
      }
    }
  }
  return false;
}

}  // namespace

void require_plain_value(const std::string& name, const std::string& value, const Workspace& workspace) {
  const auto is_plain = [](unsigned char c) {
    return c >= 0x80 || std::isalnum(c) != 0 ||
           std::string_view(" _-.,:/@+()").find(static_cast<char>(c)) != std::string::npos;
  };
  if (!std::ranges::all_of(value, is_plain))
    throw refusal(name, "it may have only letters, digits, blanks and _-.,:/@+()");
  // A shell splits a value at blanks, and two values may be joined into `..`.
  for (const std::string& word : split(value, " ")) {
    const bool is_negative_number = word.size() > 1 && std::isdigit(static_cast<unsigned char>(word[1])) != 0;
    if (word.starts_with('-') && word.size() > 1 && !is_negative_number) throw refusal(name, "it looks like an option");
    if (word.starts_with('.') || word.find("..") != std::string::npos || word.find("/.") != std::string::npos) {
      throw refusal(name, "a part of it starts with a dot");
    }
    const size_t colon = word.find(':');
    if (colon != std::string::npos && std::isalpha(static_cast<unsigned char>(word[0])) != 0)
      throw refusal(name, "it looks like a URL or a drive");
    try {
      workspace.resolve_data(word);
    } catch (const Refusal&) {
      throw refusal(name, "it is a path outside the allowed folders");
    }
  }
}

void require_plain_parameters(const Json& parameters, const XmlElement& root, const Workspace& workspace) {
  const auto declared = declared_parameters(root);
  for (const auto& [name, value] : parameters.items()) {
    const auto found = declared.find(name);
    if (found == declared.end()) throw Refusal(403, fmt::format("the document declares no parameter {}", shown(name)));
    const std::string text = value.is_string() ? value.get<std::string>() : json_text(value);
    if (text.empty() || text == found->second) continue;
    if (starts_command(root, name)) throw refusal(name, "the document runs it as a command");
    require_plain_value(name, text, workspace);
  }
}

}  // namespace samovar::server
