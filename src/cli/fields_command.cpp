#include "base/strings.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/table.hpp"
#include "runner/fields/file_guess.hpp"
#include "runner/session.hpp"

namespace samovar::cli {

int fields_command(const Arguments& arguments) {
  constexpr size_t widest_example = 40;
  Console console(LogLevel::Nothing);
  const Session session(arguments.session, console.log());
  const FileGuess guess =
      guess_file(arguments.file, {.sheet = arguments.sheet, .separator = arguments.separator}, session.resources());
  constexpr Table::Align left = Table::Align::Left;
  Table table({{"Field", left},
               {"Type", left},
               {"Mask", left},
               {"Decimal", left},
               {"Trim", left},
               {"Example", left, widest_example}});
  std::string questions;
  for (size_t column = 0; column < guess.columns.size(); ++column) {
    const std::vector<Field>& readings = guess.columns[column];
    const auto example =
        std::ranges::find_if(guess.rows, [&](const auto& row) { return !trimmed(row[column]).empty(); });
    for (const Field& field : readings) {
      table.add({&field == readings.data() ? field.name : "  or", std::string(type_name(field.type)), field.format.mask,
                 field.format.decimal, field.format.trim == Trim::None ? "" : "both",
                 example == guess.rows.end() ? "" : (*example)[column]});
    }
    if (readings.size() > 1)
      questions += fmt::format("The sample does not tell how to read {}: choose one.\n", shown(readings[0].name));
  }
  print(
      stdout,
      fmt::format("{}, {} in line {}.\n\n{}{}",
                  guess.sheets.empty() ? "Separator " + shown(guess.separator) : "Sheet " + shown(guess.sheet),
                  guess.has_header ? "header" : "no header, first row", guess.first_line + 1, table.text(), questions));
  return 0;
}

}  // namespace samovar::cli
