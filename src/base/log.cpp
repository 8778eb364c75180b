#include "base/log.hpp"

#include <array>

#include "base/secrets.hpp"
#include "base/strings.hpp"

namespace samovar {

std::optional<LogLevel> parse_log_level(std::string_view name) {
  static constexpr std::array names = {"nothing", "error", "minimal", "basic", "detailed", "debug", "rowlevel"};
  for (size_t i = 0; i < names.size(); ++i) {
    if (equals_ignoring_case(name, names[i])) return static_cast<LogLevel>(i);
  }
  return std::nullopt;
}

void Log::write(LogLevel level, std::string_view subject, std::string_view text) {
  if (!shows(level)) return;
  const std::lock_guard lock(mutex_);
  sink_(level, subject, safe_message(text, level == LogLevel::Error));
}

}  // namespace samovar
