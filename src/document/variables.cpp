#include "document/variables.hpp"

#include <charconv>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace samovar {
namespace {

// Appends `text` to `out`, and leaves what is between markers to `replace`, which returns false to keep it.
template <class Replace>
void scan(std::string_view text, std::string_view open, std::string_view close, std::string& out,
          const Replace& replace) {
  while (true) {
    const size_t begin = text.find(open);
    const size_t end = begin == std::string_view::npos ? begin : text.find(close, begin + open.size());
    if (end == std::string_view::npos) break;
    out += text.substr(0, begin);
    if (!replace(text.substr(begin + open.size(), end - begin - open.size()))) {
      out += text.substr(begin, end + close.size() - begin);
    }
    text.remove_prefix(end + close.size());
  }
  out += text;
}

// Java decodes each byte alone, so one that is not ASCII becomes the replacement character.
void append_hex_bytes(std::string_view list, std::string& out) {
  for (const std::string& item : split(list, ",")) {
    unsigned value = 0;
    if (std::from_chars(item.data(), item.data() + item.size(), value, 16).ptr != item.data() + item.size()) value = 0;
    append_utf8(out, (value & 0xFF) < 0x80 ? value & 0xFF : U'\uFFFD');
  }
}

}  // namespace

struct Variables::Substitution {
  static constexpr size_t deepest = 50, longest = size_t{64} << 20, most_names = 1'000'000;

  const Variables& scope;
  std::string_view open, close;
  std::string out;
  size_t names = 0;

  void append(std::string_view text, size_t depth) {
    scan(text, open, close, out, [&](std::string_view name) {
      const std::string* value = scope.find(name);
      // A caller that passes NAME=${NAME} on, and has no such variable, sets nothing.
      if (value == nullptr || *value == fmt::format("{}{}{}", open, name, close)) return false;
      if (depth > deepest) throw invalid("the variable \"{}\" refers to itself, or past {} levels", name, deepest);
      if (out.size() > longest || ++names > most_names) throw invalid("the variable \"{}\" expands to too much", name);
      append(*value, depth + 1);
      return true;
    });
  }
};

const std::string* Variables::find(std::string_view name) const {
  if (const auto found = values_.find(name); found != values_.end()) return &found->second;
  return parent_ == nullptr ? nullptr : parent_->find(name);
}

std::string Variables::get(std::string_view name) const {
  const std::string* value = find(name);
  return value == nullptr ? "" : *value;
}

bool Variables::is_on(std::string_view name) const { return is_yes(get(name)); }

std::string Variables::substitute(std::string_view text, std::string_view open, std::string_view close) const {
  Substitution substitution{*this, open, close};
  substitution.append(text, 0);
  return std::move(substitution.out);
}

std::string Variables::expand(std::string_view text) const {
  std::string out;
  scan(substitute(substitute(text, "%%", "%%"), "${", "}"), "$[", "]", out, [&](std::string_view list) {
    append_hex_bytes(list, out);
    return true;
  });
  return out;
}

std::vector<std::string> variable_names(std::string_view text) {
  std::vector<std::string> names;
  std::string ignored;
  scan(text, "${", "}", ignored, [&](std::string_view name) {
    names.emplace_back(name);
    return true;
  });
  return names;
}

void require_no_variables(std::string_view expanded) {
  const std::vector<std::string> names = variable_names(expanded);
  if (names.empty()) return;
  throw environment("the variable ${{{0}}} is not set\n  Pass -p {0}=VALUE, or set it in kettle.properties.", names[0]);
}

}  // namespace samovar
