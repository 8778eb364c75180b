#include <algorithm>
#include <array>

#include "base/strings.hpp"
#include "data/column_builder.hpp"
#include "expr/functions/utf16.hpp"
#include "kettle/dimension_options.hpp"
#include "kettle/new_field.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

struct Options : DimensionOptions {
  bool replaces = false, uses_hash = false;
  std::string hash_column, time_column;

  static void describe(OptionSet<Options>& set) {
    DimensionOptions::describe(set);
    set.add("replace", &Options::replaces).doc("Removes the natural key's fields.");
    set.add("use_hash", &Options::uses_hash).tag("crc").doc("Stores and searches a hash of the key as well.");
    set.add("hash_column", &Options::hash_column).tag("crcfield").doc("Column of that hash.");
    set.add("time_column", &Options::time_column)
        .tag("last_update_field")
        .doc("Column that gets the time of the insert.");
  }
};

uint32_t folded(uint64_t bits) { return static_cast<uint32_t>(bits ^ (bits >> 32)); }

// As BigDecimal.hashCode.
uint32_t hash_of(const Decimal& number) {
  std::vector<uint32_t> words;  // The lowest first.
  for (const char digit : number.digits()) {
    uint64_t carry = digit - '0';
    for (uint32_t& word : words) {
      carry += uint64_t{word} * 10;
      word = static_cast<uint32_t>(carry);
      carry >>= 32;
    }
    if (carry > 0) words.push_back(carry);
  }
  uint32_t hash = 0;
  for (size_t i = words.size(); i-- > 0;) hash = (31 * hash) + words[i];
  return (31 * hash * number.sign()) + number.scale();
}

// Tables that Kettle filled hold Java's hash codes.
uint32_t hash_of(const Column& column, size_t row, bool empty_is_null) {
  const Type type = column.type();
  if (column.is_null(row) || (type == Type::String && empty_is_null && column.view<Text>()[row].empty())) {
    static constexpr std::array of_null{8, 16, 4, 32, 1, 2, 128, 64};  // In the order of Type.
    return of_null.at(static_cast<size_t>(type));
  }
  if (type == Type::String) return fn::hash_code(column.view<Text>()[row].view());
  if (type == Type::Boolean) return column.view<bool>()[row] ? 1231 : 1237;
  if (type == Type::Decimal) return hash_of(column.view<Decimal>()[row]);
  if (type == Type::Timestamp) return folded(to_date(column.view<Timestamp>()[row]).millis);
  if (type != Type::Binary) return folded(column.view<int64_t>()[row]);
  uint32_t hash = 1;
  for (const char byte : column.view<Text>()[row].view()) hash = (31 * hash) + static_cast<int8_t>(byte);
  return hash;
}

Expr hash_of_key(const std::vector<Expr>& parts, bool empty_is_null) {
  return call("hash", Type::Integer, Purity::Total, parts,
              [empty_is_null](std::span<const Column> columns, size_t rows, RowErrors& /*errors*/) {
                ColumnBuilder<int64_t> hashes(rows);
                for (size_t row = 0; row < rows; ++row) {
                  uint32_t hash = 0;
                  for (const Column& column : columns) hash ^= hash_of(column, row, empty_is_null);
                  hashes.set(row, static_cast<int32_t>(hash));
                }
                return hashes.finish();
              });
}

void bind(const Options& options, StepContext& step) {
  if (options.keys.empty()) throw invalid("it has no key").at({.option = "keys"});
  WritingStep writer = writing_step(step, options, options.table_name(), options.commit);
  Dimension dimension = options.dimension(step.fields(), writer, db::Test::EqualOrBothNull);
  if (options.uses_hash) {
    std::vector<Expr> parts;
    parts.reserve(dimension.keys.size());
    for (const db::Condition& key : dimension.keys) parts.push_back(writer.values.expressions[key.value]);
    const ColumnIndex hash =
        writer.values.add({{"", Type::Integer}, hash_of_key(parts, step.settings().empty_is_null)});
    dimension.keys.insert(dimension.keys.begin(), {options.hash_column, db::Test::Equal, hash});
  }
  if (!options.time_column.empty()) dimension.insert_time_columns = {options.time_column};
  const Stream keyed =
      maintain_dimension(step, writer, std::move(dimension), count_field(options.key_column, step.settings()));
  step.reject_from(keyed);
  Fields fields = step.fields(keyed);
  for (ColumnIndex i = fields.size() - 1; options.replaces && i-- > 0;) {
    if (std::ranges::any_of(options.keys, [&](const Options::Key& key) {
          return equals_ignoring_case(key.field.text, fields.schema()[i].name);
        }))
      fields.remove(i);
  }
  step.emit(project(step, keyed, fields));
}

const Step registration = define_step("CombinationLookup", bind)
                              .stateless()
                              .rejects("CBL001")
                              .doc("Adds the technical key of a combination of values, and stores new combinations.");

}  // namespace
}  // namespace samovar::kettle
