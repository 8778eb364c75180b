#include "data/key_table.hpp"

#include <gtest/gtest.h>

#include <random>
#include <unordered_map>

#include "data/column_builder.hpp"
#include "expr/keys.hpp"

namespace samovar {
namespace {

Column keys_of(const std::vector<int64_t>& values) {
  ColumnBuilder<int64_t> column(values.size());
  for (size_t row = 0; row < values.size(); ++row) column.set(row, values[row]);
  return encode_integers(column.finish(), values.size());
}

// Ids that count up, lie close together or are far apart, with strays among them.
int64_t next_id(int kind, int64_t row, std::mt19937_64& random) {
  if (random() % 50 == 0) return static_cast<int64_t>(random()) >> (random() % 64);
  return kind == 0 ? row : static_cast<int64_t>(random() % (uint64_t{1} << (9 * kind)));
}

TEST(KeyTable, NumbersIntegersInOrderHoweverTheyAreKept) {
  for (int kind = 0; kind < 5; ++kind) {
    std::mt19937_64 random(kind);
    KeyTable table;
    std::unordered_map<int64_t, RowIndex> model;
    for (int64_t row = 0; row < 100'000;) {
      std::vector<int64_t> values(1 + (random() % 3000));
      Selection found, numbers;
      for (int64_t& value : values) {
        value = next_id(kind, row++, random);
        found.push_back(model.contains(value) ? model[value] : no_row);
      }
      for (const int64_t value : values) numbers.push_back(model.try_emplace(value, model.size()).first->second);
      ASSERT_EQ(table.find(keys_of(values), values.size()), found);
      ASSERT_EQ(table.insert(keys_of(values), values.size()), numbers);
    }
    EXPECT_EQ(table.size(), model.size());
    EXPECT_LT(table.bytes_with(0), model.size() * 64 + (1 << 20));
  }
}

}  // namespace
}  // namespace samovar
