#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/time/calendar.hpp"

namespace samovar {

struct NumberSymbols {
  std::string decimal = ".", group = ",", currency = "$", currency_code = "USD";
};

// "de_DE", "de-DE" or Clover's "de.DE", taken apart.
struct LocaleId {
  explicit LocaleId(std::string_view text);
  std::string language, country;
};

struct Names {
  std::vector<std::string> full, brief;
  int first_value = 1;  // The value of the field that the first name stands for.
};

struct DateNames {
  Names months;
  Names months_alone;  // In a mask with no other field. Slavic languages decline the others.
  Names weekdays;      // From Sunday.
  Names day_halves, eras;
};

// These give Java 8's data, and as in Java an unknown language is English. The names of the less common languages are
// ICU's, which can differ in their capitals and abbreviations.
NumberSymbols number_symbols(const LocaleId& locale);
WeekRules week_rules(const LocaleId& locale);
DateNames date_names(const LocaleId& locale);
// The masks of Java's DateFormat.getDateInstance() and getTimeInstance().
std::string_view medium_date_mask(const LocaleId& locale);
std::string_view medium_time_mask(const LocaleId& locale);

}  // namespace samovar
