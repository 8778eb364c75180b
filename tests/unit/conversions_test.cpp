// A conversion has a bulk, a quick and a full way. A whole column takes the first, one row at a time the second, and
// the mask alone is the third. They must agree.

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "data/column_builder.hpp"
#include "data/masks/field_masks.hpp"
#include "data/value_text.hpp"
#include "expr/convert.hpp"

namespace samovar {
namespace {

constexpr size_t rows = 1501;
const ValueSettings settings{.zone = "UTC"};

class Conversions : public testing::Test {
 protected:
  int64_t between(int64_t low, int64_t high) { return std::uniform_int_distribution(low, high)(random_); }

  // Of any magnitude, and often with zeros at the end.
  int64_t integer() {
    const int64_t value = static_cast<int64_t>(random_()) >> between(0, 63);
    return between(0, 3) == 0 ? value / 1000 * 1000 : value;
  }

  double number() {
    if (between(0, 50) == 0) return std::array{0.0, -0.0, 0.5, 1e300, -1e-300, HUGE_VAL, std::nan("")}[between(0, 6)];
    if (between(0, 3) == 0) return std::ldexp(static_cast<double>(integer()), static_cast<int>(between(-60, 0)));
    const auto digits = static_cast<double>(between(0, 1) == 0 ? integer() : (between(-9999, 9999) * 10) + 5);
    return digits / exact_powers_of_ten[between(0, 9)];
  }

  Date date() {
    constexpr int64_t year = 31'556'952'000;
    if (between(0, 3) == 0) return {between(-1975 * year, 8035 * year)};
    // Next to midnight, or in the weeks when clocks change.
    if (between(0, 1) == 0) return {(between(-30'000, 50'000) * millis_per_day) + between(-1, 1)};
    return {(between(-60, 70) * year) + between(80 * millis_per_day, 90 * millis_per_day)};
  }

  std::string damaged(std::string text) {
    constexpr std::string_view bytes("0123456789012390-+., :/E\xff\0", 26);
    while (!text.empty() && between(0, 2) == 0) {
      const size_t at = between(0, std::ssize(text) - 1);
      text.replace(at, between(0, 3) == 0 ? 0 : 1, between(0, 3) == 0 ? 0 : 1, bytes[between(0, bytes.size() - 1)]);
    }
    return text;
  }

  template <class T>
  Column column_of(const auto& make) {
    ColumnBuilder<T> out(rows);
    for (size_t row = 0; row < rows; ++row) between(0, 40) == 0 ? out.set_null(row) : out.set(row, make());
    return out.finish();
  }

  // `full` gives the plain text of a row that is not null, or "failed".
  static void expect_agreement(const Column& input, Type to, const Format& format,
                               const std::function<std::string(size_t)>& full) {
    const Expr conversion = convert(column_at(Schema({{"x", input.type()}}), 0), to, format, settings);
    const auto results = [&](const Batch& batch) {
      RowErrors errors;
      const Column output = Evaluation(batch, errors)(conversion);
      std::vector<std::string> texts(batch.rows);
      for (size_t row = 0; row < batch.rows; ++row) texts[row] = plain_text(output, row);
      for (const RowError& error : errors.all()) texts[error.row] = "failed";
      return texts;
    };
    const Batch batch{rows, {input}};
    const std::vector<std::string> bulk = results(batch);
    for (size_t row = 0; row < rows; ++row) {
      const std::string expected = input.is_null(row) ? "null" : full(row);
      const auto context = [&] { return plain_text(input, row) + " under " + format.mask + " " + format.zone; };
      ASSERT_EQ(bulk[row], expected) << "bulk: " << context();
      ASSERT_EQ(results(batch.slice(row, 1))[0], expected) << "quick: " << context();
      // Too few rows for AVX-512.
      if (row + 4 <= rows && row % 3 == 0) {
        ASSERT_EQ(results(batch.slice(row, 4))[0], expected) << "narrow bulk: " << context();
      }
    }
  }

