// Masks, decimals, the calendar and zones, each against known answers and against its own inverse.

#include <gtest/gtest.h>

#include <chrono>
#include <cmath>
#include <random>

#include "base/error.hpp"
#include "data/java_double.hpp"
#include "data/masks/date_mask.hpp"
#include "data/masks/number_mask.hpp"

namespace samovar {
namespace {

class Values : public testing::Test {
 protected:
  int64_t between(int64_t low, int64_t high) { return std::uniform_int_distribution(low, high)(random_); }

  // On both sides of 64 and of 128 bits.
  Decimal decimal() {
    std::string digits(between(1, 45), '0');
    for (char& digit : digits) digit = static_cast<char>(between(0, 2) == 0 ? '9' : between('0', '9'));
    return *Decimal::from_digits(between(0, 1) == 0, digits, between(-5, 25));
  }

  std::string text_of(std::string_view alphabet) {
    std::string text(between(0, 9), ' ');
    for (char& byte : text) byte = alphabet[between(0, std::ssize(alphabet) - 1)];
    return text;
  }

 private:
  std::mt19937_64 random_{11};  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat
};

std::string written(const auto& mask, const auto& value) {
  std::string text;
  mask.write(value, text);
  return text;
}

constexpr int64_t hour = 3'600'000;

Date utc(CivilTime time) { return from_civil(time, {}); }

TEST_F(Values, NumberMasksWriteAsJava) {
  const std::vector<std::tuple<const char*, double, const char*>> cases = {
      {"0.00", 2.675, "2.67"},
      {"0.00", 0.125, "0.12"},
      {"#", 2.5, "2"},
      {"#", -0.2, "-0"},
      {"#.00", 0.5, ".50"},
      {"#.", 2, "2."},
      {"$0.00", -5, "-$5.00"},
      {"0.0%", 0.256, "25.6%"},
      {"#,##0;(#)", -1234567, "(1,234,567)"},
      {"##0.#E0", 12346, "12.35E3"},
      {"0.###E0", 1.2345e25, "1.234E25"},
      {"'#'0", 7, "#7"},
  };
  for (const auto& [mask, value, text] : cases) EXPECT_EQ(written(NumberMask(mask), value), text) << mask;
}

TEST_F(Values, NumberMasksReadAsJava) {
  const NumberMask mask("#,##0.##");
  EXPECT_EQ(mask.read_number("1,2,3.456"), 123.456);
  EXPECT_EQ(mask.read_number("1E3"), 1000);
  EXPECT_EQ(mask.read_integer("１２.7"), 12);
  EXPECT_EQ(mask.read_integer("-9223372036854775808"), INT64_MIN);
  for (const char* text : {"+1", " 1", "1 ", "1e3", "-", "9223372036854775808"}) {
    EXPECT_FALSE(mask.read_integer(text)) << text;
  }
  EXPECT_EQ(NumberMask("#", {}, true).read_integer("12 kg"), 12);
  EXPECT_THROW(NumberMask("0.0.0"), Error);
}

TEST_F(Values, NumberMasksReadWhatTheyWrite) {
  for (const char* text : {"0.00", "#,##0.00", "0.00 kg;(0.00)", "¤#,####.00", "000000.00"}) {
    const NumberMask mask(text, {.decimal = ",", .group = ".", .currency = "€"});
    for (int i = 0; i < 300; ++i) {
      const Decimal value = decimal();
      ASSERT_EQ(mask.read_decimal(written(mask, value)), value.rescale(2, Rounding::HalfEven)) << written(mask, value);
    }
  }
}

TEST_F(Values, AnyMaskIsRefusedOrWorks) {
  int accepted = 0;
  for (int i = 0; i < 3000; ++i) {
    try {
      const std::string text = text_of("0123456789-.,E :Z+");
      if (i % 2 == 0) {
        const NumberMask mask(text_of("##00.,;E%'-x"));
        EXPECT_FALSE(written(mask, -1234.5).empty());
        EXPECT_EQ(mask.read_number(text).has_value(), mask.read_decimal(text).has_value()) << text;
      } else {
        const DateMask mask(text_of("yyMMddHmsSEazZXwWDFGuYkKh'-/ "), {.lenient = true});
        size_t end = 0;
        mask.read(written(mask, PreciseDate{{between(INT64_MIN / 2, INT64_MAX / 2)}}));
        mask.read(text, &end);
        EXPECT_LE(end, text.size());
      }
      ++accepted;
    } catch (const Error& error) {
      EXPECT_NE(error.message.find("mask"), std::string::npos) << error.message;
    }
  }
  EXPECT_GT(accepted, 500);
}

TEST_F(Values, DoublesAreSpelledAsJava) {
  EXPECT_EQ(java_double_string(1000), "1000.0");
  EXPECT_EQ(java_double_string(1e7), "1.0E7");
  EXPECT_EQ(java_double_string(0.00099), "9.9E-4");
  for (int i = 0; i < 3000; ++i) {
    const auto value = std::bit_cast<double>(between(INT64_MIN, INT64_MAX));
    if (!std::isfinite(value)) continue;
    ASSERT_EQ(parse_java_double(java_double_string(value)), value);
    ASSERT_EQ(Decimal::shortest(value).to_double(), value);
    ASSERT_EQ(Decimal::exact(value).to_double(), value);
  }
}

TEST_F(Values, DecimalsRoundInEachMode) {
  using enum Rounding;
  const std::vector<std::pair<Rounding, const char*>> cases = {
      {Up, "3 -3 2 "},     {Down, "2 -2 1 "},     {Ceiling, "3 -2 2 "},  {Floor, "2 -3 1 "},
      {HalfUp, "3 -3 2 "}, {HalfDown, "2 -2 1 "}, {HalfEven, "2 -2 2 "}, {HalfCeiling, "3 -2 2 "}};
  for (const auto& [mode, expected] : cases) {
    std::string results;
    for (const int tenths : {25, -25, 15}) results += Decimal(tenths, 1).rescale(0, mode).to_plain_string() + " ";
    EXPECT_EQ(results, expected);
  }
  EXPECT_THROW(Decimal(25, 1).rescale(0, Unnecessary), Error);
  EXPECT_THROW(Decimal(1) / Decimal(0), Error);
  EXPECT_FALSE(Decimal::parse("1e999999999"));
}

TEST_F(Values, DecimalArithmeticIsExact) {
  for (int i = 0; i < 3000; ++i) {
    const Decimal a = decimal(), b = decimal();
    SCOPED_TRACE(a.to_java_string() + " and " + b.to_java_string());
    ASSERT_EQ((a + b) - b, a);
    ASSERT_EQ((a * a).square_root(), a.abs());
    ASSERT_EQ(a < b, (a - b).sign() < 0);
    if (b.sign() == 0) continue;
    ASSERT_EQ((a * b) / b, a);
    ASSERT_EQ((a.divide(b, 0, Rounding::Down) * b) + (a % b), a);
  }
}

TEST_F(Values, DecimalFormsKeepValueAndOrder) {
  const auto key = [](const Decimal& value) {
    std::string bytes;
    value.append_sort_key(bytes);
    return bytes;
  };
  for (int i = 0; i < 3000; ++i) {
    const Decimal a = decimal(), b = decimal();
    std::string stored(a.stored_size(), '\0');
    a.store(stored.data());
    ASSERT_EQ(Decimal::load(stored).to_java_string(), a.to_java_string());
    ASSERT_EQ(Decimal::parse(a.to_java_string())->scale(), a.scale());
    ASSERT_EQ(Decimal::parse(a.to_plain_string()), a);
    ASSERT_EQ(key(a) < key(b), a < b);
    ASSERT_EQ(key(a), key(a.rescale(a.scale() + 30, Rounding::Unnecessary)));
  }
}

TEST_F(Values, CalendarIsGregorianFrom1582) {
  EXPECT_EQ(civil_date(first_gregorian_day - 1), (CivilDate{1582, 10, 4}));
  EXPECT_EQ(days_in_month(1500, 2), 29);
  EXPECT_EQ(week_of_year(day_number(2021, 1, 3), iso_weeks).number, 53);
  EXPECT_EQ(add_months(utc({2024, 1, 31}), 1, {}), utc({2024, 2, 29}));
  for (int i = 0; i < 5000; ++i) {
    const int64_t day = between(-800'000, 3'000'000);
    const CivilDate date = civil_date(day);
    ASSERT_EQ(day_number(date.year, date.month, date.day), day);
    const std::chrono::year_month_day known{std::chrono::sys_days(std::chrono::days(day))};
    if (day < first_gregorian_day) continue;
    ASSERT_EQ(date, (CivilDate{int{known.year()}, static_cast<int>(unsigned{known.month()}),
                               static_cast<int>(unsigned{known.day()})}));
  }
}

TEST_F(Values, ZonesFollowJava) {
  const TimeZone berlin = TimeZone::named("Europe/Berlin");
  EXPECT_EQ(berlin.offset_at(utc({1880})), hour);
  EXPECT_EQ(berlin.offset_at(utc({2500, 7})), 2 * hour);
  EXPECT_EQ(from_civil({2024, 3, 31, 2, 30}, berlin), utc({2024, 3, 31, 1, 30}));
  EXPECT_EQ(from_civil({2024, 10, 27, 2, 30}, berlin), utc({2024, 10, 27, 1, 30}));
  EXPECT_EQ(add_days(utc({2024, 3, 30, 11}), 1, berlin), utc({2024, 3, 31, 10}));
  EXPECT_EQ(TimeZone::named("JST").offset_at(utc({2000})), 9 * hour);
  EXPECT_EQ(TimeZone::named("GMT+5:30").standard_offset(), 11 * hour / 2);
  for (const char* id : {"Europe/Berlim", "../UTC", ""}) EXPECT_THROW(TimeZone::named(id), Error);
}

TEST_F(Values, DateMasksReadAsJava) {
  const auto read = [](const char* mask, const char* text, DateMaskOptions options = {}) {
    const auto time = DateMask(mask, std::move(options)).read(text);
    return time ? std::optional(time->date) : std::nullopt;
  };
  EXPECT_EQ(read("yyyy-MM-dd", "2024-3-5 and more"), utc({2024, 3, 5}));
  EXPECT_EQ(read("yyyy-MM-dd", "2023-02-29"), std::nullopt);
  EXPECT_EQ(read("yyyy-MM-dd", "2023-02-29", {.lenient = true}), utc({2023, 3, 1}));
  EXPECT_EQ(read("d MMM yyyy", "5 mär 2024", {.locale = "de_DE"}), utc({2024, 3, 5}));
  EXPECT_EQ(read("yyyy hh:mm", "2024 12:30"), utc({2024, 1, 1, 0, 30}));
  EXPECT_EQ(read("yyyy-MM-dd HH", "2024-03-31 02", {.zone = TimeZone::named("Europe/Berlin")}), std::nullopt);
}

TEST_F(Values, DateMasksReadWhatTheyWrite) {
  for (const char* zone : {"UTC", "America/Sao_Paulo", "Asia/Shanghai", "Australia/Lord_Howe", "Europe/Dublin"}) {
    for (const char* locale : {"en_US", "de_DE", "ja_JP", "zh_CN"}) {
      for (const char* text :
           {"yyyy-MM-dd'T'HH:mm:ss.SSSXXX", "EEEE d MMMM yyyy h:mm:ss.SSS a Z", "yyyy D k m s S Z"}) {
        const DateMask mask(text, {locale, TimeZone::named(zone)});
        for (int i = 0; i < 100; ++i) {
          const Date date{between(utc({1920}).millis, utc({2200}).millis)};
          const std::string spelled = written(mask, PreciseDate{date});
          ASSERT_EQ(mask.read(spelled).value_or(PreciseDate()).date, date) << spelled << " in " << zone;
        }
      }
    }
  }
}

}  // namespace
}  // namespace samovar
