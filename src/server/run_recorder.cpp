#include "server/run_recorder.hpp"

#include "base/strings.hpp"

namespace samovar::server {

void RunRecorder::blank_secrets(Json& value) const {
  if (secrets_.empty()) return;
  if (value.is_structured()) {
    for (Json& item : value) blank_secrets(item);
  } else if (value.is_string()) {
    for (const std::string& secret : secrets_) value = replace_all(value.get<std::string>(), secret, "********");
  }
}

void RunRecorder::add_line(Json line) {
  constexpr size_t most_bytes = size_t{16} << 20, bytes_for_errors = size_t{1} << 20, line_overhead = 50,
                   piece_lines = 1000;
  const bool is_error = line.at(1) == "error", was_full = log_bytes_ > most_bytes;
  if (was_full && (!is_error || log_bytes_ > most_bytes + bytes_for_errors)) return;
  blank_secrets(line.at(3));
  log_bytes_ += line_overhead + line[3].get_ref<const std::string&>().size();
  lines_.push_back(std::move(line));
  if (!was_full && log_bytes_ > most_bytes) {
    lines_.push_back({now(), "minimal", "Samovar", "The log has reached the limit of 16 MiB. Only errors follow."});
  }
  if (lines_.size() >= piece_lines) flush();
}

void RunRecorder::add_entry_event(Json event) {
  constexpr size_t most_events = 100'000;
  if (stored_events_ + events_.size() < most_events) events_.push_back(std::move(event));
}

void RunRecorder::flush() {
  if (lines_.empty() && events_.empty()) return;
  store_.transaction(Store::Commit::Quick, [&] {
    if (!lines_.empty()) store_.run("INSERT INTO log_pieces VALUES (?, ?, ?)", {run_, stored_lines_, lines_});
    for (size_t i = 0; i < events_.size(); ++i)
      store_.run("INSERT INTO entries VALUES (?, ?, ?)", {run_, stored_events_ + i, events_[i]});
  });
  stored_lines_ += lines_.size();
  stored_events_ += events_.size();
  lines_.clear();
  events_.clear();
}

}  // namespace samovar::server
