#include "operators/watch.hpp"

#include "engine/rejects.hpp"

namespace samovar {
namespace {

using Next = Watcher::Next;

class Watch final : public Stage {
 public:
  explicit Watch(Watcher watcher) : watcher_(std::move(watcher)) {}

  std::string describe() const override { return watcher_.description; }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    needed[0] = wanted[0];
    mark_columns(watcher_.texts, needed[0]);
  }

  void run(Ports& ports) override {
    Next next = Next::Continue;
    uint64_t passed = 0;
    while (const std::optional<Parcel> parcel = ports.read()) {
      size_t row = std::min<uint64_t>(parcel->rows, watcher_.skipped_rows - std::min(passed, watcher_.skipped_rows));
      if (next == Next::Continue && row < parcel->rows) {
        next = look(*parcel, passed, row, ports);
        if (next == Next::StopSources) ports.stop_sources();
      }
      const bool ends = next == Next::StopSources && !watcher_.drains;
      ports.emit(ends ? parcel->slice(0, row) : static_cast<const Batch&>(*parcel));
      if (ends) return;
      passed += parcel->rows;
    }
  }

 private:
  // Leaves `row` after the last that was looked at. Text that does not convert shows as null.
  Next look(const Batch& batch, uint64_t passed, size_t& row, Ports& ports) const {
    RowErrors ignored;
    const std::vector<Column> columns = Evaluation(batch, ignored)(watcher_.texts);
    std::vector<std::optional<std::string_view>> texts(columns.size());
    Next next = Next::Continue;
    for (; next == Next::Continue && row < batch.rows; ++row) {
      for (size_t i = 0; i < texts.size(); ++i) {
        texts[i] = columns[i].is_null(row) ? std::nullopt : std::optional(columns[i].view<Text>()[row].view());
      }
      try {
        next = watcher_.look(passed + row + 1, texts);
      } catch (const Error& error) {
        ports.emit(batch.slice(0, row + 1));
        RowErrors failed;
        failed.add(row, error.message);
        throw first_row_error(batch, failed, ports.run().origins);
      }
    }
    return next;
  }

  Watcher watcher_;
};

}  // namespace

Stream watch(Builder& builder, const Stream& input, Watcher watcher) {
  return builder.add_passing(std::make_unique<Watch>(std::move(watcher)), input);
}

}  // namespace samovar
