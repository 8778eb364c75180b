#include "document/catalogue.hpp"

#include <array>

namespace samovar {
namespace {

std::string cell(std::string_view text) { return replace_all(text, "|", "\\|"); }

std::string takes(const OptionSpec& spec) {
  static constexpr std::array names = {"text", "Y or N", "integer", "", "field", "step", "path", "group", "list"};
  std::vector<std::string> words;
  words.reserve(spec.choices.size());
  for (const auto& [word, value] : spec.choices) words.push_back(fmt::format("`{}`", word));
  std::string text = names.at(static_cast<size_t>(spec.type->kind)) + join(words, " ");
  if (spec.takes_variables) text += ", variables";
  return spec.is_required ? text + ", required" : text;
}

void add_rows(std::string& text, const std::vector<OptionSpec>& specs, const std::string& prefix,
              std::vector<const std::vector<OptionSpec>*> outer) {
  if (std::ranges::count(outer, &specs) > 0) return;
  outer.push_back(&specs);
  for (const OptionSpec& spec : specs) {
    const std::string_view tag = spec.tags.empty() ? spec.name : spec.tags.front();
    const bool is_inline = tag == ".";
    if (!is_inline) {
      const std::string initial = spec.default_text.empty() || spec.is_required ? "" : "`" + spec.default_text + "`";
      text += fmt::format("| `{}{}` | {} | {} | {} |\n", prefix, tag, cell(takes(spec)), cell(initial),
                          cell(spec.description));
    }
    const OptionType& inner = spec.type->item != nullptr ? *spec.type->item : *spec.type;
    if (inner.members != nullptr)
      add_rows(text, inner.members(), is_inline ? prefix : fmt::format("{}{}/", prefix, tag), outer);
  }
}

}  // namespace

std::string reference_section(const TypeDescription& type) {
  std::string text = fmt::format("### {}\n\n{}", type.ids.front(), type.description);
  for (size_t i = 1; i < type.ids.size(); ++i) text += fmt::format(" Also `{}`.", type.ids[i]);
  text += '\n';
  if (type.options().empty()) return text;
  text += "\n| Option | Takes | Default | Meaning |\n| --- | --- | --- | --- |\n";
  add_rows(text, type.options(), "", {});
  return text;
}

}  // namespace samovar
