#include "expr/fields.hpp"

#include <numeric>
#include <stdexcept>
#include <utility>

#include "expr/convert.hpp"

namespace samovar {

Fields::Fields(Schema input, const ValueSettings& settings)
    : settings_(&settings), schema_(std::move(input)), converted_(schema_.size()) {
  for (ColumnIndex i = 0; i < size(); ++i) stored_.push_back(column_at(schema_, i));
}

Operand Fields::operator[](ColumnIndex index) const {
  Operand operand{schema_[index], stored_[index]};
  const std::optional<Format> format = std::exchange(operand.field.unconverted, std::nullopt);
  if (!format) return operand;
  if (!converted_[index]) {
    const Expr text = trim(operand.value, format->trim);
    converted_[index] = for_field(operand.field.name, convert(text, operand.field.type, *format, *settings_));
  }
  operand.value = converted_[index];
  return operand;
}

Expr Fields::as(Type type, const Operand& operand) const {
  if (type == operand.field.type) return operand.value;
  return for_field(operand.field.name, convert(operand.value, type, operand.field.format, *settings_));
}

ColumnIndex Fields::append(Field field, Expr value) {
  const ColumnIndex index = schema_.append(std::move(field));
  stored_.emplace_back();
  converted_.emplace_back();
  replace(index, schema_[index], std::move(value));
  return index;
}

void Fields::replace(ColumnIndex index, Field field, Expr value) {
  if (value->type != field.storage()) throw std::logic_error("the value of \"" + field.name + "\" has another type");
  stored_[index] = for_field(field.name, std::move(value));
  converted_[index] = nullptr;
  schema_[index] = std::move(field);
  if (stored_[index]->may_fail) checks_.push_back(stored_[index]);
}

void Fields::select(const std::vector<ColumnIndex>& indexes) {
  const auto pick = [&](const auto& all) {
    std::vector<std::remove_cvref_t<decltype(all[0])>> picked;
    picked.reserve(indexes.size());
    for (const ColumnIndex index : indexes) picked.push_back(all[index]);
    return picked;
  };
  schema_ = Schema(pick(schema_));
  stored_ = pick(stored_);
  converted_ = pick(converted_);
}

void Fields::keep_first(size_t count) {
  std::vector<ColumnIndex> first(count);
  std::iota(first.begin(), first.end(), 0);
  select(first);
}

void Fields::remove(ColumnIndex index) {
  std::vector<ColumnIndex> others(size());
  std::iota(others.begin(), others.end(), 0);
  std::erase(others, index);
  select(others);
}

}  // namespace samovar
