#pragma once

#include <string>

namespace samovar {

// What a number counts on its way to or from a timestamp.
enum class TimestampUnit { Mixed, Milliseconds, Nanoseconds };

// What a run assumes where a field's Format is silent. An empty member means the original's own default.
struct ValueSettings {
  std::string integer_mask, number_mask, decimal_mask, date_mask, timestamp_mask;
  std::string locale = "en_US";
  std::string zone;  // Empty: the zone of the machine, or TZ.
  std::string charset = "UTF-8";
  bool empty_is_null = true;  // Kettle counts the empty string as null, but stores it.
  bool lenient_number = false;
  TimestampUnit timestamp_unit = TimestampUnit::Mixed;  // Kettle 8 writes milliseconds and reads nanoseconds.
};

}  // namespace samovar
