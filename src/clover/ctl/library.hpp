#pragma once

#include "clover/ctl/environment.hpp"
#include "clover/ctl/java_random.hpp"
#include "expr/expression.hpp"

// The operators and functions of both languages. Each is written once, for one row. The interpreter calls it directly,
// and the vectoriser from a loop over columns.
namespace samovar {
class JavaRegex;
class DateMask;
}  // namespace samovar

namespace samovar::clover::ctl {

// What one call in the source remembers between rows, on one thread.
struct Site {
  std::array<std::string, 3> key;
  std::shared_ptr<const void> compiled;
  std::optional<JavaRandom> random;
  std::optional<int64_t> seed;
  bool is_lenient = false;
};

// What all the calls of one running script share.
struct Shared {
  std::optional<JavaRandom> random;
  std::function<void(int64_t milliseconds)> sleep;
};

struct Call {
  size_t size() const { return arguments.size(); }
  const Value& operator[](size_t index) const { return *arguments[index]; }
  // Whether it is given and not null.
  bool has(size_t index) const { return index < size() && !arguments[index]->is_null(); }
  // "" if it is not.
  std::string_view text(size_t index) const {
    return has(index) ? std::string_view(arguments[index]->text) : std::string_view();
  }
  int64_t whole(size_t index) const { return arguments[index]->whole; }
  double number(size_t index) const { return arguments[index]->number; }
  bool flag(size_t index, bool usual = false) const { return has(index) ? whole(index) != 0 : usual; }
  Date date(size_t index) const { return {whole(index)}; }
  Collection& collection(size_t index) const { return *arguments[index]->collection; }

  // The result is null until one of these is called.
  void give(int64_t value) const { result.set_whole(kind, value); }
  void give_flag(bool value) const { result.set_whole(Kind::Boolean, value ? 1 : 0); }
  void give_number(double value) const { result.set_number(value); }
  void give_decimal(Decimal value) const { result.set_decimal(std::move(value)); }
  void give_date(Date value) const { result.set_whole(Kind::Date, value.millis); }
  void give_text(std::string_view value) const { out() += value; }
  // Text or bytes, to append to.
  std::string& out() const { return result.start_text(kind == Kind::Bytes ? kind : Kind::String); }
  Collection& new_list() const { return result.start_collection(Kind::List); }

  // What `make` gives for these texts, made again only when they change. A site keeps one such thing.
  template <class T, class Make>
  const T& compiled(std::string_view what, std::array<std::string_view, 3> key, const Make& make) const {
    if (!site.compiled || site.key[0] != key[0] || site.key[1] != key[1] || site.key[2] != key[2]) {
      compile(what, key, [&] { return std::make_shared<const T>(make()); });
    }
    return *static_cast<const T*>(site.compiled.get());
  }
  void compile(std::string_view what, std::array<std::string_view, 3> key,
               const std::function<std::shared_ptr<const void>()>& make) const;

  std::span<const Value* const> arguments;
  Value& result;
  Kind kind;  // Of the result.
  Site& site;
  Shared& shared;
  const Environment& environment;
  void* data;  // What the compiler attached, such as a sequence.
};

// The arguments as columns.
struct ColumnCall {
  size_t size() const { return arguments.size(); }
  const Expr& operator[](size_t index) const { return arguments[index]; }

  std::vector<Expr> arguments;
  std::vector<Kind> kinds;
  const Environment& environment;
};

// A signature is the languages (1 for TL, 2 for CTL2), the names between "|", the parameters and the result:
// "2 substring(s!i;i)s". The letters are
//
//   i integer   l long   n number   d decimal   s string   b boolean   t date   y bytes   u symbol
//   L list   M map   R record   o anything   # any number, as it is
//   E an item of the first argument   K a key of it   = its own type
//   and only as results: v nothing   S a list of strings   k, e a list of its keys or items   m a map from it
//   u the type that the second argument names, else integer
//
// A null argument is an error, unless "?" follows, which lets it in, or "!", which makes the result null. Parameters
// after ";" may be left out, and one before "*" may be repeated. After the languages, "~" marks a function that changes
// its argument, and "^" one with any other effect.
struct Builtin {
  std::string_view signature;
  void (*run)(const Call&);
  // A quicker way for whole columns, or null to decline. It may fail rows that `run` would not: a batch with a failed
  // row is done again by the interpreter.
  Expr (*on_columns)(const ColumnCall&) = nullptr;

  bool changes_argument() const { return signature.substr(0, 3).find('~') != std::string_view::npos; }
  bool has_effect() const { return signature.substr(0, 3).find('^') != std::string_view::npos; }
  std::string_view name() const;
};

std::span<const Builtin> operator_functions();
std::span<const Builtin> string_functions();
std::span<const Builtin> pattern_functions();
std::span<const Builtin> number_functions();
std::span<const Builtin> date_functions();
std::span<const Builtin> conversion_functions();
std::span<const Builtin> byte_functions();
std::span<const Builtin> container_functions();
std::span<const Builtin> record_functions();
std::span<const Builtin> random_functions();
std::span<const Builtin> surrounding_functions();
std::span<const Builtin> sound_functions();
std::span<const Builtin> document_functions();

// Checks the arguments for nulls, with a character for each: "?", "!" or another.
void apply(const Builtin& builtin, std::string_view nulls, const Call& call);

// The value of a Symbol is its place here. The units of time are in the order of fn::DateUnit.
constexpr std::array<std::string_view, 25> symbols{
    "millisec", "second",  "minute", "hour",    "day",   "week",      "month",   "year", "trace",
    "debug",    "info",    "warn",   "error",   "fatal", "int",       "integer", "long", "number",
    "double",   "decimal", "string", "boolean", "date",  "bytearray", "byte"};
// The kind that a word such as "int" names.
std::optional<Kind> kind_named(std::string_view word);

const JavaRegex& regex_at(const Call& call, size_t index, bool is_whole = false);
// The mask at `index`, with the locale and the zone after it if they are strings.
const DateMask& date_mask_at(const Call& call, size_t index, bool is_lenient = false);
Date read_date(std::string_view text, const Call& call, size_t mask_index, bool is_lenient = false);

}  // namespace samovar::clover::ctl
