#pragma once

#include <array>
#include <optional>

#include "data/time/calendar.hpp"

namespace samovar {

enum class DateField {
  Era,  // 0 BC, 1 AD.
  Year,
  WeekYear,
  Month,
  WeekOfYear,
  WeekOfMonth,
  DayOfYear,
  Day,
  Weekday,
  WeekdayInMonth,  // 2 for the second Tuesday.
  HalfOfDay,
  HourOfHalf,
  Hour,
  Minute,
  Second,
  Millisecond,
};

// One field of a wall time, which shows `date`.
int64_t date_field(DateField field, int64_t wall, CivilDate date, WeekRules weeks);

// The fields that a text gave. Where they compete, the later ones win, as in java.util.Calendar.
class DateFields {
 public:
  explicit DateFields(WeekRules weeks) : weeks_(weeks) {}

  void set(DateField field, int64_t value) {
    values_[static_cast<size_t>(field)] = value;
    order_[static_cast<size_t>(field)] = ++count_;
  }
  int64_t get(DateField field, int64_t otherwise) const {
    return order(field) == 0 ? otherwise : values_[static_cast<size_t>(field)];
  }

  // Fields out of range roll over. Empty when the result is past the range of Date.
  std::optional<int64_t> wall_time() const;
  // Whether every field that was set has its value at `wall`.
  bool agree_with(int64_t wall) const;

 private:
  static constexpr size_t field_count = static_cast<size_t>(DateField::Millisecond) + 1;

  int order(DateField field) const { return order_[static_cast<size_t>(field)]; }
  int order_of_both(DateField a, DateField b) const;
  int64_t day() const;
  int64_t day_in_week(int64_t first_day, int64_t week) const;
  int64_t weekday_in_month(int64_t year, int64_t month) const;

  WeekRules weeks_;
  std::array<int64_t, field_count> values_{};
  std::array<int, field_count> order_{};  // 0 when unset.
  int count_ = 0;
};

}  // namespace samovar
