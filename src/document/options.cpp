#include "document/options.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/strings.hpp"
#include "document/variables.hpp"
#include "document/xml.hpp"

namespace samovar {

OptionSpec& OptionSpec::tag(std::string_view path) {
  tags.push_back(path);
  return *this;
}
OptionSpec& OptionSpec::doc(std::string_view text) {
  description = text;
  return *this;
}
OptionSpec& OptionSpec::required() {
  is_required = true;
  return *this;
}
OptionSpec& OptionSpec::variables() {
  takes_variables = true;
  return *this;
}
OptionSpec& OptionSpec::lenient() {
  is_lenient = true;
  return *this;
}

namespace option_types {
namespace {

void read(std::string& member, const OptionSpec& /*spec*/, const std::string& value) { member = value; }
void read(std::optional<std::string>& member, const OptionSpec& /*spec*/, const std::string& value) { member = value; }
void read(bool& member, const OptionSpec& /*spec*/, const std::string& value) { member = is_yes(trimmed(value)); }

template <class Integer>
void read(Integer& member, const OptionSpec& spec, const std::string& value) {
  const std::optional<int64_t> number = parse_integer(trimmed(value));
  if (number && (!std::is_same_v<Integer, int> || std::in_range<int>(*number))) {
    const int64_t whole = *number;
    member = static_cast<Integer>(whole);
  } else if (spec.is_required) {
    require_no_variables(value);
    throw invalid("{} is not a whole number in range", shown(value));
  }
}

std::string show(const std::string& member) { return member; }
std::string show(bool member) { return member ? "Y" : "N"; }
std::string show(std::integral auto member) { return std::to_string(member); }
template <class T>
std::string show(const std::optional<T>& member) {
  return member ? show(*member) : "";
}

template <class T>
constexpr OptionType plain(OptionKind kind) {
  return {kind,
          [](void* member, const OptionSpec& spec, const std::string& value, const Place& /*place*/) {
            read(*static_cast<T*>(member), spec, value);
          },
          [](const void* member, const OptionSpec& /*spec*/) { return show(*static_cast<const T*>(member)); }};
}

template <OptionKind Kind>
constexpr OptionType reference() {
  return {Kind, [](void* member, const OptionSpec& /*spec*/, const std::string& value, const Place& place) {
            *static_cast<Reference<Kind>*>(member) = {value, place};
          }};
}

void assign_choice(void* member, const OptionSpec& spec, const std::string& value, const Place& /*place*/) {
  std::vector<std::string> words;
  for (const auto& [word, number] : spec.choices) {
    if (equals_ignoring_case(word, trimmed(value))) {
      *static_cast<int*>(member) = number;
      return;
    }
    words.emplace_back(word);
  }
  if (!spec.is_lenient) throw unsupported("{} is not one of: {}", shown(value), join(words, ", "));
}

std::string show_choice(const void* member, const OptionSpec& spec) {
  for (const auto& [word, number] : spec.choices) {
    if (number == *static_cast<const int*>(member)) return std::string(word);
  }
  return {};
}

}  // namespace

constinit const OptionType text = plain<std::string>(OptionKind::Text);
constinit const OptionType optional_text = plain<std::optional<std::string>>(OptionKind::Text);
constinit const OptionType flag = plain<bool>(OptionKind::Flag);
constinit const OptionType integer = plain<int>(OptionKind::Integer);
constinit const OptionType long_integer = plain<int64_t>(OptionKind::Integer);
constinit const OptionType optional_integer = plain<std::optional<int64_t>>(OptionKind::Integer);
constinit const OptionType choice = {OptionKind::Choice, assign_choice, show_choice};
constinit const OptionType field = reference<OptionKind::Field>();
constinit const OptionType step = reference<OptionKind::Step>();
constinit const OptionType path = reference<OptionKind::Path>();

OptionSpec& add(std::vector<OptionSpec>& specs, std::string_view name, const OptionType* type, const void* defaults,
                const void* member, std::vector<std::pair<std::string_view, int>> choices) {
  OptionSpec& spec = specs.emplace_back();
  spec.name = name;
  spec.type = type;
  spec.offset = static_cast<const char*>(member) - static_cast<const char*>(defaults);
  spec.choices = std::move(choices);
  spec.takes_variables = type->kind == OptionKind::Path;
  if (type->show != nullptr) spec.default_text = type->show(member, spec);
  return spec;
}

}  // namespace option_types

namespace {

struct Found {
  const std::string* text;
  size_t line;
};

std::optional<Found> find_value(const XmlElement& element, std::string_view tag, const OptionSource& source) {
  if (source.uses_attributes) {
    if (const std::string* value = element.attribute(tag)) return Found{value, element.line};
  }
  for (const XmlElement* child : element.all(source.uses_attributes ? "attr" : tag)) {
    const std::string* name = child->attribute("name");
    const bool matches = !source.uses_attributes || (name != nullptr && *name == tag);
    if (matches && !child->text.empty()) return Found{&child->text, child->line};
  }
  return std::nullopt;
}

// Whether there was a value.
bool load_value(void* member, const OptionType& type, const OptionSpec& spec, Found found, const OptionSource& source) {
  const Place place{.line = found.line, .option = std::string(spec.name)};
  return at_place(place, [&] {
    const bool expands = spec.takes_variables || source.uses_attributes;
    const std::string value = expands ? source.expand(*found.text) : *found.text;
    if (!value.empty()) type.assign(member, spec, value, place);
    return !value.empty();
  });
}

// A tag that ends in # stands for those that end in 0, 1 and so on.
std::vector<const XmlElement*> items_at(const XmlElement& element, std::string_view tag) {
  if (!tag.ends_with('#')) return element.all(tag);
  tag.remove_suffix(1);
  std::vector<const XmlElement*> items;
  while (const XmlElement* item = element.find(fmt::format("{}{}", tag, items.size()))) items.push_back(item);
  return items;
}

bool load_tag(void* member, const OptionSpec& spec, std::string_view tag, const XmlElement& element,
              const OptionSource& source) {
  const OptionType& type = *spec.type;
  if (type.kind == OptionKind::Group) {
    const XmlElement* group = tag == "." ? &element : element.find(tag);
    if (group != nullptr) load_options(member, type.members(), *group, source);
    return group != nullptr;
  }
  if (type.kind != OptionKind::List) {
    const std::optional<Found> found = find_value(element, tag, source);
    return found && load_value(member, type, spec, *found, source);
  }
  const std::vector<const XmlElement*> items = items_at(element, tag);
  for (const XmlElement* item : items) {
    void* added = type.add_item(member);
    if (type.item->kind == OptionKind::Group) {
      load_options(added, type.item->members(), *item, source);
    } else if (type.item->kind == OptionKind::List) {
      throw std::logic_error("a list of lists needs a struct between");
    } else {
      load_value(added, *type.item, spec, {&item->text, item->line}, source);
    }
  }
  return !items.empty();
}

}  // namespace

void load_options(void* options, const std::vector<OptionSpec>& specs, const XmlElement& element,
                  const OptionSource& source) {
  for (const OptionSpec& spec : specs) {
    const auto loads = [&](std::string_view tag) {
      return load_tag(static_cast<char*>(options) + spec.offset, spec, tag, element, source);
    };
    const bool has_value = spec.tags.empty() ? loads(spec.name) : std::ranges::any_of(spec.tags, loads);
    if (!has_value && spec.is_required) {
      throw invalid("it needs a value").at({.line = element.line, .option = std::string(spec.name)});
    }
  }
}

}  // namespace samovar
