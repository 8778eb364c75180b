#include "formats/delimited/row_writer.hpp"

#include <gtest/gtest.h>

#include "base/strings.hpp"
#include "data/column_builder.hpp"
#include "random_text.hpp"

namespace samovar::delimited {
namespace {

Spelling random_spelling(std::mt19937& random) {
  Spelling spelling{.quote = random_text(random, {"\"", "\"", "\"", "", "'", "<>"}, 1)};
  if (random() % 5 == 0) spelling.escaped_quote = "\\" + spelling.quote;
  const std::vector<std::string> delimiters = {",", ",", ";", "*", "::", "§", "a long delimiter"};
  const std::string usual = random_text(random, delimiters, 1);
  for (size_t i = 1 + (random() % 5); i-- > 0;) {
    const std::string delimiter = random() % 8 == 0 ? random_text(random, delimiters, 1) : usual;
    const Quoting quoting = random() % 3 == 0 ? static_cast<Quoting>(random() % 4) : Quoting::AsNeeded;
    spelling.fields.push_back({i > 0 ? delimiter : random_text(random, {"\n", "\r\n"}, 1), quoting});
  }
  return spelling;
}

// Mostly plain, and at times far longer than the others.
Column random_column(std::mt19937& random, size_t rows) {
  TextBuilder out(rows);
  for (size_t row = 0; row < rows; ++row) {
    out.set(row, std::string(random() % 4 * (random() % (random() % 50 == 0 ? 900 : 15)), 'x') +
                     random_text(random, {"l", "é", "¦", "\"", "'", "<>", ",", ";", "*", ":", "§", "\n", "\r", {'\0'}},
                                 random() % 2 * (random() % (random() % 20 == 0 ? 80 : 3))));
  }
  return random() % 9 == 0 ? out.finish().constant_of(0) : out.finish();
}

std::string written_plainly(const Spelling& spelling, Quoting quoting, std::string_view value) {
  const auto holds = [&](const std::string& text) { return value.find(text) != std::string_view::npos; };
  bool is_special = holds(spelling.quote) || holds("\n") || holds("\r");
  for (const Spelling::Field& field : spelling.fields) is_special |= holds(field.delimiter);
  const std::array gets_quotes{false, is_special, !value.empty(), true};
  if (spelling.quote.empty() || !gets_quotes.at(static_cast<size_t>(quoting))) return std::string(value);
  const std::string escaped = spelling.escaped_quote.empty() ? spelling.quote + spelling.quote : spelling.escaped_quote;
  return spelling.quote + replace_all(value, spelling.quote, escaped) + spelling.quote;
}

TEST(RowWriter, EveryInstructionSetWritesEachValueAsItsFieldSays) {
  std::mt19937 random(4);
  for (int round = 0; round < 1000; ++round) {
    const Spelling spelling = random_spelling(random);
    const size_t rows = 1 + (random() % 60);
    std::vector<Column> columns(spelling.fields.size());
    for (Column& column : columns) column = random_column(random, rows);
    std::vector<std::string> expected(rows);
    size_t first_bare_break = rows;
    for (size_t row = 0; row < rows; ++row) {
      for (size_t i = 0; i < columns.size(); ++i) {
        const std::string_view value = columns[i].view<Text>()[row].view();
        const std::string cell = written_plainly(spelling, spelling.fields[i].quoting, value);
        if (cell == value && cell.find_first_of("\r\n") != std::string::npos)
          first_bare_break = std::min(first_bare_break, row);
        expected[row] += cell + spelling.fields[i].delimiter;
      }
    }
    for (const InstructionSet set : instruction_sets()) {
      const WrittenRows written = RowWriter(spelling, set).write(columns, rows);
      for (size_t row = 0; row < rows; ++row) ASSERT_EQ(written.rows(row, row + 1), expected[row]) << round;
      ASSERT_EQ(written.bare_line_break ? written.bare_line_break->row : rows, first_bare_break) << round;
    }
  }
}

}  // namespace
}  // namespace samovar::delimited
