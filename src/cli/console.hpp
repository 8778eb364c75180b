#pragma once

#include <cstdio>
#include <thread>

#include "base/log.hpp"
#include "engine/progress.hpp"

namespace samovar::cli {

// Never throws: a run does not fail because its reader went away.
void print(std::FILE* stream, std::string_view text);

// Standard error: the log and, on a terminal, a line of progress below it.
class Console {
 public:
  explicit Console(LogLevel level);

  Log& log() { return log_; }
  void write(std::string_view text);
  // Redraws the line of progress until the thread that is returned is destroyed.
  [[nodiscard]] std::jthread show_progress(std::function<std::string()> describe);

 private:
  void draw(std::string line);

  std::mutex mutex_;
  std::string progress_;
  Log log_;
};

// `orders  1,200,000 rows  3.1M rows/s  45%  12.0 s left`
std::string progress_line(const Progress& progress);

}  // namespace samovar::cli
