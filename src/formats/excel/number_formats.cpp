#include "formats/excel/number_formats.hpp"

#include <array>

#include "base/strings.hpp"

namespace samovar::excel {
namespace {

std::string built_in_format(uint32_t id) {
  static const std::map<uint32_t, std::string_view> codes = {{1, "0"},
                                                             {2, "0.00"},
                                                             {3, "#,##0"},
                                                             {4, "#,##0.00"},
                                                             {9, "0%"},
                                                             {10, "0.00%"},
                                                             {11, "0.00E+00"},
                                                             {14, "m/d/yy"},
                                                             {15, "d-mmm-yy"},
                                                             {16, "d-mmm"},
                                                             {17, "mmm-yy"},
                                                             {18, "h:mm AM/PM"},
                                                             {19, "h:mm:ss AM/PM"},
                                                             {20, "h:mm"},
                                                             {21, "h:mm:ss"},
                                                             {22, "m/d/yy h:mm"},
                                                             {37, "#,##0;(#,##0)"},
                                                             {38, "#,##0;(#,##0)"},
                                                             {39, "#,##0.00;(#,##0.00)"},
                                                             {40, "#,##0.00;(#,##0.00)"},
                                                             {45, "mm:ss"},
                                                             {46, "[h]:mm:ss"},
                                                             {47, "mm:ss.0"}};
  // The dates and times of Chinese, Japanese and Korean workbooks, whose spelling depends on the language.
  if (id == 32 || id == 33) return "h:mm:ss";
  if ((id >= 27 && id <= 36) || (id >= 50 && id <= 58)) return "yyyy/m/d";
  return std::string(codes.contains(id) ? codes.at(id) : "");
}

struct Token {
  std::string text;
  bool is_literal;
};

// Literal texts and runs of one sign, in lower case. Colours, locales and padding are left out.
std::vector<Token> tokens_of(std::string_view code) {
  std::vector<Token> tokens;
  for (size_t at = 0, end = 0; at < code.size(); at = end) {
    const char byte = code[at];
    std::string_view rest = code.substr(at + 1);
    if (byte == '"' || byte == '[') {
      const std::string_view inner = rest.substr(0, rest.find(byte == '"' ? '"' : ']'));
      end = at + inner.size() + 2;
      if (byte == '"') tokens.push_back({std::string(inner), true});
      if (byte == '[' && inner.starts_with('$'))
        tokens.push_back({std::string(inner.substr(1, inner.find('-') - 1)), true});
      if (byte == '[' && inner.find_first_not_of("hHmMsS") == std::string_view::npos)
        tokens.push_back({fold_case(inner)});
    } else if ((byte == '\\' || byte == '_' || byte == '*') && !rest.empty()) {
      take_code_point(rest);
      end = code.size() - rest.size();
      if (byte == '\\') tokens.push_back({std::string(code.substr(at + 1, end - at - 1)), true});
    } else if (const std::string word = fold_case(code.substr(at, 7)); word.starts_with("am/pm") || word == "general") {
      end = at + (word[0] == 'a' ? 5 : 7);
      tokens.push_back({word[0] == 'a' ? "a" : "@"});
    } else {
      const auto sign = static_cast<char>(std::tolower(static_cast<uint8_t>(byte)));
      for (end = at + 1; end < code.size() && code[end] == byte;) ++end;
      const bool is_literal = std::string_view("ymdhse0#?.,%;@/+").find(sign) == std::string_view::npos;
      tokens.push_back({std::string(end - at, is_literal ? byte : sign), is_literal});
    }
  }
  std::erase_if(tokens, [](const Token& token) { return token.text.empty(); });
  return tokens;
}

bool is_one_of(const Token& token, std::string_view signs) {
  return !token.is_literal && signs.find(token.text[0]) != std::string_view::npos;
}

bool shows_date(std::string_view code) {
  for (const Token& token : tokens_of(code)) {
    if (is_one_of(token, "ymdhs")) return true;
    if (is_one_of(token, "0#?;@")) break;
  }
  return false;
}

// Appends text that a Java mask takes literally.
void append_quoted(std::string& mask, std::string_view text) {
  const bool continues = mask.ends_with('\'');
  continues ? mask.pop_back() : mask.push_back('\'');
  mask += replace_all(text, "'", "''") + '\'';
}

std::string date_mask_for(const std::vector<Token>& tokens) {
  std::string letters;
  for (const Token& token : tokens) letters += is_one_of(token, "ymdhsa") ? token.text.substr(0, 1) : "";
  std::string mask;
  size_t next = 0;
  for (const Token& token : tokens) {
    if (is_one_of(token, ";")) break;
    if (!is_one_of(token, "ymdhsa0")) {
      append_quoted(mask, token.text);
      continue;
    }
    char letter = token.text[0];
    if (letter != '0') ++next;
    const bool is_minute = (next > 1 && letters[next - 2] == 'h') || letters[next] == 's';
    if (letter == 'm' && !is_minute) letter = 'M';
    if (letter == 'h' && letters.find('a') == std::string::npos) letter = 'H';
    if (letter == 'd' && token.text.size() > 2) letter = 'E';
    mask += letter == '0' ? "SSS" : std::string(token.text.size(), letter);
  }
  return mask;
}

std::string number_mask_for(const std::vector<Token>& tokens) {
  std::string mask;
  size_t sections = 1;
  for (const Token& token : tokens) {
    if (is_one_of(token, "@/") && sections == 1) return {};
    if (is_one_of(token, ";@") && ++sections > 2) break;
    if (token.is_literal) append_quoted(mask, token.text);
    if (is_one_of(token, "0#.,%;")) mask += token.text;
    if (is_one_of(token, "?e")) mask.append(token.text.size(), token.text[0] == 'e' ? 'E' : '#');
  }
  return mask.find_first_of("0#") == std::string::npos ? "" : mask;
}

}  // namespace

void NumberFormats::add_style(uint32_t format_id) {
  const auto defined = defined_.find(format_id);
  std::string code = defined == defined_.end() ? built_in_format(format_id) : defined->second;
  constexpr size_t longest_code = 1024;
  if (code.size() > longest_code) code.clear();
  const bool is_date = shows_date(code);
  styles_.push_back({std::move(code), is_date});
}

std::string format_for_mask(std::string_view mask, bool is_date) {
  std::string format;
  bool is_quoted = false;
  for (const char byte : mask) {
    is_quoted ^= byte == '\'';
    const size_t index = std::string_view(is_quoted ? "'" : is_date ? "'SaEzZX" : "'E").find(byte);
    constexpr std::array<std::string_view, 7> for_dates = {"\"", "0", "AM/PM", "d", "", "", ""};
    if (index == std::string_view::npos) {
      format += byte;
    } else {
      format += is_date || index == 0 ? for_dates[index] : "E+";
    }
  }
  return format;
}

std::string mask_for_format(std::string_view code, bool is_date) {
  return is_date ? date_mask_for(tokens_of(code)) : number_mask_for(tokens_of(code));
}

}  // namespace samovar::excel
