#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include "base/strings.hpp"
#include "data/column_builder.hpp"
#include "data/digits.hpp"
#include "expr/functions/bulk_text.hpp"
#include "expr/functions/shortcut.hpp"
#include "expr/functions/text.hpp"
#include "expr/functions/utf16.hpp"

namespace samovar::fn {
namespace {

// Eight ASCII characters. A byte that is not ASCII may spoil only those after it.
template <bool Upper>
uint64_t change_word(uint64_t word) {
  constexpr uint8_t first = Upper ? 'a' : 'A';
  const uint64_t letters = (word + in_every_byte(0x80 - first)) & ~(word + in_every_byte(0x80 - first - 26));
  return word ^ (letters & in_every_byte(0x80)) >> 2;
}

template <bool Upper>
void change_case(std::string& out, std::string_view text) {
  if (is_ascii(text)) {
    for (const char c : text) out += static_cast<char>(change_word<Upper>(c));
    return;
  }
  icu::StringByteSink<std::string> sink(&out);
  UErrorCode status = U_ZERO_ERROR;
  const icu::StringPiece source(text.data(), static_cast<int32_t>(text.size()));
  if (Upper) return icu::CaseMap::utf8ToUpper("", 0, source, sink, nullptr, status);
  icu::CaseMap::utf8ToLower("", 0, source, sink, nullptr, status);
}

// Writes whole words. False if the text is not ASCII, and at times if the bytes after it are not.
template <bool Upper>
bool change_words(char* out, const char* text, size_t size) {
  uint64_t seen = 0;
  size_t done = 0;
  do {
    for (const size_t at : {done, done + 8, done + 16}) {
      const uint64_t word = load_word(text + at);
      seen |= word;
      store_word(out + at, change_word<Upper>(word));
    }
  } while ((done += 24) < size);
  return (seen & in_every_byte(0x80)) == 0 || is_ascii({text, size});
}

template <bool Upper>
Column change_column(std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
  const ColumnView<Text> input = arguments[0].view<Text>();
  TextBuilder out(rows);
  std::string scratch;
  for (size_t row = 0; row < rows; ++row) {
    const Text& text = input[row];
    const uint64_t front = text.head() >> 32 | text.tail() << 32, back = text.tail() >> 32;
    if (input.is_null(row)) {
      out.set_null(row);
    } else if (text.is_inline() && ((front | back) & in_every_byte(0x80)) == 0) {
      out.set(row, Text::from_words(change_word<Upper>(front), change_word<Upper>(back), text.size()));
    } else if (change_words<Upper>(out.reserve(text.size()), text.data(), text.size())) {
      out.commit(row, text.size());
    } else {
      scratch.clear();
      change_case<Upper>(scratch, text.view());
      out.set(row, scratch);
    }
  }
  return out.finish();
}

}  // namespace

void upper_case(std::string& out, std::string_view text) { change_case<true>(out, text); }
void lower_case(std::string& out, std::string_view text) { change_case<false>(out, text); }

Expr upper_case(const Expr& text) {
  return with_shortcut(call("upper_case", Type::String, Purity::Total, {text}, change_column<true>),
                       upper_case_in_bulk);
}
Expr lower_case(const Expr& text) {
  return with_shortcut(call("lower_case", Type::String, Purity::Total, {text}, change_column<false>),
                       lower_case_in_bulk);
}

void compose(std::string& out, std::string_view text) {
  icu::StringByteSink<std::string> sink(&out);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normal_form = icu::Normalizer2::getNFCInstance(status);
  normal_form->normalizeUTF8(0, {text.data(), static_cast<int32_t>(text.size())}, sink, nullptr, status);
}

void remove_accents(std::string& out, std::string_view text) {
  std::string parts;
  icu::StringByteSink<std::string> sink(&parts);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normal_form = icu::Normalizer2::getNFDInstance(status);
  normal_form->normalizeUTF8(0, {text.data(), static_cast<int32_t>(text.size())}, sink, nullptr, status);
  for (std::string_view rest = parts; !rest.empty();) {
    if (const char32_t point = take_code_point(rest); point < 0x300 || point > 0x36F) append_utf8(out, point);
  }
}

void capitalise(std::string& out, std::string_view text) {
  for (bool starts_word = true; !text.empty();) {
    if (const char byte = text.front(); static_cast<signed char>(byte) >= 0) {
      const auto upper = static_cast<char>(change_word<true>(byte));
      out += starts_word ? upper : static_cast<char>(change_word<false>(byte));
      starts_word = (upper < 'A' || upper > 'Z') && !is_digit(byte) && byte != '_';
      text.remove_prefix(1);
    } else {
      const auto c = static_cast<UChar32>(take_code_point(text));
      append_utf8(out, starts_word ? u_toupper(c) : u_tolower(c));
      starts_word = c > 0xFFFF || u_isalnum(c) == 0;
    }
  }
}

}  // namespace samovar::fn
