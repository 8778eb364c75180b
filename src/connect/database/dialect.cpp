#include "connect/database/dialect.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "connect/database/reserved_words.hpp"
#include "connect/database/sql_text.hpp"

namespace samovar::db {
namespace {

std::string in_case(std::string_view name, LetterCase letter_case) {
  std::string text(name);
  for (char& c : text) {
    if (letter_case == LetterCase::Lower && c >= 'A' && c <= 'Z') c += 'a' - 'A';
    if (letter_case == LetterCase::Upper && c >= 'a' && c <= 'z') c -= 'a' - 'A';
  }
  return text;
}

bool is_one_word(Product product, std::string_view name) {
  const std::vector<Token> tokens = tokenize(name, product);
  return tokens.size() == 1 && tokens[0].kind == Token::Kind::Word && (name[0] < '0' || name[0] > '9');
}

// Such as "Sales".orders
bool is_well_quoted(Product product, std::string_view name) {
  const std::vector<Token> tokens = tokenize(name, product);
  for (size_t i = 0; i < tokens.size(); ++i) {
    const bool is_name = tokens[i].kind == Token::Kind::Word || tokens[i].kind == Token::Kind::QuotedName;
    if (i % 2 == 0 ? !is_name : tokens[i].text != ".") return false;
  }
  return tokens.size() % 2 == 1 && std::ranges::count(tokens, Token::Kind::QuotedName, &Token::kind) > 0;
}

// Two quotes would be two strings, and the server replaces ${NAME} anywhere in a statement.
std::string hive_string(std::string_view text) {
  std::string literal = "'";
  for (const char c : text) {
    if (c == '$' || c == ';' || static_cast<uint8_t>(c) < ' ') {
      literal += fmt::format("\\u{:04x}", static_cast<int>(c));
      continue;
    }
    if (c == '\'' || c == '\\') literal += '\\';
    literal += c;
  }
  return literal + "'";
}

}  // namespace

const Dialect& dialect_of(Product product) {
  static constexpr Dialect generic{.savepoint = "", .undo = "", .release = "", .has_sure_quotes = false},
      postgresql{.folds_to = LetterCase::Lower,
                 .has_dollar_quotes = true,
                 .truncate_commits = false,
                 .next_value = "SELECT nextval({0})",
                 .last_key = "SELECT lastval()",
                 .error_ends_transaction = true,
                 .most_parameters = 4000,
                 .has_limit = true,
                 .is_null = "CAST(? AS text) IS NULL"},
      // Its TRUNCATE commits.
      redshift{.folds_to = LetterCase::Lower,
               .has_backslash_escapes = true,
               .has_dollar_quotes = true,
               .savepoint = "",
               .undo = "",
               .release = "",
               .error_ends_transaction = true,
               .most_parameters = 30'000,
               .has_limit = true,
               .is_null = "CAST(? AS text) IS NULL"},
      mysql{.quote = '`',
            .has_backslash_escapes = true,
            .next_value = "SELECT NEXT VALUE FOR {0}",
            .last_key = "SELECT LAST_INSERT_ID()",
            .most_parameters = 4000,
            .has_limit = true},
      sqlite{.truncate = "DELETE FROM {0}",
             .truncate_commits = false,
             .last_key = "SELECT last_insert_rowid()",
             .has_limit = true},
      sql_server{.truncate_commits = false,
                 .next_value = "SELECT NEXT VALUE FOR {0}",
                 .last_key = "SELECT CAST(@@IDENTITY AS bigint)",
                 .savepoint = "IF @@TRANCOUNT = 0 SELECT TOP 0 1 FROM sys.objects; SAVE TRANSACTION {0}",
                 .undo = "ROLLBACK TRANSACTION {0}",
                 .release = "",
                 .most_parameters = 1000},
      oracle{.folds_to = LetterCase::Upper, .next_value = "SELECT {0}.nextval FROM dual", .release = ""},
      db2{.folds_to = LetterCase::Upper,
          .truncate = "DELETE FROM {0}",
          .truncate_commits = false,
          .next_value = "SELECT NEXT VALUE FOR {0} FROM SYSIBM.SYSDUMMY1",
          .last_key = "SELECT IDENTITY_VAL_LOCAL() FROM SYSIBM.SYSDUMMY1",
          .savepoint = "SAVEPOINT {0} ON ROLLBACK RETAIN CURSORS",
          .most_parameters = 2000,
          .is_null = "CAST(? AS VARCHAR(256)) IS NULL"},
      hive{.quote = '`',
           .has_backslash_escapes = true,
           .savepoint = "",
           .undo = "",
           .release = "",
           .most_parameters = 100'000,
           .has_limit = true};
  // The others get their savepoints from JDBC.
  static constexpr auto other = [](LetterCase folds_to, std::string_view next_value, bool has_sure_quotes = true) {
    Dialect dialect = generic;
    dialect.folds_to = folds_to;
    dialect.next_value = next_value;
    dialect.has_sure_quotes = has_sure_quotes;
    return dialect;
  };
  static constexpr auto embedded = [](std::string_view next_value, std::string_view is_null) {
    Dialect dialect = other(LetterCase::Upper, next_value);
    dialect.truncate = db2.truncate;
    dialect.truncate_commits = false;
    dialect.is_null = is_null;
    return dialect;
  };
  static constexpr Dialect h2 = embedded("SELECT NEXT VALUE FOR {0}", generic.is_null),
                           hsqldb = embedded("VALUES (NEXT VALUE FOR {0})", db2.is_null),
                           derby = embedded(hsqldb.next_value, db2.is_null),
                           informix =
                               other(LetterCase::Kept, "SELECT {0}.nextval FROM systables WHERE tabid = 1", false),
                           vertica = other(LetterCase::Kept, "SELECT {0}.nextval"),
                           snowflake = other(LetterCase::Upper, vertica.next_value),
                           netezza = other(LetterCase::Upper, h2.next_value);
  // In the order of Product.
  static constexpr std::array all{&generic,  &postgresql, &redshift, &mysql,     &sqlite, &sql_server,
                                  &oracle,   &db2,        &hive,     &h2,        &hsqldb, &derby,
                                  &informix, &generic,    &vertica,  &snowflake, &netezza};
  return *all.at(static_cast<size_t>(product));
}

std::string always_quoted(const Settings& settings, std::string_view name) {
  if (name.find('\0') != std::string::npos) throw invalid("the name {} holds a zero byte", shown(name));
  const std::string quote(1, dialect_of(settings.product).quote);
  return quote + replace_all(name, quote, quote + quote) + quote;
}

std::string quoted(const Settings& settings, std::string_view name) {
  std::string text = in_case(name, settings.forced_case);
  if (is_well_quoted(settings.product, text)) return text;
  const bool is_word = is_one_word(settings.product, text);
  if (is_word && is_reserved(settings.product, text)) {
    const LetterCase folded = dialect_of(settings.product).folds_to;
    return always_quoted(settings, settings.keeps_reserved_case ? text : in_case(text, folded));
  }
  return is_word && !settings.quotes_all ? text : always_quoted(settings, text);
}

std::string quoted(const Settings& settings, const TableName& name) {
  const std::string& schema = name.schema.empty() ? settings.preferred_schema : name.schema;
  return (schema.empty() ? "" : quoted(settings, schema) + settings.schema_separator) + quoted(settings, name.table);
}

std::string unquoted(const Settings& settings, std::string_view name) {
  const Token last = tokenize(name, settings.product).back();
  if (last.kind != Token::Kind::QuotedName) return std::string(last.text);
  const std::string quote(1, last.text.back());
  return replace_all(last.text.substr(1, last.text.size() - 2), quote + quote, quote);
}

std::string stored_name(const Settings& settings, std::string_view name) {
  const std::string bare = unquoted(settings, name);
  return name.ends_with(dialect_of(settings.product).quote) ? bare
                                                            : in_case(bare, dialect_of(settings.product).folds_to);
}

std::string string_literal(const Settings& settings, std::string_view text) {
  if (settings.product == Product::Hive) return hive_string(text);
  const std::string body = replace_all(text, "'", "''");
  return "'" + (dialect_of(settings.product).has_backslash_escapes ? replace_all(body, "\\", "\\\\") : body) + "'";
}

}  // namespace samovar::db
