#include "base/error.hpp"

#include <cerrno>
#include <new>
#include <system_error>

#include "base/secrets.hpp"

namespace samovar {

Error& Error::at(const Place& outer) {
  if (place.document.empty()) place.document = outer.document;
  if (place.line == 0) place.line = outer.line;
  if (place.step.empty()) place.step = outer.step;
  if (place.option.empty()) place.option = outer.option;
  return *this;
}

std::string Error::describe() const {
  std::string text = place.document;
  if (!text.empty()) text += place.line == 0 ? ": " : fmt::format(":{}: ", place.line);
  if (!place.step.empty())
    text += fmt::format("{} \"{}\": ", place.document.ends_with(".kjb") ? "entry" : "step", place.step);
  if (!place.option.empty()) text += fmt::format("option \"{}\": ", place.option);
  return text + safe_message(message, true);
}

Error system_failure(std::string_view action, std::string_view path) {
  const std::string reason = std::generic_category().message(errno);
  return environment("cannot {} \"{}\": {}", action, path, reason);
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return environment("out of memory; a lower --memory makes steps spill to disk sooner");
  } catch (const std::system_error& error) {
    return environment("{}", error.what());
  } catch (const std::exception& error) {
    return unsupported("internal error: {}", error.what());
  }
}

std::string_view kind_name(ErrorKind kind) {
  if (kind == ErrorKind::Invalid) return "invalid";
  return kind == ErrorKind::Unsupported ? "unsupported" : "environment";
}

std::string shown(std::string_view value) {
  constexpr size_t longest = 200;
  std::string text = "\"";
  for (const char c : value) {
    const auto byte = static_cast<unsigned char>(c);
    if (text.size() > longest && (byte & 0xC0) != 0x80) return text + "...\"";
    if (c == '\n') {
      text += "\\n";
    } else if (c == '\r') {
      text += "\\r";
    } else if (c == '\t') {
      text += "\\t";
    } else if (byte < 0x20 || byte == 0x7F) {
      text += fmt::format("\\x{:02X}", byte);
    } else {
      text += c;
    }
  }
  return text + '"';
}

}  // namespace samovar
