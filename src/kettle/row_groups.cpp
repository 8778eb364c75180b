#include "kettle/row_groups.hpp"

#include "data/value_text.hpp"

namespace samovar::kettle {

void for_each_group(Ports& ports, const Schema& schema, const GroupRule& rule,
                    const std::function<void(const ResultRows&)>& visit) {
  using Clock = std::chrono::steady_clock;
  auto group = std::make_shared<ResultRows::Part>(schema, ports.run());
  Clock::time_point start = Clock::now();
  const auto end_group = [&] {
    ports.throw_if_cancelled();
    start = Clock::now();
    if (group->rows > 0)
      visit(ResultRows(std::exchange(group, std::make_shared<ResultRows::Part>(schema, ports.run()))));
  };
  std::optional<std::string> last_key;
  while (const auto parcel = ports.read()) {
    if (rule.time.count() > 0 && Clock::now() - start >= rule.time) end_group();
    size_t first = 0;
    const auto take_up_to = [&](size_t end) {
      if (end > first) group->append(parcel->slice(first, end - first));
      first = end;
    };
    for (size_t row = 0; row < parcel->rows; ++row) {
      if (rule.field) {
        const Column& keys = parcel->columns[*rule.field];
        const auto before =
            std::exchange(last_key, keys.is_null(row) ? std::nullopt : std::optional(plain_text(keys, row)));
        if (!before || before == last_key) continue;
        take_up_to(row);
        end_group();
      } else if (group->rows + row + 1 - first == rule.rows) {
        take_up_to(row + 1);
        end_group();
      }
    }
    take_up_to(parcel->rows);
  }
  end_group();
}

}  // namespace samovar::kettle
