#include "connect/database/sql_text.hpp"

#include <algorithm>
#include <span>

#include "base/strings.hpp"
#include "connect/database/dialect.hpp"

namespace samovar::db {
namespace {

using enum Token::Kind;
constexpr size_t none = std::string_view::npos;

bool is_letter(char c) { return std::isalnum(static_cast<uint8_t>(c)) != 0 || c == '_' || (c & 0x80) != 0; }

size_t past(std::string_view text, std::string_view end, size_t from) {
  const size_t found = text.find(end, from);
  return found == none ? text.size() : found + end.size();
}

// A doubled closing quote stands for itself.
Token quoted_token(std::string_view text, char close, bool has_escapes, Token::Kind kind) {
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == close && (i + 1 == text.size() || text[i + 1] != close)) return {kind, text.substr(0, i + 1)};
    if (text[i] == close || (has_escapes && text[i] == '\\')) ++i;
  }
  return {String, text};
}

Token first_token(std::string_view text, Product product) {
  const Dialect& dialect = dialect_of(product);
  const bool is_mysql = product == Product::MySql;
  const char first = text[0];
  const auto run_of = [&](auto belongs) {
    return text.substr(0, std::find_if_not(text.begin() + 1, text.end(), belongs) - text.begin());
  };
  if (std::isspace(static_cast<uint8_t>(first)) != 0) return {Blank, text.substr(0, 1)};
  if (text.starts_with("--") || (is_mysql && first == '#')) return {Blank, text.substr(0, past(text, "\n", 1))};
  if (text.starts_with("/*")) return {text.starts_with("/*!") ? String : Blank, text.substr(0, past(text, "*/", 2))};
  if (first == '\'' || (first == '"' && dialect.quote != '"')) {
    return quoted_token(text, first, dialect.has_backslash_escapes, String);
  }
  if (first == dialect.quote || (first == '`' && product == Product::Sqlite)) {
    return quoted_token(text, first, false, QuotedName);
  }
  if (first == '[' && product == Product::SqlServer) return quoted_token(text, ']', false, QuotedName);
  if (dialect.has_dollar_quotes) {
    if (text.starts_with("E'") || text.starts_with("e'")) {
      return {String, text.substr(0, 1 + quoted_token(text.substr(1), '\'', true, String).text.size())};
    }
    if (const size_t tag = first == '$' ? run_of(is_letter).size() : none; tag < text.size() && text[tag] == '$') {
      return {String, text.substr(0, past(text, text.substr(0, tag + 1), tag + 1))};
    }
  }
  if (is_letter(first)) {
    return {Word, run_of([&](char c) { return is_letter(c) || c == '$' || (c == '#' && product == Product::Oracle); })};
  }
  return {Sign, text.substr(0, text.starts_with("??") ? 2 : 1)};
}

std::string text_of(std::span<const Token> tokens) {
  const auto is_padding = [](const Token& token) { return token.kind == Blank || token.text == ";"; };
  while (!tokens.empty() && is_padding(tokens.front())) tokens = tokens.subspan(1);
  while (!tokens.empty() && is_padding(tokens.back())) tokens = tokens.first(tokens.size() - 1);
  return tokens.empty() ? "" : std::string(tokens.front().text.begin(), tokens.back().text.end());
}

}  // namespace

std::vector<Token> tokenize(std::string_view sql, Product product) {
  std::vector<Token> tokens;
  for (; !sql.empty(); sql.remove_prefix(tokens.back().text.size())) tokens.push_back(first_token(sql, product));
  return tokens;
}

std::vector<std::string> split_script(std::string_view script, Product product) {
  const std::vector<Token> tokens = tokenize(script, product);
  std::vector<std::string> statements;
  for (auto start = tokens.begin(); start != tokens.end();) {
    const auto end = std::find_if(start + 1, tokens.end(), [](const Token& token) { return token.text == ";"; });
    if (std::string text = text_of({start, end}); !text.empty()) statements.push_back(std::move(text));
    start = end;
  }
  return statements;
}

std::string bare_statement(std::string_view sql, Product product) { return text_of(tokenize(sql, product)); }

std::string first_word(std::string_view sql, Product product) {
  while (!sql.empty()) {
    const Token token = first_token(sql, product);
    if (token.kind != Blank && token.text != "(") {
      std::string word(token.text);
      std::ranges::transform(word, word.begin(), [](uint8_t c) { return static_cast<char>(std::tolower(c)); });
      return word;
    }
    sql.remove_prefix(token.text.size());
  }
  return "";
}

bool mentions(std::string_view sql, std::string_view name, Product product) {
  const auto unquoted = [](const Token& token) {
    return token.kind == QuotedName ? token.text.substr(1, token.text.size() - 2) : token.text;
  };
  if (const std::vector<Token> parts = tokenize(name, product); !parts.empty() && parts.back().kind == QuotedName) {
    name = unquoted(parts.back());
  }
  return std::ranges::any_of(tokenize(sql, product), [&](const Token& token) {
    return (token.kind == Word || token.kind == QuotedName) && equals_ignoring_case(unquoted(token), name);
  });
}

size_t count_placeholders(std::string_view sql, Product product) {
  return std::ranges::count(tokenize(sql, product), "?", &Token::text);
}

std::string replace_placeholders(std::string_view sql, Product product,
                                 const std::function<std::string(size_t)>& text) {
  std::string replaced;
  size_t number = 0;
  for (const Token& token : tokenize(sql, product)) {
    replaced += token.text == "?" ? text(number++) : token.text == "??" ? "?" : token.text;
  }
  return replaced;
}

}  // namespace samovar::db
