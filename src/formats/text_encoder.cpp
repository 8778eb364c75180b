#include "formats/text_encoder.hpp"

#include <numeric>

#include "base/charset.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "expr/functions/utf16.hpp"

namespace samovar {
namespace {

// The encodings for which ICU would start each piece with a byte order mark, and what Java writes for them.
struct MarkedCharset {
  std::string_view name, without_mark;
  bool writes_mark = true;
};
constexpr std::array<MarkedCharset, 9> marked_charsets = {{{"UTF-16", "UTF-16BE"},
                                                           {"UTF16", "UTF-16BE"},
                                                           {"Unicode", "UTF-16BE"},
                                                           {"UnicodeBig", "UTF-16BE"},
                                                           {"UnicodeLittle", "UTF-16LE"},
                                                           {"x-UTF-16LE-BOM", "UTF-16LE"},
                                                           {"UTF-32", "UTF-32BE", false},
                                                           {"X-UTF-32BE-BOM", "UTF-32BE"},
                                                           {"X-UTF-32LE-BOM", "UTF-32LE"}}};

}  // namespace

TextEncoder::TextEncoder(const std::string& charset) : name_(charset), charset_(charset) {
  if (is_utf8(charset)) return;
  for (const MarkedCharset& marked : marked_charsets) {
    if (!equals_ignoring_case(marked.name, charset)) continue;
    charset_ = marked.without_mark;
    if (marked.writes_mark) mark_ = encode("\uFEFF");
  }
  std::string ascii(0x80, '\0'), encoded;
  std::iota(ascii.begin(), ascii.end(), '\0');
  keeps_ascii_ = Transcoder("UTF-8", charset_).convert(ascii, true, encoded) && encoded == ascii;
}

std::string TextEncoder::encode(std::string_view text) const {
  if (is_utf8(charset_)) return std::string(text);
  std::string out;
  if (!Transcoder("UTF-8", charset_).convert(text, true, out)) throw invalid("{}", *problem_with(text));
  return out;
}

std::optional<size_t> TextEncoder::encode(delimited::WrittenRows& rows) const {
  if (is_utf8(charset_) || (keeps_ascii_ && fn::is_ascii(rows.all()))) return std::nullopt;
  Transcoder transcoder("UTF-8", charset_);
  std::string out;
  out.reserve(rows.all().size() + 1024);
  std::vector<size_t> starts(rows.starts.size());
  for (size_t row = 0; row + 1 < starts.size(); ++row) {
    if (const std::string_view text = rows.rows(row, row + 1); keeps_ascii_ && fn::is_ascii(text)) {
      out += text;
    } else if (!transcoder.convert(text, true, out)) {
      return row;
    }
    starts[row + 1] = out.size();
  }
  rows.starts = std::move(starts);
  rows.bytes.grow(out.size(), 0);
  out.copy(rows.bytes.data(), out.size());
  return std::nullopt;
}

std::optional<std::string> TextEncoder::problem_with(std::string_view text) const {
  std::string out;
  if (Transcoder("UTF-8", charset_).convert(text, true, out)) return std::nullopt;
  return fmt::format("{} has a character that the encoding {} lacks. Choose another encoding, such as UTF-8",
                     shown(text), name_);
}

}  // namespace samovar
