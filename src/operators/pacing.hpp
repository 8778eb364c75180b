#pragma once

#include <stop_token>

#include "engine/plan.hpp"

// Operators that decide when rows go on, and change none.
namespace samovar {

// Every row, once the input has ended.
Stream hold_to_end(Builder& builder, const Stream& input);
Stream last_row(Builder& builder, const Stream& input);
// One row of nulls if the input has no rows, and otherwise none.
Stream row_if_empty(Builder& builder, const Stream& input);
// Each row after a pause.
Stream delay_rows(Builder& builder, const Stream& input, std::chrono::milliseconds pause);
// At most `rate` rows in each period.
Stream limit_rate(Builder& builder, const Stream& input, size_t rate, std::chrono::milliseconds period);
// Every row, once `wait` has returned.
Stream hold_until(Builder& builder, const Stream& input, std::string description, std::function<void(Ports&)> wait);

// For a stage that waits for something outside: runs `work`, and asks it to stop if the run is cancelled.
void run_until_cancelled(Ports& ports, const std::function<void(const std::stop_token&)>& work);

}  // namespace samovar
