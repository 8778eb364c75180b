#include "formats/xml/escaping.hpp"

#include <unicode/ucnv.h>
#include <unicode/uniset.h>

#include <algorithm>
#include <iterator>

#include "base/charset.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "expr/lift.hpp"

namespace samovar::xml {
namespace {

bool may_need_escape(char byte) {
  return static_cast<signed char>(byte) < ' ' || byte == '<' || byte == '>' || byte == '&' || byte == '"';
}

bool starts_name(char32_t code) {
  const auto is_in = [code](char32_t first, char32_t last) { return code >= first && code <= last; };
  return is_in('a', 'z') || is_in('A', 'Z') || code == '_' || code == ':' ||
         (is_in(0xC0, 0x1FFF) && code != 0xD7 && code != 0xF7) || is_in(0x2070, 0x218F) || is_in(0x2C00, 0x2FEF) ||
         is_in(0x3001, 0xD7FF) || is_in(0xF900, 0xFFFD) || is_in(0x10000, 0xEFFFF);
}

}  // namespace

struct Escaper::Repertoire {
  bool lacks(char32_t code) const { return characters.contains(static_cast<UChar32>(code)) == 0; }

  icu::UnicodeSet characters;
};

Escaper::Escaper(Style style, const std::string& charset) : style_(style) {
  if (is_utf8(charset)) return;
  transcode("", "UTF-8", charset);  // Throws for an unknown one.
  auto repertoire = std::make_shared<Repertoire>();
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(charset.c_str(), &status));
  ucnv_getUnicodeSet(converter.getAlias(), repertoire->characters.toUSet(), UCNV_ROUNDTRIP_SET, &status);
  repertoire->characters.freeze();
  repertoire_ = std::move(repertoire);
}

void Escaper::append_attribute(std::string& out, std::string_view name, std::string_view value) const {
  ((out += ' ') += name) += "=\"";
  append(out, value, true);
  out += '"';
}

Expr Escaper::escaped(const Expr& text, bool is_attribute) const {
  const auto escape = [*this, is_attribute](std::string& out, std::string_view value) {
    append(out, value, is_attribute);
  };
  return lift("escape_xml", Purity::Partial, escape, text);
}

void Escaper::append_markup(std::string& out, std::string_view markup) const {
  while (repertoire_ && !markup.empty()) {
    const char32_t code = take_code_point(markup);
    if (repertoire_->lacks(code)) {
      fmt::format_to(std::back_inserter(out), "&#{};", static_cast<uint32_t>(code));
    } else {
      append_utf8(out, code);
    }
  }
  out += markup;
}

void Escaper::append(std::string& out, std::string_view text, bool is_attribute) const {
  const std::string_view whole = text;
  while (true) {
    const size_t plain = std::ranges::find_if(text, may_need_escape) - text.begin();
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return;
    const bool may_end_section = !is_attribute && (text.size() == whole.size() || out.back() == ']');
    const char32_t code = take_code_point(text);
    const bool is_space = code == '\t' || code == '\n' || code == '\r';
    if ((code < ' ' && !is_space) || code == 0xFFFE || code == 0xFFFF) {
      throw invalid("{} has the character U+{:04X}, which XML cannot hold", shown(whole), static_cast<uint32_t>(code));
    }
    if (code == '<' || code == '&') {
      out += code == '<' ? "&lt;" : "&amp;";
    } else if (code == '>' && (style_ != Style::Stream || may_end_section)) {
      out += "&gt;";
    } else if (code == '"' && is_attribute) {
      out += "&quot;";
    } else if ((style_ != Style::Plain && (code == '\r' || (is_space && is_attribute))) ||
               (repertoire_ && repertoire_->lacks(code))) {
      fmt::format_to(std::back_inserter(out), fmt::runtime(style_ == Style::Tree ? "&#{};" : "&#x{:x};"),
                     static_cast<uint32_t>(code));
    } else {
      append_utf8(out, code);
    }
  }
}

std::string declaration(std::string_view charset) {
  return fmt::format(R"(<?xml version="1.0" encoding="{}"?>)", charset);
}

bool fits_name(char32_t code, bool is_first) {
  return starts_name(code) ||
         (!is_first && ((code >= '0' && code <= '9') || code == '-' || code == '.' || code == 0xB7));
}

void require_name(std::string_view name) {
  bool is_valid = !name.empty();
  for (std::string_view rest = name; is_valid && !rest.empty();) {
    const bool is_first = rest.size() == name.size();
    is_valid = fits_name(take_code_point(rest), is_first);
  }
  if (!is_valid)
    throw invalid("{} cannot be the name of an XML element or attribute. Give it a name without blanks and signs",
                  shown(name));
}

}  // namespace samovar::xml