  template <class T>
  static void expect_reading(const Column& texts, const Format& format, const auto& read) {
    expect_agreement(texts, type_of<T>, format, [&](size_t row) -> std::string {
      const std::string_view text = texts.view<Text>()[row].view();
      if (text.empty()) return "null";
      const std::optional<T> value = read(text);
      return value ? plain_text(constant_column(*value), 0) : "failed";
    });
  }

  template <class T>
  static void expect_writing(const Column& values, const Format& format, const auto& write) {
    expect_agreement(values, Type::String, format, [&](size_t row) {
      std::string text;
      write(values.view<T>()[row], text);
      return text;
    });
  }

  template <class T>
  void check_dates(const Format& format, const auto& make) {
    const DateMask mask = date_mask(type_of<T>, format, settings);
    expect_writing<T>(column_of<T>(make), format, [&](T x, std::string& out) { mask.write(PreciseDate::of(x), out); });
    const Column texts = column_of<Text>([&] {
      std::string text;
      mask.write(PreciseDate::of(make()), text);
      return damaged(text);
    });
    expect_reading<T>(texts, format, [&](std::string_view text) {
      const auto time = mask.read(text);
      return time ? std::optional(time->template as<T>()) : std::nullopt;
    });
  }

 private:
  std::mt19937_64 random_{7};  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat
};

TEST_F(Conversions, ReadingNumbers) {
  for (const Format& format : {Format{}, Format{"#"}, Format{"#,##0.00"}, Format{"#.#", ",", "."}}) {
    const NumberMask mask = number_reading_mask(format, settings);
    const Column texts = column_of<Text>([&] {
      std::string text = Decimal(integer(), static_cast<int>(between(0, 1) * between(0, 9))).to_plain_string();
      if (!format.decimal.empty()) std::ranges::replace(text, '.', ',');
      return damaged(text);
    });
    expect_reading<int64_t>(texts, format, [&](std::string_view text) { return mask.read_integer(text); });
    expect_reading<double>(texts, format, [&](std::string_view text) { return mask.read_number(text); });
    expect_reading<Decimal>(texts, format, [&](std::string_view text) {
      const auto value = mask.read_decimal(text);
      return value ? value : Decimal::parse(text);
    });
  }
}

TEST_F(Conversions, WritingNumbers) {
  for (const char* text : {"", "#", "0", "00000", "0.0", "0.00", "#.00", "#.#", "#.###", "000.0#####", "0.0000000",
                           "000000000000", "0000000000.00", "#.############"}) {
    const Format format{text};
    const auto check = [&]<class T>(const T& /*type*/, const auto& make) {
      const NumberMask mask = number_writing_mask(type_of<T>, format, settings);
      expect_writing<T>(column_of<T>(make), format, [&](const T& x, std::string& out) { mask.write(x, out); });
    };
    check(int64_t{}, [&] { return integer(); });
    check(double{}, [&] { return number(); });
    check(Decimal{}, [&] { return Decimal(integer(), static_cast<int>(between(-2, 9))); });
  }
}

TEST_F(Conversions, Dates) {
  for (const char* mask : {"", "yyyy-MM-dd", "yyyyMMdd", "dd.MM.yyyy HH:mm", "yyyyMMddHHmm", "yyyyMMddHHmmssSSS",
                           "SSS ss mm HH dd MM yyyy", "yyyy年MM月dd日", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS"}) {
    for (const char* zone : {"UTC", "GMT-03:30", "Europe/Berlin"}) {
      const Format format{.mask = mask, .zone = zone, .lenient_date = between(0, 1) == 0};
      check_dates<Date>(format, [&] { return date(); });
      check_dates<Timestamp>(format, [&] { return Timestamp{to_timestamp(date()).nanos + between(0, 999'999)}; });
    }
  }
}

}  // namespace
}  // namespace samovar
