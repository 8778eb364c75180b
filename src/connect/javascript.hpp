#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct OpaqueJSContext;
struct OpaqueJSValue;

// JavaScriptCore, which is loaded by the first Context. Each call takes a lock, so pass whole columns.
namespace samovar::js {

// The collector looks for values on the stack only: never keep one in a member or on the heap. A call that throws in
// JavaScript throws Error.
class Value {
 public:
  Value(const OpaqueJSContext* context, const OpaqueJSValue* value) : context_(context), value_(value) {}

  // Also for undefined.
  bool is_null() const;
  bool boolean() const;
  double number() const;
  std::string text() const;
  void with_units(const std::function<void(std::u16string_view)>& use) const;

  Value operator[](std::string_view name) const;
  void set(std::string_view name, Value value) const;
  // Of an array.
  size_t size() const { return static_cast<size_t>((*this)["length"].number()); }
  Value at(size_t index) const;
  void put(size_t index, Value value) const;
  // The memory of a typed array.
  std::span<char> bytes() const;
  template <class T>
  T* elements() const {
    return reinterpret_cast<T*>(bytes().data());
  }

 private:
  friend class Context;

  const OpaqueJSContext* context_;
  const OpaqueJSValue* value_;
};

// An Int8Array.
struct Bytes {
  std::string content;
};

enum class Elements { Int8, Int32, Float64 };

// A JavaScript engine with a heap of its own. One thread at a time may use it, and it runs best on one alone.
class Context {
 public:
  // `is_stopped` is asked now and then while a script runs. If it is true, the call throws Cancelled.
  explicit Context(std::function<bool()> is_stopped);
  ~Context();

  Value evaluate(std::string_view source, std::string_view url);
  Value call(Value function, std::initializer_list<Value> arguments);
  // An object that lives as long as the context, and holds the functions of define(). Its `thrown` is what
  // made the last of the two functions above fail.
  Value host() const;

  // An `invalid` or `environment` Error that the function throws is a JavaScript error, which a script may catch.
  // Anything else ends the script, and is thrown again by the call that started it.
  template <class Function>
  void define(std::string_view name, Function function) {
    define(name, std::move(function), &Function::operator());
  }

  // For a function that waits, as only a script's own work is watched.
  void throw_if_stopped() const;

  Value null() const;
  Value make(Value value) const { return value; }
  Value make(bool value) const;
  Value make(double value) const;
  Value make(std::integral auto value) const { return make(static_cast<double>(value)); }
  Value make(std::string_view text) const;
  Value make(const std::string& text) const { return make(std::string_view(text)); }
  Value make(const char* text) const = delete;
  Value make(const Bytes& bytes) const;
  template <class T>
  Value make(const std::optional<T>& value) const {
    return value ? make(*value) : null();
  }
  template <class T>
  Value make(const std::vector<T>& values) const {
    return array(values, [this](const T& value) { return make(value); });
  }
  Value array() const;
  template <class Range, class Convert>
  Value array(const Range& items, const Convert& convert) const {
    const Value result = array();
    size_t index = 0;
    for (const auto& item : items) result.put(index++, convert(item));
    return result;
  }
  Value object(std::initializer_list<std::pair<std::string_view, Value>> members) const;
  Value typed_array(Elements elements, size_t size) const;

 private:
  struct State;

  struct Arguments {
    template <class T>
    T get(size_t index) const {
      const Value value = index < values.size() ? Value(context.host().context_, values[index]) : context.null();
      if constexpr (std::is_same_v<T, Value>) {
        return value;
      } else if constexpr (std::is_same_v<T, std::string>) {
        return value.text();
      } else if constexpr (std::is_same_v<T, Bytes>) {
        const std::span<char> bytes = value.bytes();
        return {{bytes.begin(), bytes.end()}};
      } else if constexpr (std::is_same_v<T, bool>) {
        return value.boolean();
      } else if constexpr (std::is_same_v<T, double>) {
        return value.number();
      } else {
        return static_cast<T>(whole(value.number()));
      }
    }
    // Throws for what is no number, or too large.
    static int64_t whole(double number);

    const Context& context;
    std::span<const OpaqueJSValue* const> values;
  };
  using Callback = std::function<Value(const Arguments&)>;

  template <class Function, class Result, class... Parameters>
  void define(std::string_view name, Function function, Result (Function::* /*signature*/)(Parameters...) const) {
    add(name, [this, function = std::move(function)](const Arguments& arguments) {
      return [&]<size_t... Index>(std::index_sequence<Index...>) {
        if constexpr (std::is_void_v<Result>) {
          function(arguments.get<std::decay_t<Parameters>>(Index)...);
          return null();
        } else {
          return this->make(function(arguments.get<std::decay_t<Parameters>>(Index)...));
        }
      }(std::index_sequence_for<Parameters...>());
    });
  }
  void add(std::string_view name, Callback callback);

  std::unique_ptr<State> state_;
};

}  // namespace samovar::js
