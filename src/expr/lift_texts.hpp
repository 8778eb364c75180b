#pragma once

#include "expr/lift.hpp"

namespace samovar {

using TextValues = std::span<const std::optional<std::string_view>>;

// As lift(), for a function of any number of texts, null or not: `void function(std::string& out, TextValues values)`.
template <class Function>
Expr lift_texts(std::string name, Purity purity, Function function, std::vector<Expr> texts) {
  const auto kernel = [function = std::move(function)](std::span<const Column> columns, size_t rows,
                                                       RowErrors& errors) {
    std::vector<lifting::Argument<std::optional<std::string_view>>> arguments(columns.begin(), columns.end());
    std::vector<std::optional<std::string_view>> values(columns.size());
    TextBuilder results(rows);
    std::string out;
    for (size_t row = 0; row < rows; ++row) {
      for (size_t i = 0; i < values.size(); ++i) values[i] = arguments[i].at(row);
      try {
        out.clear();
        function(out, TextValues(values));
        results.set(row, out);
      } catch (Error& error) {
        errors.add(row, std::move(error.message));
        results.set_null(row);
      }
    }
    return results.finish();
  };
  return call(std::move(name), Type::String, purity, std::move(texts), kernel);
}

}  // namespace samovar
