#pragma once

#include <stdexcept>
#include <utility>

#include "base/error.hpp"
#include "data/column_builder.hpp"
#include "expr/expression.hpp"

// A function is written once, for one value, and lift() adds the loop, the nulls and the failures:
//
//   lift("add", Purity::Partial, [](int64_t a, int64_t b) { ... throw invalid("...") ...; return sum; }, left, right)
//
// Parameters are bool, int64_t, double, Date, Timestamp, Decimal, std::string_view or const Text&. A null argument
// gives null without a call, unless its parameter is a std::optional. The result is one of those types, std::string,
// or a std::optional of one. A std::string_view result is copied. To write text without an allocation, take
// `std::string& out` first, which arrives empty, and return nothing, or false for null.
//
// An Error that the function throws fails the row. That costs microseconds, so a function that real data fails often,
// such as a parser, is written as a Kernel.
namespace samovar {
namespace lifting {

template <class T>
struct Plain {
  using Value = std::conditional_t<std::is_convertible_v<T, std::string_view>, Text, T>;
  static constexpr bool nullable = false;
};
template <class T>
struct Plain<std::optional<T>> : Plain<T> {
  static constexpr bool nullable = true;
};

template <class Parameter>
struct Argument {
  ColumnView<typename Plain<Parameter>::Value> view;

  explicit Argument(const Column& column) : view(column.view<typename Plain<Parameter>::Value>()) {}
  bool blocks(size_t row) const { return !Plain<Parameter>::nullable && view.is_null(row); }
  decltype(auto) at(size_t row) const {
    if constexpr (Plain<Parameter>::nullable) {
      return view.is_null(row) ? Parameter() : Parameter(value<typename Parameter::value_type>(row));
    } else {
      return value<Parameter>(row);
    }
  }
  template <class T>
  decltype(auto) value(size_t row) const {
    if constexpr (std::is_same_v<T, std::string_view>) {
      return view[row].view();
    } else {
      return view[row];
    }
  }
};

template <class Value, class Result>
void put(ColumnBuilder<Value>& out, size_t row, const Result& result) {
  if constexpr (!Plain<Result>::nullable) {
    out.set(row, result);
  } else if (result) {
    out.set(row, *result);
  } else {
    out.set_null(row);
  }
}

// `step(out, row, values...)` sets one row.
template <class Value, class... Parameters, class Step>
Expr make(std::string name, Purity purity, std::vector<Expr> arguments, Step step) {
  size_t next = 0;
  [[maybe_unused]] const auto fits = [&]<class T>(T*) {
    const Type type = arguments.at(next++)->type;
    return type == type_of<T> || (std::is_same_v<T, Text> && is_stored_as_text(type));
  };
  if (!(fits(static_cast<typename Plain<Parameters>::Value*>(nullptr)) && ...) || next != arguments.size()) {
    throw std::logic_error("wrong arguments for " + name);
  }
  return call(std::move(name), type_of<Value>, purity, std::move(arguments),
              [step = std::move(step)](std::span<const Column> columns, size_t rows, RowErrors& errors) {
                ColumnBuilder<Value> out(rows);
                [[maybe_unused]] std::string scratch;
                const auto run = [&](const Argument<Parameters>... input) {
                  for (size_t row = 0; row < rows; ++row) {
                    try {
                      if ((input.blocks(row) || ...)) {
                        out.set_null(row);
                      } else {
                        step(out, row, scratch, input.at(row)...);
                      }
                    } catch (Error& error) {
                      errors.add(row, std::move(error.message));
                      out.set_null(row);
                    }
                  }
                };
                [&]<size_t... Index>(std::index_sequence<Index...>) {
                  run(Argument<Parameters>(columns[Index])...);
                }(std::index_sequence_for<Parameters...>());
                if constexpr (std::is_same_v<Value, Text>) {
                  if (Step::borrows) {
                    for (const Column& source : columns) out.keep(source.heap());
                  }
                }
                return out.finish();
              });
}

template <class Function, class Result>
struct Returning {
  static constexpr bool borrows = std::is_same_v<Result, Text> || std::is_same_v<Result, std::optional<Text>>;
  Function function;
  void operator()(auto& out, size_t row, std::string&, const auto&... values) const {
    put(out, row, function(values...));
  }
};

template <class Function, class Result>
struct Writing {
  static constexpr bool borrows = false;
  Function function;
  void operator()(TextBuilder& out, size_t row, std::string& scratch, const auto&... values) const {
    scratch.clear();
    if constexpr (std::is_void_v<Result>) {
      function(scratch, values...);
    } else if (!function(scratch, values...)) {
      return out.set_null(row);
    }
    out.set(row, scratch);
  }
};

template <class Function, class Result, class... Parameters>
Expr deduce(std::string name, Purity purity, Function function, std::vector<Expr> arguments,
            Result (Function::* /*signature*/)(Parameters...) const) {
  return make<typename Plain<Result>::Value, std::remove_cvref_t<Parameters>...>(
      std::move(name), purity, std::move(arguments), Returning<Function, Result>{std::move(function)});
}

template <class Function, class Result, class... Parameters>
Expr deduce(std::string name, Purity purity, Function function, std::vector<Expr> arguments,
            Result (Function::* /*signature*/)(std::string&, Parameters...) const) {
  return make<Text, std::remove_cvref_t<Parameters>...>(std::move(name), purity, std::move(arguments),
                                                        Writing<Function, Result>{std::move(function)});
}

}  // namespace lifting

template <class Function, class... Arguments>
Expr lift(std::string name, Purity purity, Function function, const Arguments&... arguments) {
  return lifting::deduce(std::move(name), purity, std::move(function), {arguments...}, &Function::operator());
}

}  // namespace samovar
