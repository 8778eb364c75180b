#include "kettle/log_lines.hpp"

#include <fcntl.h>

#include <ctime>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "kettle/document_run.hpp"

namespace samovar::kettle {

std::string log_time(Date time) {
  const std::time_t seconds = floor_div<int64_t>(time.millis, 1000);
  std::tm local{};
  localtime_r(&seconds, &local);
  return fmt::format("{}/{:02}/{:02} {:02}:{:02}:{:02}", local.tm_year + 1900, local.tm_mon + 1, local.tm_mday,
                     local.tm_hour, local.tm_min, local.tm_sec);
}

namespace {

std::string lines_at(Date time, LogLevel level, std::string_view subject, std::string_view text) {
  const std::string prefix = fmt::format("{} - {} - ", log_time(time), subject);
  std::string lines = prefix;
  if (level == LogLevel::Error) lines += "ERROR (version 8.2.0.7, build 8.2.0.7 from - by samovar) : ";
  return lines + replace_all(text, "\n", "\n" + prefix) + '\n';
}

}  // namespace

std::string log_lines(LogLevel level, std::string_view subject, std::string_view text) {
  return lines_at(current_time(), level, subject, text);
}

LogFile::LogFile(const std::string& path, bool append, LogLevel level, Log* echo)
    : file_(path, O_WRONLY | O_CREAT | O_APPEND | (append ? 0 : O_TRUNC), path),
      log_(level, [this, echo](LogLevel message_level, std::string_view subject, std::string_view text) {
        if (echo != nullptr) echo->write(message_level, subject, text);
        try {
          file_.write(log_lines(message_level, subject, text));
        } catch (const Error&) {
          failure_ = std::current_exception();
        }
      }) {}

void LogFile::write_at(Date time, LogLevel level, std::string_view subject, std::string_view text) {
  file_.write(lines_at(time, level, subject, text));
}

void LogFile::close() {
  if (failure_) std::rethrow_exception(failure_);
}

LogText::LogText(Log& echo)
    : log_(level_of(echo), [this, &echo](LogLevel level, std::string_view subject, std::string_view text) {
        constexpr size_t most_kept = size_t{1} << 20;
        echo.write(level, subject, text);
        const std::lock_guard lock(mutex_);
        if (text_.size() > 2 * most_kept) text_.erase(0, text_.find('\n', text_.size() - most_kept) + 1);
        text_ += log_lines(level, subject, text);
      }) {}

std::string LogText::text() const {
  const std::lock_guard lock(mutex_);
  return text_;
}

LogLevel level_of(const Log& log) {
  auto level = LogLevel::Rowlevel;
  while (level != LogLevel::Nothing && !log.shows(level)) level = static_cast<LogLevel>(static_cast<int>(level) - 1);
  return level;
}

}  // namespace samovar::kettle
