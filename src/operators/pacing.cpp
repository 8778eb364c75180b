#include "operators/pacing.hpp"

#include <future>
#include <thread>

#include "data/spool.hpp"

namespace samovar {
namespace {

class Pacer final : public Stage {
 public:
  Pacer(std::string description, std::function<void(Ports&)> body)
      : description_(std::move(description)), body_(std::move(body)) {}

  std::string describe() const override { return description_; }
  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override { needed[0] = wanted[0]; }
  void run(Ports& ports) override { body_(ports); }

 private:
  std::string description_;
  std::function<void(Ports&)> body_;
};

class HoldToEnd final : public Stage {
 public:
  HoldToEnd(std::vector<Type> types, RunContext& context) : types_(std::move(types)), context_(context) {}

  std::string describe() const override { return "hold all rows until the last"; }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    needed[0] = wanted[0];
    spool_.emplace(RowLayout(types_, wanted[0]), context_.memory, context_.spill_folder);
  }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& /*errors*/) const override {
    parcel.prepared = std::make_shared<size_t>(spool_->append(parcel));
  }

  void run(Ports& ports) override {
    std::vector<size_t> order;
    while (const auto parcel = ports.read()) order.push_back(parcel->prepared_as<size_t>());
    for (const size_t index : order) {
      ports.emit_later([this, index](Output& output) { output.ports[0] = spool_->take(index); });
    }
  }

 private:
  std::vector<Type> types_;
  RunContext& context_;
  mutable std::optional<Spool> spool_;
};

Stream paced(Builder& builder, const Stream& input, std::string description, std::function<void(Ports&)> body) {
  return builder.add_passing(std::make_unique<Pacer>(std::move(description), std::move(body)), input);
}

}  // namespace

Stream hold_to_end(Builder& builder, const Stream& input) {
  return builder.add_passing(std::make_unique<HoldToEnd>(input.schema.storage_types(), builder.run()), input);
}

Stream last_row(Builder& builder, const Stream& input) {
  return paced(builder, input, "keep the last row", [](Ports& ports) {
    Batch last;
    while (const auto parcel = ports.read()) last = parcel->slice(parcel->rows - 1, 1);
    ports.emit(std::move(last));
  });
}

Stream row_if_empty(Builder& builder, const Stream& input) {
  Batch nulls{.rows = 1};
  for (const Type type : input.schema.storage_types()) nulls.columns.emplace_back(type);
  Stream output = paced(builder, input, "make a row if there is none", [nulls](Ports& ports) {
    if (!ports.read()) return ports.emit(nulls);
    // The steps after it start only when the input has ended.
    while (ports.read()) ports.throw_if_cancelled();
  });
  output.has_no_rows = false;
  return output;
}

Stream delay_rows(Builder& builder, const Stream& input, std::chrono::milliseconds pause) {
  if (pause.count() <= 0) return input;
  return paced(builder, input, fmt::format("pause {} ms before each row", pause.count()), [pause](Ports& ports) {
    while (const auto parcel = ports.read()) {
      for (size_t row = 0; row < parcel->rows; ++row) {
        ports.sleep(pause);
        ports.emit(parcel->slice(row, 1));
      }
    }
  });
}

Stream limit_rate(Builder& builder, const Stream& input, size_t rate, std::chrono::milliseconds period) {
  return paced(builder, input, fmt::format("pass {} rows in {} ms", rate, period.count()), [=](Ports& ports) {
    using Clock = std::chrono::steady_clock;
    Clock::time_point next_period = Clock::now();
    for (size_t allowed = 0; const auto parcel = ports.read();) {
      for (size_t first = 0, count = 0; first < parcel->rows; first += count, allowed -= count) {
        if (allowed == 0) {
          ports.sleep(std::chrono::ceil<std::chrono::milliseconds>(next_period - Clock::now()));
          next_period = Clock::now() + period;
          allowed = rate;
        }
        count = std::min(allowed, parcel->rows - first);
        ports.emit(parcel->slice(first, count));
      }
    }
  });
}

Stream hold_until(Builder& builder, const Stream& input, std::string description, std::function<void(Ports&)> wait) {
  return paced(builder, input, std::move(description), [wait = std::move(wait)](Ports& ports) {
    wait(ports);
    while (auto parcel = ports.read()) ports.emit(*std::move(parcel));
  });
}

void run_until_cancelled(Ports& ports, const std::function<void(const std::stop_token&)>& work) {
  std::packaged_task<void(std::stop_token)> task(work);
  std::future<void> done = task.get_future();
  const std::jthread thread(std::move(task));
  while (done.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) ports.throw_if_cancelled();
  done.get();
}

}  // namespace samovar
