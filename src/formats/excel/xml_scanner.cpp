#include "formats/excel/xml_scanner.hpp"

#include <array>
#include <charconv>
#include <utility>

#include "base/strings.hpp"
#include "formats/little_endian.hpp"

namespace samovar::excel {
namespace {

constexpr size_t piece_size = 128 << 10;
constexpr std::array<std::pair<std::string_view, char>, 5> entities = {
    {{"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}}};

Error too_long() { return invalid("it has a text or tag that is longer than the limit of {} MiB", longest_text >> 20); }

void append_reference(std::string& out, std::string_view name) {
  for (const auto& [known, character] : entities) {
    if (name == known) return out.push_back(character);
  }
  const bool is_hex = name.starts_with("#x");
  uint32_t code = 0;
  if (name.starts_with('#')) std::from_chars(name.data() + (is_hex ? 2 : 1), name.end(), code, is_hex ? 16 : 10);
  if (code == 0 || code > 0x10FFFF) throw damaged_file();
  append_utf8(out, code);
}

void append_unescaped(std::string& out, std::string_view text) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '&' && text[at] != '\r') continue;
    out += text.substr(0, at);
    const size_t end = text[at] == '&' ? text.find(';', at) : at;
    if (end == std::string_view::npos) throw damaged_file();
    if (end > at) append_reference(out, text.substr(at + 1, end - at - 1));
    if (end == at && !text.substr(at).starts_with("\r\n")) out += '\n';
    text.remove_prefix(end + 1);
    at = SIZE_MAX;
  }
  out += text;
}

}  // namespace

bool XmlScanner::refill(const char* keep_from) {
  if (source_ == nullptr) return false;
  const size_t kept = end_ - keep_from;
  if (kept > longest_text) throw too_long();
  if (kept > 0) std::memmove(buffer_.data(), keep_from, kept);
  if (buffer_.size() < (2 * kept) + piece_size) buffer_.resize((2 * kept) + (2 * piece_size));
  const size_t count = source_->read(&buffer_[kept], buffer_.size() - kept);
  at_ = start_ = buffer_.data();
  end_ = at_ + kept + count;
  return count > 0;
}

// A comment, a CDATA section or an instruction. False if its end is not at hand.
bool XmlScanner::pass_markup(std::string* text) {
  const std::string_view rest(at_, end_);
  if (rest.starts_with("<!DOCTYPE")) throw invalid("it has a DOCTYPE, which a workbook must not have");
  const std::string_view close = rest.starts_with("<![CDATA[") ? "]]>" : rest.starts_with("<!") ? "-->" : "?>";
  const size_t end = rest.find(close, 2);
  if (end == std::string_view::npos) return false;
  if (close == "]]>" && text != nullptr) *text += rest.substr(9, end - 9);
  at_ += end + close.size();
  return true;
}

bool XmlScanner::next(std::string* text) {
  if (owes_closing_) {
    owes_closing_ = false;
    return is_closing_ = true;
  }
  while (true) {
    const char* const end = end_;
    const char* open = at_;
    while (open < end && *open != '<') ++open;
    if (end - open > 1) {
      if (text != nullptr && open > at_) {
        append_unescaped(*text, {at_, open});
        if (text->size() > longest_text) throw too_long();
      }
      at_ = open;
      if (open[1] == '!' || open[1] == '?') {
        if (pass_markup(text)) continue;
      } else {
        is_closing_ = open[1] == '/';
        const char *name = open + (is_closing_ ? 2 : 1), *at = name;
        for (; at < end && static_cast<uint8_t>(*at) > ' ' && *at != '>' && *at != '/'; ++at) {
          if (*at == ':') name = at + 1;
        }
        name_ = {name, at};
        for (; at < end && *at != '>'; ++at) {
          if (*at != '"' && *at != '\'') continue;
          for (const char quote = *at++; at < end - 1 && *at != quote;) ++at;
        }
        if (at < end) {
          at_ = at + 1;
          tag_ = {open, at_};
          owes_closing_ = at[-1] == '/';
          return true;
        }
      }
    }
    if (!refill(at_)) return false;
  }
}

bool XmlScanner::next_within(std::string_view element, std::string* text) {
  if (!next(text)) throw damaged_file();
  return !closes(element);
}

void XmlScanner::skip_element(std::string* text) {
  for (size_t depth = 1; depth > 0; depth += is_closing_ ? -1 : 1) {
    if (!next(text)) throw damaged_file();
  }
}

std::string XmlScanner::attribute(std::string_view name) const {
  std::string found;
  attributes([&](std::string_view other, std::string_view value) {
    if (other == name && found.empty()) append_unescaped(found, value);
  });
  return found;
}

void append_escaped(std::string& out, std::string_view text) {
  size_t from = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<uint8_t>(text[at]);
    // Office spells what XML cannot hold as _xHHHH_, and so must spell the start of a text that looks like that.
    const bool is_lookalike = byte == '_' && at + 6 < text.size() && text[at + 1] == 'x' && text[at + 6] == '_';
    const bool is_no_character = byte == 0xEF && (text.substr(at, 3) == "\uFFFE" || text.substr(at, 3) == "\uFFFF");
    const bool is_markup = byte == '&' || byte == '<' || byte == '>' || byte == '"' || byte == '\r';
    if (!is_markup && !is_lookalike && !is_no_character && (byte >= ' ' || byte == '\n' || byte == '\t')) continue;
    out += text.substr(from, at - from);
    if (is_no_character) at += 2;
    out += is_markup ? fmt::format("&#{};", byte)
                     : fmt::format("_x{:04X}_", is_no_character ? 0xFFC0 | (text[at] & 0x3F) : byte);
    from = at + 1;
  }
  out += text.substr(from);
}

std::string escaped(std::string_view text) {
  std::string out;
  append_escaped(out, text);
  return out;
}

}  // namespace samovar::excel
