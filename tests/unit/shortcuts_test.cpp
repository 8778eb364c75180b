// A function may take a quicker way for a whole batch. It must give what it gives for each row alone.

#include <gtest/gtest.h>

#include <cmath>

#include "data/column_builder.hpp"
#include "data/value_text.hpp"
#include "expr/functions/arithmetic.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/dates.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/patterns.hpp"
#include "expr/functions/text.hpp"
#include "random_text.hpp"

namespace samovar {
namespace {

constexpr size_t rows = 203;

class Shortcuts : public testing::Test {
 protected:
  // Half of the columns have no nulls.
  template <class T>
  Expr column_of(const auto& make) {
    const bool has_nulls = random_() % 2 == 0;
    ColumnBuilder<T> out(rows);
    for (size_t row = 0; row < rows; ++row) has_nulls&& random_() % 9 == 0 ? out.set_null(row) : out.set(row, make());
    batch_.columns.push_back(out.finish());
    fields_.push_back({std::to_string(fields_.size()), type_of<T>});
    return column_at(Schema(fields_), fields_.size() - 1);
  }

  // Half of the columns are ASCII.
  Expr texts() {
    std::vector<std::string> pieces = {"a", "z", "Z", "@[`{", "7", "2024", " ", "-", "some more words"};
    if (random_() % 2 == 0) pieces.insert(pieces.end(), {"é", "日本", "\U00020BB7"});
    return column_of<Text>([&] { return random_text(random_, pieces, random_() % (random_() % 9 == 0 ? 90 : 5)); });
  }

  Expr integers(int most_bits) {
    return column_of<int64_t>([&] {
      return static_cast<int64_t>(uint64_t{random_()} << 32 | random_()) >> (63 - most_bits + (random_() % 3));
    });
  }

  Expr numbers() {
    return column_of<double>(
        [&] { return std::array{0.0, -0.0, 0.1, -2.5, 7.0, 1e308, -HUGE_VAL, std::nan("")}[random_() % 8]; });
  }

  Expr or_constant(const Expr& column) {
    return random_() % 3 == 0 ? constant(batch_.columns[column->column].constant_of(random_() % rows)) : column;
  }

  void expect_agreement(const Expr& expression) const {
    const auto results = [&](const Batch& batch) {
      RowErrors errors;
      const Column output = Evaluation(batch, errors)(expression);
      std::vector<std::string> shown(batch.rows);
      for (size_t row = 0; row < batch.rows; ++row) shown[row] = plain_text(output, row);
      for (const RowError& error : errors.all()) shown[error.row] = "failed";
      return shown;
    };
    const std::vector<std::string> bulk = results(batch_);
    for (size_t row = 0; row < rows; ++row)
      ASSERT_EQ(bulk[row], results(batch_.slice(row, 1))[0]) << describe(expression) << ", row " << row;
  }

  void start_round() {
    batch_ = {rows};
    fields_.clear();
  }

  std::mt19937 random_{5};  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat

 private:
  Batch batch_{rows};
  std::vector<Field> fields_;
};

TEST_F(Shortcuts, Text) {
  for (int round = 0; round < 30; ++round) {
    start_round();
    const Expr text = texts(), other = or_constant(texts());
    expect_agreement(fn::upper_case(text));
    expect_agreement(fn::lower_case(text));
    expect_agreement(fn::slice(text, fn::integer(round % 7), fn::integer(round % 19)));
    expect_agreement(fn::concatenate({text, constant_text_of("-"), other}));
    expect_agreement(fn::compare(round % 2 == 0 ? fn::Relation::Equal : fn::Relation::NotEqual, text, other));
    expect_agreement(fn::position_in(text, {"a", "some more words", "", "7", "a"}));
    for (const char* pattern : {"[0-9]+", "\\d", "[^a-z]", "\\W+", " "}) {
      const std::string replacement = random_text(random_, {"", "#", "7", "$", "$0"}, 1);
      expect_agreement(fn::replace_matches(text, constant_text_of(pattern), constant_text_of(replacement)));
    }
  }
}

TEST_F(Shortcuts, Arithmetic) {
  for (int round = 0; round < 60; ++round) {
    start_round();
    const int bits = std::array{3, 31, 32, 62, 63}[round % 5];
    const auto operand = [&] { return or_constant(round % 3 == 0 ? numbers() : integers(bits)); };
    const Expr a = operand(), b = operand();
    for (const auto operation : {fn::add, fn::subtract, fn::multiply, fn::divide}) expect_agreement(operation(a, b));
    const Expr is_less = fn::compare(fn::Relation::Less, a, b);
    expect_agreement(fn::exactly_one(is_less, fn::compare_as_sorted(fn::Relation::GreaterOrEqual, b, a, {}, {})));
    expect_agreement(choose(is_less, a, b));
  }
}

TEST_F(Shortcuts, DateParts) {
  for (int round = 0; round < 12; ++round) {
    start_round();
    const int64_t days = round % 3 == 0 ? 3'000'000 : 140'000;
    const Expr dates = column_of<Date>([&] {
      return Date{(std::uniform_int_distribution(-days, days)(random_) * millis_per_day) -
                  static_cast<int>(random_() % 3)};
    });
    const TimeZone zone = TimeZone::named(round % 2 == 0 ? "UTC" : "America/Sao_Paulo");
    for (const auto part : {fn::DatePart::Year, fn::DatePart::Quarter, fn::DatePart::Month, fn::DatePart::Day})
      expect_agreement(fn::date_part(part, dates, zone, {}));
  }
}

}  // namespace
}  // namespace samovar
