#include <gtest/gtest.h>

#include <random>

#include "formats/delimited/split.hpp"
#include "formats/delimited/tokenizer.hpp"
#include "formats/utf8_check.hpp"
#include "random_text.hpp"

namespace samovar::delimited {
namespace {

// Gives its bytes a few at a time, as a pipe may.
class Trickle final : public ByteSource {
 public:
  Trickle(std::string_view bytes, size_t step) : rest_(bytes), step_(step) {}

  size_t read(char* out, size_t capacity) override {
    const size_t count = rest_.copy(out, std::min(capacity, step_));
    rest_.remove_prefix(count);
    return count;
  }
  std::optional<uint64_t> stored_size() const override { return std::nullopt; }
  uint64_t stored_position() const override { return 0; }

 private:
  std::string_view rest_;
  size_t step_;
};

using Lines = std::vector<std::string>;

std::string random_file(std::mt19937& random) {
  if (random() % 2 == 0)
    return random_text(random, {",", ",", "\"", "\"\"", "\n", "\r\n", "\r", " ", "a", "日本語 and more"},
                       random() % 120);
  std::string text;
  const std::string end = random_text(random, {"\n", "\r\n", "\r"}, 1);
  for (size_t field = 0, fields = 3 * (random() % 30); field < fields; ++field) {
    text += random_text(random,
                        {"", "1", "a longer value", "\"\"", "\"a,b\"", "\"two\r\nlines\"", "\"x\"\"y\"", "5\" disk",
                         "\"5\"\"", "\"\"\"\"", "\"say \"\"this is longer than one piece of a copy\"\" twice\""},
                        1);
    text += field % 3 == 2 ? end : ",";
  }
  return text;
}

// Each record's line, values and faults.
void describe(const Chunk& chunk, const TextColumns& columns, Lines& out) {
  RowErrors errors;
  const Batch batch = split(chunk, columns, 0, errors);
  for (size_t row = 0; row < batch.rows; ++row) {
    std::string& line = out.emplace_back(std::to_string(batch.origins.view<int64_t>()[row]));
    for (const Column& column : batch.columns)
      line.append("|").append(column.is_null(row) ? "null" : column.view<Text>()[row].view());
  }
  for (const RowError& error : errors.all()) out[out.size() - batch.rows + error.row] += "!" + error.field;
}

Lines as_one_chunk(std::string text, const Reading& reading, const TextColumns& columns) {
  if (!text.empty() && !is_line_end(text.back())) text += '\n';
  auto buffer = std::make_shared<Buffer>(text.size());
  text.copy(buffer->data(), text.size());
  const Extent extent = measure(reading, buffer->view(), SIZE_MAX);
  Lines lines;
  if (extent.records > 0)
    describe({extent, std::make_shared<Reading>(reading), buffer, buffer->view().substr(0, extent.bytes)}, columns,
             lines);
  if (text.find_first_not_of("\r\n", extent.bytes) != std::string::npos) lines.emplace_back("unfinished");
  return lines;
}

Lines by_tokenizer(const std::string& text, const Syntax& syntax, const TextColumns& columns) {
  return as_one_chunk(text, {"", syntax}, columns);
}

Lines by_reader(const std::string& text, const Syntax& syntax, const TextColumns& columns, std::mt19937& random) {
  Trickle source(text, 1 + (random() % 400));
  RecordReader reader(source, "", "UTF-8", syntax, 1 + (random() % 400));
  Lines lines;
  try {
    while (const auto chunk = reader.next(1 + (random() % 20), 1 + (random() % 600))) describe(*chunk, columns, lines);
  } catch (const Error&) {
    lines.emplace_back("unfinished");
  }
  return lines;
}

Syntax random_syntax(std::mt19937& random) {
  Syntax syntax{.separator = ",", .quote = random() % 4 == 0 ? "" : "\"", .escape = random() % 5 == 0 ? "5" : ""};
  if (random() % 4 == 0) {
    syntax.field_ends = {{","}, {","}, {"\n"}};
    syntax.keeps_doubled_quotes = random() % 3 == 0;
  } else {
    syntax.keeps_empty_lines = random() % 3 == 0;
  }
  return syntax;
}

TEST(DelimitedReader, GivesWhatTheTokenizerDoesHoweverTheFileIsCut) {
  std::mt19937 random(1);
  for (int round = 0; round < 4000; ++round) {
    const std::string text = random_file(random);
    const Syntax syntax = random_syntax(random);
    const size_t width = syntax.field_ends.empty() ? 1 + (random() % 4) : 3;
    TextColumns columns{{"a", "b", "c", "d"}, std::vector(width, true), random() % 4 != 0};
    columns.wanted[random() % width] = random() % 2 == 0;
    ASSERT_EQ(by_reader(text, syntax, columns, random), by_tokenizer(text, syntax, columns)) << round << ": " << text;
  }
}

TEST(DelimitedReader, EveryInstructionSetGivesWhatTheTokenizerDoes) {
  std::mt19937 random(2);
  for (int round = 0; round < 1000; ++round) {
    // Long stretches without a stray quote take a way of their own.
    const Lines well_formed = {"a,", "\"x\"\"y,\r\n\",", "\n", "\r\n", "\r", "some longer text,", "\"\"\n", "\"a\"b,"};
    std::string text = random_text(random, well_formed, random() % 3 == 0 ? 900 : 0) + random_file(random);
    text += std::string(random() % 2 * (random() % 100), ',') +
            random_text(random, well_formed, random() % 9 == 0 ? 900 : 0);
    const Syntax syntax{
        .separator = ",", .quote = random() % 8 == 0 ? "" : "\"", .keeps_empty_lines = random() % 3 == 0};
    const size_t most = 1 + (random() % 400);
    const Extent first = Tokenizer(syntax).measure(text + '\n', most);
    const std::string padded = text + '\n' + std::string(Buffer::padding, '"');
    const TextColumns columns{{"a", "b", "c"}, {true, true, true}};
    const Lines expected = by_tokenizer(text, syntax, columns);
    for (const InstructionSet set : instruction_sets()) {
      const Reading reading{"", syntax, Scanner::of(syntax, set)};
      ASSERT_EQ(as_one_chunk(text, reading, columns), expected) << text;
      const Extent found = measure(reading, {padded.data(), text.size() + 1}, most);
      ASSERT_EQ(std::tie(found.bytes, found.records, found.lines), std::tie(first.bytes, first.records, first.lines));
    }
  }
}

TEST(DelimitedReader, ReadsEscapesAndLongSeparators) {
  const TextColumns columns{{"a", "b"}, {true, true}};
  EXPECT_EQ(by_tokenizer("a\\::b:::c\n'x\\'y\\\\'::\\z", {"::", "'", "\\"}, columns),
            (Lines{"1|a::b|:c", "2|x'y\\|\\z"}));
  EXPECT_EQ(by_tokenizer("a\nb#c<E>d;e<E>", {.field_ends = {{"#", ";"}, {"<E>"}}}, columns),
            (Lines{"1|a\nb|c", "2|d|e"}));
}

TEST(Utf8Check, EveryInstructionSetStopsAtTheSameByte) {
  std::mt19937 random(3);
  const Lines valid = {
      "a", "plain text that is long enough", "é", "日本", "\U00020BB7", "\u07FF", "\u0800", "\uD7FF", "\U0010FFFF"};
  const Lines leads = {"\x80", "\xBF", "\xC0", "\xC1", "\xC2", "\xE0", "\xED", "\xEF", "\xF0", "\xF4", "\xF5", "\xFF"};
  for (int round = 0; round < 20000; ++round) {
    const std::string start = random_text(random, valid, random() % 60);
    const std::string text = start + random_text(random, leads, 1) +
                             random_text(random, {"\x80", "\x8F", "\x90", "\x9F", "\xA0", "\xBF"}, random() % 4) +
                             random_text(random, valid, random() % 40);
    const size_t expected = valid_utf8_size(text, InstructionSet::Portable);
    ASSERT_GE(expected, start.size());
    for (const InstructionSet set : instruction_sets()) ASSERT_EQ(valid_utf8_size(text, set), expected) << round;
  }
  EXPECT_EQ(valid_utf8_size("ab\xED\xA0\x80"), 2U);
}

}  // namespace
}  // namespace samovar::delimited
