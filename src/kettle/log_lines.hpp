#pragma once

#include <string>

#include "base/local_file.hpp"
#include "base/log.hpp"
#include "data/scalars.hpp"

namespace samovar::kettle {

// `2024/03/05 07:08:00`, in local time.
std::string log_time(Date time);

// A message as Kettle prints it: the time and the subject before each of its lines.
std::string log_lines(LogLevel level, std::string_view subject, std::string_view text);

// A log in a file, whose messages also go to `echo` if that is set.
class LogFile {
 public:
  LogFile(const std::string& path, bool append, LogLevel level, Log* echo);

  Log& log() { return log_; }
  // For a message that was made elsewhere.
  void write_at(Date time, LogLevel level, std::string_view subject, std::string_view text);
  // Throws if a message could not be written.
  void close();

 private:
  LocalFile file_;
  std::exception_ptr failure_;
  Log log_;
};

// A log that passes its messages on, and keeps the last megabyte of them as text.
class LogText {
 public:
  explicit LogText(Log& echo);

  Log& log() { return log_; }
  std::string text() const;  // Thread-safe.

 private:
  mutable std::mutex mutex_;
  std::string text_;
  Log log_;
};

LogLevel level_of(const Log& log);

}  // namespace samovar::kettle
