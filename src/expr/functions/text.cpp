#include "expr/functions/text.hpp"

#include <unicode/uchar.h>

#include "base/strings.hpp"
#include "data/digits.hpp"
#include "expr/functions/apply.hpp"
#include "expr/functions/bulk_text.hpp"
#include "expr/functions/shortcut.hpp"
#include "expr/functions/utf16.hpp"

namespace samovar::fn {
namespace {

void filter_digits(std::string& out, std::string_view text, bool keeps) {
  while (!text.empty()) {
    if (const char byte = text.front(); static_cast<signed char>(byte) >= 0) {
      if (is_digit(byte) == keeps) out += byte;
      text.remove_prefix(1);
    } else if (const char32_t c = take_code_point(text); (c <= 0xFFFF && u_isdigit(c) != 0) == keeps) {
      append_utf8(out, c);
    }
  }
}

void fill(std::string& out, std::string_view filler, int64_t units) {
  if (units <= 0 || filler.empty()) return;
  const int64_t each = utf16_length(filler);
  repeat(out, filler, units / each);
  out += utf16_slice(filler, 0, units % each);
}

}  // namespace

Expr map_text(std::string name, TextFunction function, const Expr& text) {
  return apply(std::move(name), function, text);
}

std::string_view java_trimmed(std::string_view text) {
  while (!text.empty() && static_cast<uint8_t>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<uint8_t>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

void reverse(std::string& out, std::string_view text) {
  for (size_t end = text.size(), start = end; start-- > 0;) {
    if (start > 0 && (text[start] & 0xC0) == 0x80) continue;
    out += text.substr(start, end - start);
    end = start;
  }
}

void keep_digits(std::string& out, std::string_view text) { filter_digits(out, text, true); }
void remove_digits(std::string& out, std::string_view text) { filter_digits(out, text, false); }

Expr remove_characters(const Expr& text, std::string_view characters) {
  std::array<bool, 256> goes{};
  for (const uint8_t byte : characters) goes[byte] = true;
  const auto remove = [goes](std::string& out, std::string_view value) {
    out = value;
    std::erase_if(out, [&](uint8_t byte) { return goes[byte]; });
  };
  return lift("remove_characters", Purity::Total, remove, text);
}

void require_text_size(size_t bytes) {
  if (bytes > size_t{1} << 30) throw invalid("a value is longer than the limit of 1 GiB");
}

void repeat(std::string& out, std::string_view text, int64_t count) {
  if (count <= 0 || text.empty()) return;
  require_text_size(std::min<int64_t>(count, INT32_MAX) * text.size());
  if (text.size() == 1) {
    out.append(count, text.front());
    return;
  }
  for (; count > 0; --count) out += text;
}

void pad_left(std::string& out, std::string_view text, std::string_view filler, int64_t length) {
  fill(out, filler, std::max<int64_t>(length, 0) - utf16_length(text));
  out += text;
}

void pad_right(std::string& out, std::string_view text, std::string_view filler, int64_t length) {
  out += text;
  fill(out, filler, std::max<int64_t>(length, 0) - utf16_length(text));
}

void replace_text(std::string& out, std::string_view text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    out.append(text.substr(0, at)).append(to);
    require_text_size(out.size());
    text.remove_prefix(at + from.size());
    if (text.empty()) return;
    if (from.empty()) append_utf8(out, take_code_point(text));
  }
  out += text;
}

Expr as_binary(const Expr& text) {
  return call("bytes", Type::Binary, Purity::Total, {text},
              [](std::span<const Column> arguments, size_t /*rows*/, RowErrors& /*errors*/) {
                return arguments[0].as_type(Type::Binary);
              });
}

Expr concatenate(std::vector<Expr> texts) {
  return call("concatenate", Type::String, Purity::Total, std::move(texts),
              [](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
                return concatenate_in_bulk(arguments, rows);
              });
}

Expr length(const Expr& text) { return apply("length", utf16_length, text); }

Expr slice(const Expr& text, const Expr& begin, const Expr& end) {
  const auto cut = [](const Text& value, int64_t from, int64_t to) {
    const std::string_view part = utf16_slice(value.view(), from, to);
    return Text(part.data(), part.size());
  };
  return with_shortcut(lift("slice", Purity::Total, cut, text, begin, end), slice_in_bulk);
}

Expr index_of(const Expr& text, const Expr& part, const Expr& from) {
  return apply(
      "index_of", +[](std::string_view a, std::string_view b, int64_t at) { return index_of(a, b, at); }, text, part,
      from);
}

Expr replace_text(const Expr& text, const Expr& from, const Expr& to) {
  const auto replace = [](std::string& out, std::string_view a, std::string_view b, std::string_view c) {
    replace_text(out, a, b, c);
  };
  return lift("replace", Purity::Partial, replace, text, from, to);
}

Expr repeat(const Expr& text, const Expr& count) {
  return lift(
      "repeat", Purity::Partial, [](std::string& out, std::string_view a, int64_t n) { repeat(out, a, n); }, text,
      count);
}

Expr contains(const Expr& text, const Expr& part) {
  return apply("contains", +[](std::string_view a, std::string_view b) { return a.find(b) != a.npos; }, text, part);
}

Expr starts_with(const Expr& text, const Expr& part) {
  return apply("starts_with", +[](std::string_view a, std::string_view b) { return a.starts_with(b); }, text, part);
}

Expr ends_with(const Expr& text, const Expr& part) {
  return apply("ends_with", +[](std::string_view a, std::string_view b) { return a.ends_with(b); }, text, part);
}

}  // namespace samovar::fn
