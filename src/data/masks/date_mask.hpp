#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/masks/date_fields.hpp"
#include "data/masks/fixed_date_layout.hpp"
#include "data/masks/locale.hpp"
#include "data/time/zone_names.hpp"

namespace samovar {

struct DateMaskOptions {
  std::string locale = "en_US";
  TimeZone zone;
  bool lenient = false;  // 32 January is 1 February.
  // Kettle's rules for a Timestamp: more than three S are decimals of a second, and text of the form
  // `yyyy-M-d H:m:s[.fraction]` is read under any mask.
  bool timestamp = false;
};

// Java 8's SimpleDateFormat. Immutable, so threads may share one.
class DateMask {
 public:
  // Throws Error on a malformed mask.
  explicit DateMask(std::string_view mask, DateMaskOptions options = {});

  // Empty when the text does not fit. As in Java, text after the date is ignored; `end` gets where the date ended.
  std::optional<PreciseDate> read(std::string_view text, size_t* end = nullptr) const;
  // Appends to `out`.
  void write(PreciseDate time, std::string& out) const;

  const TimeZone& zone() const { return options_.zone; }
  // Set when there is a quicker reader and writer that agrees with the mask.
  const std::optional<FixedDateLayout>& fixed_layout() const { return layout_; }

 private:
  class Reader;

  // Null for a token that is a number.
  const Names* names_of(const DateToken& token) const;
  static DateField field_of(char letter);
  void write_zone(const DateToken& token, TimeZone::Period period, std::string& out) const;

  std::vector<DateToken> tokens_;
  DateMaskOptions options_;
  std::optional<FixedDateLayout> layout_;
  WeekRules weeks_;
  DateNames names_;
  std::vector<ZoneName> zone_names_;  // The zone's own standard and summer names come first.
  Date century_start_{};              // Two-digit years fall in the hundred years from here.
  int32_t century_start_year_ = 0;
  bool month_is_alone_ = false;
  bool reads_jdbc_form_ = false;
};

// The mask of Java's Date.toString: `Tue Mar 05 07:08:00 UTC 2024`.
constexpr std::string_view java_date_mask = "EEE MMM dd HH:mm:ss zzz y";

}  // namespace samovar
