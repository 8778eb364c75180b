#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"

// A step declares its options once, in a struct with a `describe` function. Loading, checking and the reference page
// follow from that. A member's type picks how it is read:
//
//   std::string, std::optional<std::string>, bool, an integer or an optional one, an enum with its words,
//   InputField, StepName, FilePath, another such struct, or a std::vector of strings, fields or such structs.
//
// A tag that is absent or empty leaves the member's initial value, which is thus the default.
namespace samovar {

struct XmlElement;
class OptionSpec;

enum class OptionKind { Text, Flag, Integer, Choice, Field, Step, Path, Group, List };

// A name that is looked up after loading, and remembers where it stands for the error if that fails.
template <OptionKind Kind>
struct Reference {
  std::string text;
  Place place;

  bool empty() const { return text.empty(); }
};
using InputField = Reference<OptionKind::Field>;
using StepName = Reference<OptionKind::Step>;
using FilePath = Reference<OptionKind::Path>;  // Always with variables.

// How a dialect spells options.
struct OptionSource {
  std::function<std::string(std::string_view)> expand;
  // Clover: an option is an attribute or an <attr name="...">, and all take variables. Kettle: a child element.
  bool uses_attributes = false;
};

// What the loader needs to know of a member's type.
struct OptionType {
  OptionKind kind;
  void (*assign)(void* member, const OptionSpec& spec, const std::string& text, const Place& place) = nullptr;
  std::string (*show)(const void* member, const OptionSpec& spec) = nullptr;
  const std::vector<OptionSpec>& (*members)() = nullptr;  // Of a group.
  const OptionType* item = nullptr;                       // Of a list, with a function that adds one.
  void* (*add_item)(void* list) = nullptr;
};

class OptionSpec {
 public:
  // The path of its element, "." for a group without an element of its own. The default is the option's name. With
  // several calls, the first tag that has a value counts.
  OptionSpec& tag(std::string_view path);
  OptionSpec& doc(std::string_view text);
  // It must have a value, and an integer must be one. Otherwise, as in Kettle, bad digits give the default.
  OptionSpec& required();
  OptionSpec& variables();
  // A word that a choice does not list gives the default, not an error.
  OptionSpec& lenient();

  std::string_view name, description;
  std::vector<std::string_view> tags;
  std::vector<std::pair<std::string_view, int>> choices;
  std::string default_text;
  const OptionType* type = nullptr;
  size_t offset = 0;
  bool is_required = false, takes_variables = false, is_lenient = false;
};

template <class T>
const std::vector<OptionSpec>& option_specs();

namespace option_types {

extern const OptionType text, optional_text, flag, integer, long_integer, optional_integer, choice, field, step, path;

template <class T>
const OptionType* of(const T* /*member*/) {
  static constexpr OptionType group{.kind = OptionKind::Group, .members = option_specs<T>};
  return &group;
}
inline const OptionType* of(const std::string* /*member*/) { return &text; }
inline const OptionType* of(const std::optional<std::string>* /*member*/) { return &optional_text; }
inline const OptionType* of(const bool* /*member*/) { return &flag; }
inline const OptionType* of(const int* /*member*/) { return &integer; }
inline const OptionType* of(const int64_t* /*member*/) { return &long_integer; }
inline const OptionType* of(const std::optional<int64_t>* /*member*/) { return &optional_integer; }
inline const OptionType* of(const InputField* /*member*/) { return &field; }
inline const OptionType* of(const StepName* /*member*/) { return &step; }
inline const OptionType* of(const FilePath* /*member*/) { return &path; }
template <class T>
const OptionType* of(const std::vector<T>* /*member*/) {
  static const OptionType list{
      .kind = OptionKind::List, .item = of(static_cast<const T*>(nullptr)), .add_item = [](void* items) -> void* {
        return &static_cast<std::vector<T>*>(items)->emplace_back();
      }};
  return &list;
}

OptionSpec& add(std::vector<OptionSpec>& specs, std::string_view name, const OptionType* type, const void* defaults,
                const void* member, std::vector<std::pair<std::string_view, int>> choices = {});

}  // namespace option_types

// The words of an enum option. They match ignoring case, and several may stand for one value.
template <class Enum>
using Choices = std::vector<std::pair<std::string_view, Enum>>;

// Names, tags and descriptions must be literals.
template <class T>
class OptionSet {
 public:
  template <class Member, class Base>
  OptionSpec& add(std::string_view name, Member Base::* member) {
    return option_types::add(specs_, name, option_types::of(&(defaults_.*member)), &defaults_, &(defaults_.*member));
  }
  template <class Enum, class Base>
  OptionSpec& add(std::string_view name, Enum Base::* member, const Choices<std::type_identity_t<Enum>>& choices) {
    static_assert(sizeof(Enum) == sizeof(int));
    std::vector<std::pair<std::string_view, int>> words;
    words.reserve(choices.size());
    for (const auto& [word, value] : choices) words.emplace_back(word, static_cast<int>(value));
    return option_types::add(specs_, name, &option_types::choice, &defaults_, &(defaults_.*member), std::move(words));
  }

 private:
  friend const std::vector<OptionSpec>& option_specs<T>();

  T defaults_{};
  std::vector<OptionSpec> specs_;
};

template <class T>
const std::vector<OptionSpec>& option_specs() {
  static const std::vector<OptionSpec> specs = [] {
    OptionSet<T> set;
    T::describe(set);
    return std::move(set.specs_);
  }();
  return specs;
}

void load_options(void* options, const std::vector<OptionSpec>& specs, const XmlElement& element,
                  const OptionSource& source);

template <class T>
T load_options(const XmlElement& element, const OptionSource& source) {
  T options{};
  load_options(&options, option_specs<T>(), element, source);
  return options;
}

struct NoOptions {
  static void describe(OptionSet<NoOptions>& /*set*/) {}
};

}  // namespace samovar
