#include "operators/call_per_row.hpp"

#include <algorithm>
#include <future>
#include <utility>

namespace samovar {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds longest_hold(100);
constexpr size_t most_held_bytes = size_t{4} << 20;

// Consecutive rows whose calls have ended.
struct Finished {
  size_t first = 0, rows = 0, bytes = 0;
  Clock::time_point since = Clock::now();
  RowErrors errors;
  std::vector<Batch> results;  // One for each row that did not fail.
};

class CallPerRow final : public Stage {
 public:
  explicit CallPerRow(RowCalls calls) : calls_(std::move(calls)) {}

  std::string describe() const override { return calls_.description; }
  Effects effects() const override { return calls_.effects; }
  bool rejects_input_rows() const override { return true; }

  void run(Ports& ports) override {
    while (const std::optional<Parcel> parcel = ports.read()) {
      if (!call_all(ports, *parcel)) break;
    }
    callers_.clear();
  }

 private:
  using Pending = std::future<std::vector<Column>>;

  // False if a failure ends the run.
  bool call_all(Ports& ports, const Batch& input) {
    RowErrors unreadable;
    const std::vector<Column> texts = Evaluation(input, unreadable)(calls_.texts);
    std::deque<Pending> pending;
    Finished finished;
    for (size_t row = 0; row < input.rows; ++row) {
      ports.throw_if_cancelled();
      while (pending.size() < calls_.at_once && row + pending.size() < input.rows) {
        pending.push_back(start(texts, row + pending.size(), unreadable));
      }
      try {
        finished.bytes += finished.results.emplace_back(Batch{1, pending.front().get()}).value_bytes();
      } catch (const Error& error) {
        finished.errors.add(finished.rows, error.message);
      }
      pending.pop_front();
      ++finished.rows;
      const bool has_failed = !finished.errors.empty() && !calls_.goes_on_after_failure;
      if (has_failed || row + 1 == input.rows || finished.bytes > most_held_bytes ||
          Clock::now() - finished.since > longest_hold) {
        emit(ports, input, std::exchange(finished, {.first = row + 1}));
      }
      if (has_failed) return false;
    }
    return true;
  }

  Pending start(const std::vector<Column>& columns, size_t row, const RowErrors& unreadable) {
    if (const auto error = std::ranges::find(unreadable.all(), row, &RowError::row); error != unreadable.all().end()) {
      return std::async(std::launch::deferred, [error]() -> std::vector<Column> {
        throw invalid("field \"{}\": {}", error->field, error->message);
      });
    }
    RowCalls::Texts texts(columns.size());
    for (size_t i = 0; i < columns.size(); ++i) {
      if (!columns[i].is_null(row)) texts[i] = columns[i].view<Text>()[row].view();
    }
    // The rows under way are consecutive, so no two have the same caller.
    while (callers_.size() <= row % calls_.at_once) callers_.push_back(calls_.make_caller());
    return std::async(calls_.at_once == 1 ? std::launch::deferred : std::launch::async,
                      std::cref(callers_[row % calls_.at_once]), std::move(texts));
  }

  static void emit(Ports& ports, const Batch& input, Finished finished) {
    const Batch subject = input.slice(finished.first, finished.rows);
    ports.emit_later([subject, finished = std::move(finished)](Output& output) {
      output.subject = subject;
      output.errors = finished.errors;
      if (finished.results.empty()) return;
      Batch& batch = output.ports[0] = subject.select(finished.errors.survivors(subject.rows));
      for (const Column& column : concatenate(finished.results).columns) batch.columns.push_back(column);
    });
  }

  RowCalls calls_;
  std::deque<RowCalls::Caller> callers_;
};

}  // namespace

Stream call_per_row(Builder& builder, const Stream& input, RowCalls calls) {
  Schema schema = input.schema;
  for (const Field& field : calls.results) schema.append(field);
  return builder.add(std::make_unique<CallPerRow>(std::move(calls)), {input}, std::move(schema));
}

}  // namespace samovar
