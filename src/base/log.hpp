#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string_view>

namespace samovar {

// Kettle's levels. Each includes those before it.
enum class LogLevel { Nothing, Error, Minimal, Basic, Detailed, Debug, Rowlevel };

std::optional<LogLevel> parse_log_level(std::string_view name);

// One run's log. Thread-safe: the sink gets one whole message at a time.
class Log {
 public:
  using Sink = std::function<void(LogLevel level, std::string_view subject, std::string_view text)>;

  Log(LogLevel level, Sink sink) : level_(level), sink_(std::move(sink)) {}

  bool shows(LogLevel level) const { return level != LogLevel::Nothing && level <= level_; }
  void write(LogLevel level, std::string_view subject, std::string_view text);

 private:
  LogLevel level_;
  Sink sink_;
  std::mutex mutex_;
};

}  // namespace samovar
