#include "clover/fixed_text.hpp"

#include "base/charset.hpp"
#include "base/strings.hpp"
#include "data/column_builder.hpp"
#include "expr/functions/utf16.hpp"

namespace samovar::clover {
namespace {

constexpr size_t widest = size_t{1} << 20;

// Used by one thread.
class Ruler {
 public:
  explicit Ruler(const std::string& charset) : charset_(charset), is_utf8_(is_utf8(charset)) {}

  // The longest start of whole characters that fits, and the room that it leaves.
  std::pair<std::string_view, size_t> fit(std::string_view text, size_t room) {
    if (fn::is_ascii(text.substr(0, room))) return {text.substr(0, room), room - std::min(room, text.size())};
    size_t taken = 0;
    for (std::string_view rest = text; !rest.empty(); taken = text.size() - rest.size()) {
      take_code_point(rest);
      const size_t size = size_of(text.substr(taken, text.size() - rest.size() - taken));
      if (size > room) break;
      room -= size;
    }
    return {text.substr(0, taken), room};
  }

 private:
  size_t size_of(std::string_view character) {
    if (charset_.empty()) return fn::utf16_length(character);
    if (is_utf8_ || character.size() == 1) return character.size();
    if (!encoder_) encoder_.emplace("UTF-8", charset_);
    bytes_.clear();
    if (encoder_->convert(character, false, bytes_)) return bytes_.size();
    // The writer refuses it.
    encoder_.reset();
    return 1;
  }

  const std::string& charset_;
  bool is_utf8_;
  std::optional<Transcoder> encoder_;
  std::string bytes_;
};

bool loses_magnitude(std::string_view number, size_t kept) {
  return kept < number.size() && (std::min(number.find_last_of(".,"), number.size()) > kept ||
                                  number.find_first_of("E-)", kept) != std::string_view::npos);
}

}  // namespace

Expr fixed_text(const Expr& text, const FieldMetadata& field, size_t width, const Padding& padding) {
  if (width > widest) throw invalid("the field {} is wider than the limit of 1 MiB", shown(field.name));
  if (!padding.charset.empty() && transcode("a", "UTF-8", padding.charset).size() != 1)
    throw unsupported("fixed lengths in the bytes of {} are not supported", padding.charset);
  const auto kernel = [width, padding, is_number = is_numeric(field.field().type)](std::span<const Column> arguments,
                                                                                   size_t rows, RowErrors& errors) {
    const ColumnView<Text> texts = arguments[0].view<Text>();
    Ruler ruler(padding.charset);
    TextBuilder out(rows);
    for (size_t row = 0; row < rows; ++row) {
      const std::string_view whole = texts[row].view();
      const auto [kept, room] = ruler.fit(whole, width);
      if (is_number && loses_magnitude(whole, kept.size()))
        errors.add(row, fmt::format("{} does not fit the field's size, {}", shown(whole), width));
      char* bytes = out.reserve(kept.size() + room);
      kept.copy(bytes + (padding.aligns_right ? room : 0), kept.size());
      std::fill_n(bytes + (padding.aligns_right ? 0 : kept.size()), room, padding.filler);
      out.commit(row, kept.size() + room);
    }
    return out.finish();
  };
  return for_field(field.name, call("pad", Type::String, Purity::Partial, {text}, kernel));
}

std::string fixed_heading(const std::string& text, size_t width, const Padding& padding) {
  const auto [kept, room] = Ruler(padding.charset).fit(text, width);
  return std::string(kept).append(room, ' ');
}

}  // namespace samovar::clover
