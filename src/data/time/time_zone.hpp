#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/scalars.hpp"

namespace samovar {

// A zone as java.util.TimeZone sees it: the system's tz database from 1900 on, and today's standard time before that.
// Immutable and cheap to copy, but loading one reads a file, so do it when binding. Offsets are in milliseconds.
// A "wall time" is what the zone's clocks show, counted in milliseconds since they showed 1970-01-01 00:00.
class TimeZone {
 public:
  struct Period {
    int64_t start = 0;   // An instant.
    int32_t offset = 0;  // Includes `saving`.
    int32_t saving = 0;  // Zero outside summer time.
  };

  TimeZone() = default;  // UTC.
  static TimeZone fixed(int32_t offset);
  // "Europe/Berlin", Java's "PST" or "JST", "GMT+5:30". Empty when unknown.
  static std::optional<TimeZone> find(std::string_view id);
  // The same, but throws Error where Java would silently take GMT.
  static TimeZone named(std::string_view id);
  // The zone that TZ names, else the system's.
  static TimeZone system();

  const std::string& id() const { return id_; }
  bool is_fixed() const { return !history_; }

  Period period_at(Date instant) const { return history_ ? history_->find<false>(instant.millis) : standard_; }
  // A repeated wall time belongs to the later period, and a skipped one to the earlier.
  Period period_at_wall(int64_t wall) const { return history_ ? history_->find<true>(wall) : standard_; }
  int32_t offset_at(Date instant) const { return period_at(instant).offset; }
  int32_t standard_offset() const { return standard_.offset; }

  int64_t to_wall(Date instant) const { return wrapping_add(instant.millis, offset_at(instant)); }
  // A skipped wall time moves forward.
  Date from_wall(int64_t wall) const { return {wrapping_add(wall, -period_at_wall(wall).offset)}; }

  // The tz database's latest abbreviation, such as "CEST" or "-03". Empty for a bare offset.
  std::string_view abbreviation(bool summer) const { return summer ? summer_abbreviation_ : standard_abbreviation_; }

 private:
  struct Rules;

  // The periods up to 2100, with an index by time.
  struct History {
    static constexpr int64_t begin = -2'208'988'800'000 - millis_per_day;
    static constexpr int bucket_bits = 31;  // 25 days.
    static constexpr uint64_t bucket_count = 2940;

    template <bool Wall>
    Period find(int64_t time) const {
      const uint64_t bucket = static_cast<uint64_t>(wrapping_add(time, -begin)) >> bucket_bits;
      if (bucket >= bucket_count) return time < 0 ? periods.front() : by_rules(time, Wall);
      const Period* period = &periods[first_in_bucket[bucket]];
      while (time >= period[1].start + (Wall ? period[1].offset : 0)) ++period;
      return *period;
    }
    Period by_rules(int64_t time, bool wall) const;

    std::vector<Period> periods;  // The last one never starts.
    std::vector<uint16_t> first_in_bucket;
    std::shared_ptr<const Rules> rules;
  };

  static int64_t wrapping_add(int64_t a, int64_t b) { return static_cast<int64_t>(static_cast<uint64_t>(a) + b); }
  static std::optional<TimeZone> load(std::string_view id, const std::string& source);

  std::string id_ = "UTC";
  std::string standard_abbreviation_ = "UTC", summer_abbreviation_;
  Period standard_;
  std::shared_ptr<const History> history_;
};

// "+05:30", with the separator of one's choice.
std::string offset_text(int32_t offset, std::string_view separator);

}  // namespace samovar
