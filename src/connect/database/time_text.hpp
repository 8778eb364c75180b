#pragma once

#include <optional>
#include <string>

#include "data/time/time_zone.hpp"

// Instants as databases spell them.
namespace samovar::db {

// A date, a time of day or both, with any fraction. Without an offset it is a wall time in `zone`.
std::optional<Timestamp> parse_time(std::string_view text, const TimeZone& zone);

enum class TimeParts { Day, DayAndTime, WithOffset };
// `2024-02-29 23:59:59.123456+09:00`. A fraction is written only when there is one.
void append_time(std::string& out, Timestamp time, const TimeZone& zone, TimeParts parts);

}  // namespace samovar::db
