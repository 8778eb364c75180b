#pragma once

#include <string>
#include <vector>

#include "data/time/time_zone.hpp"

namespace samovar {

// What Java calls a zone's standard or summer time. It uses today's names for every date.
struct ZoneName {
  std::string brief, full;  // "CEST", "Central European Summer Time".
  bool summer = false;
  int32_t offset = 0;
};

// `language` chooses German abbreviations; other names are English. A zone with no known name is "GMT+hh:mm".
ZoneName zone_name(const TimeZone& zone, bool summer, std::string_view language = "en");

// The names that can be read, in the order in which Java settles ambiguous ones such as "CST".
std::vector<ZoneName> known_zone_names(std::string_view language);

}  // namespace samovar
