#include "base/secrets.hpp"

namespace samovar {

std::string without_secrets(std::string_view text, bool hides_queries) {
  constexpr size_t none = std::string_view::npos;
  std::string rest;
  for (size_t start = 0; (start = text.find("://")) != none;) {
    const bool is_web = text.substr(0, start).ends_with("http") || text.substr(0, start).ends_with("https");
    rest += text.substr(0, start + 3);
    text.remove_prefix(start + 3);
    const std::string_view server = text.substr(0, text.find_first_of("/ \"\n"));
    if (const size_t at = server.rfind('@'), colon = server.find(':'); at != none && colon < at) {
      rest += text.substr(0, colon);
      text.remove_prefix(at);
    }
    const std::string_view url = text.substr(0, text.find_first_of(" \"\n"));
    if (const size_t query = url.find('?'); hides_queries && is_web && query != none) {
      (rest += url.substr(0, query)) += "?...";
      text.remove_prefix(url.size());
    }
  }
  return rest += text;
}

}  // namespace samovar
