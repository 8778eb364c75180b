#include "data/time/time_zone.hpp"

#include <cctz/time_zone.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <limits>

#include "base/error.hpp"
#include "data/digits.hpp"

namespace samovar {
namespace {

constexpr int32_t millis_per_minute = 60'000;
constexpr int32_t usual_saving = 60 * millis_per_minute;

constexpr std::pair<std::string_view, std::string_view> java_short_ids[] = {
    {"ACT", "Australia/Darwin"},
    {"AET", "Australia/Sydney"},
    {"AGT", "America/Argentina/Buenos_Aires"},
    {"ART", "Africa/Cairo"},
    {"AST", "America/Anchorage"},
    {"BET", "America/Sao_Paulo"},
    {"BST", "Asia/Dhaka"},
    {"CAT", "Africa/Harare"},
    {"CNT", "America/St_Johns"},
    {"CST", "America/Chicago"},
    {"CTT", "Asia/Shanghai"},
    {"EAT", "Africa/Addis_Ababa"},
    {"ECT", "Europe/Paris"},
    {"IET", "America/Indiana/Indianapolis"},
    {"IST", "Asia/Kolkata"},
    {"JST", "Asia/Tokyo"},
    {"MIT", "Pacific/Apia"},
    {"NET", "Asia/Yerevan"},
    {"NST", "Pacific/Auckland"},
    {"PLT", "Asia/Karachi"},
    {"PNT", "America/Phoenix"},
    {"PRT", "America/Puerto_Rico"},
    {"PST", "America/Los_Angeles"},
    {"SST", "Pacific/Guadalcanal"},
    {"VST", "Asia/Ho_Chi_Minh"},
};

// The tz database has turned these into links to cities; Java keeps their hours fixed.
constexpr std::pair<std::string_view, int> java_fixed_ids[] = {{"EST", -5}, {"MST", -7}, {"HST", -10}, {"GMT", 0}};

cctz::time_point<cctz::seconds> to_point(int64_t millis) {
  return cctz::time_point<cctz::seconds>(cctz::seconds(floor_div<int64_t>(millis, 1000)));
}

// "GMT+5", "GMT-0530", "GMT+5:30".
std::optional<int32_t> custom_offset(std::string_view id) {
  if (id.size() < 5 || !(id.starts_with("GMT+") || id.starts_with("GMT-")) || !is_digit(id[4])) return std::nullopt;
  unsigned hours = 0;
  unsigned minutes = 0;
  const char* end = std::from_chars(id.begin() + 4, id.end(), hours).ptr;
  if (id.end() - end == 3 && *end == ':') {
    end = std::from_chars(end + 1, id.end(), minutes).ptr;
  } else if (id.size() > 6) {
    minutes = hours % 100;
    hours /= 100;
  }
  if (end != id.end() || id.size() > 9 || hours > 23 || minutes > 59) return std::nullopt;
  return static_cast<int32_t>((hours * 60) + minutes) * millis_per_minute * (id[3] == '-' ? -1 : 1);
}

}  // namespace

struct TimeZone::Rules {
  cctz::time_zone zone;
};

TimeZone::Period TimeZone::History::by_rules(int64_t time, bool wall) const {
  auto point = to_point(time);
  if (wall) {
    const auto found = rules->zone.lookup(cctz::civil_second() + point.time_since_epoch().count());
    point = found.kind == cctz::time_zone::civil_lookup::SKIPPED ? found.trans - cctz::seconds(1) : found.post;
  }
  const int32_t offset = rules->zone.lookup(point).offset * 1000;
  return {time, offset, offset - periods.front().offset};
}

TimeZone TimeZone::fixed(int32_t offset) {
  TimeZone zone;
  zone.id_ = "GMT" + offset_text(offset, ":");
  zone.standard_abbreviation_.clear();
  zone.standard_.offset = offset;
  return zone;
}

std::optional<TimeZone> TimeZone::load(std::string_view id, const std::string& source) {
  cctz::time_zone rules;
  if (!cctz::load_time_zone(source, &rules)) return std::nullopt;
  TimeZone zone;
  zone.id_ = id;
  auto history = std::make_shared<History>();
  std::vector<Period>& periods = history->periods;
  periods.push_back({.start = std::numeric_limits<int64_t>::min()});
  constexpr auto end = static_cast<int64_t>(History::begin + ((History::bucket_count + 1) << History::bucket_bits));
  for (int64_t start = History::begin + millis_per_day; start < end;) {
    const auto now = rules.lookup(to_point(start));
    const int32_t offset = now.offset * 1000;
    // Ireland's rules call winter the exception, with a negative saving. Java turns that round.
    const bool summer = now.is_dst && (periods.size() == 1 || offset >= zone.standard_.offset);
    if (now.is_dst && !summer) {
      periods.back().saving = periods.back().offset - offset;
      zone.summer_abbreviation_ = zone.standard_abbreviation_;
    }
    (summer ? zone.summer_abbreviation_ : zone.standard_abbreviation_) = now.abbr;
    if (!summer) zone.standard_.offset = offset;
    const int32_t saving = offset - zone.standard_.offset;
    periods.push_back({start, offset, summer && (saving <= 0 || saving > 2 * usual_saving) ? usual_saving : saving});
    cctz::time_zone::civil_transition change;
    if (!rules.next_transition(to_point(start), &change)) break;
    start = (change.from - cctz::civil_second() - now.offset) * 1000;
  }
  if (periods.size() == 2) return zone;
  periods.front().offset = zone.standard_.offset;
  periods.push_back({.start = std::numeric_limits<int64_t>::max()});
  uint16_t first = 0;
  for (uint64_t bucket = 0; bucket < History::bucket_count; ++bucket) {
    // A day early, so that one index serves instants and wall times.
    const int64_t start = History::begin + static_cast<int64_t>(bucket << History::bucket_bits) - millis_per_day;
    while (periods[first + 1].start <= start) ++first;
    history->first_in_bucket.push_back(first);
  }
  history->rules = std::make_shared<Rules>(Rules{rules});
  zone.history_ = std::move(history);
  return zone;
}

std::optional<TimeZone> TimeZone::find(std::string_view id) {
  if (id == "UTC" || id == "Etc/UTC") return TimeZone();
  if (const auto offset = custom_offset(id)) return fixed(*offset);
  for (const auto& [name, hours] : java_fixed_ids) {
    if (id != name) continue;
    TimeZone zone = fixed(hours * 60 * millis_per_minute);
    zone.id_ = zone.standard_abbreviation_ = id;
    return zone;
  }
  const auto* alias = std::ranges::find(java_short_ids, id, [](const auto& entry) { return entry.first; });
  if (alias != std::end(java_short_ids)) return load(id, std::string(alias->second));
  // cctz would open any path.
  if (id.empty() || id.front() == '/' || id.find_first_of(".:") != std::string_view::npos) return std::nullopt;
  return load(id, std::string(id));
}

TimeZone TimeZone::named(std::string_view id) {
  if (auto zone = find(id)) return *std::move(zone);
  throw invalid(R"(unknown time zone {}; use a name such as "Europe/Berlin", or "GMT+01:00")", shown(id));
}

TimeZone TimeZone::system() {
  const char* variable = std::getenv("TZ");
  std::string id = variable != nullptr && *variable != '\0' ? variable : "/etc/localtime";
  if (id.starts_with(':')) id.erase(0, 1);
  if (id.starts_with('/')) {
    std::error_code not_a_link;
    const std::string target = std::filesystem::read_symlink(id, not_a_link);
    constexpr std::string_view folder = "zoneinfo/";
    const size_t at = target.find(folder);
    if (at == std::string::npos) return load("localtime", id).value_or(TimeZone());
    id = target.substr(at + folder.size());
  }
  if (auto zone = find(id)) return *std::move(zone);
  // POSIX's "JST-9" counts hours westward.
  const size_t number = std::min(id.find_first_of("+-0123456789"), id.size());
  const bool is_signed = id[number] == '+' || id[number] == '-';
  if (const auto offset = custom_offset((is_signed ? "GMT" : "GMT+") + id.substr(number))) return fixed(-*offset);
  throw environment(R"(TZ names the unknown time zone {}; set it to a name such as "Europe/Berlin")", shown(id));
}

std::string offset_text(int32_t offset, std::string_view separator) {
  const int minutes = offset / millis_per_minute;
  return fmt::format("{}{:02}{}{:02}", minutes < 0 ? '-' : '+', std::abs(minutes) / 60, separator,
                     std::abs(minutes) % 60);
}

}  // namespace samovar
