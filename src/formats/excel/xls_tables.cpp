#include "formats/excel/xls_tables.hpp"

#include <algorithm>

#include "data/text.hpp"

namespace samovar::excel {
namespace {

using namespace biff;

constexpr uint16_t default_colours = 0x20C0;
constexpr size_t most_styles = 4000;

std::string font_record(const Look& look) {
  Packed font;
  font.u16(std::clamp(look.points, 1, 409) * 20)
      .u16(look.is_italic ? 2 : 0)
      .u16(look.colour == 0 ? 0x7FFF : look.colour);
  return font.u16(look.is_bold ? 700 : 400).u16(0).u8(look.underline).zeros(3).raw(packed_text(look.font, 1)).bytes;
}

std::string bof(uint16_t type) { return Packed().u16(0x600).u16(type).u16(0x0DBB).u16(0x07CC).u32(0).u32(6).bytes; }

}  // namespace

std::string empty_xls_globals() {
  std::string out;
  append(out, Bof, bof(5));
  append(out, CodePage, Packed().u16(1200).bytes);
  append(out, Window1, Packed().u16(360).u16(270).u16(14940).u16(9150).u16(0x38).zeros(4).u16(1).u16(600).bytes);
  append(out, Date1904, Packed().u16(0).bytes);
  for (int i = 0; i < 4; ++i) append(out, Font, font_record({}));
  // Excel expects fifteen styles, and then the plain cell.
  for (int i = 0; i < 16; ++i) {
    Packed style;
    style.zeros(4).u16(i < 15 ? 0xFFF5 : 1).u8(0x20).zeros(2).u8(i % 15 == 0 ? 0 : 0xF4).zeros(8).u16(default_colours);
    append(out, Xf, style.bytes);
  }
  append(out, Style, Packed().u16(0x8000).u8(0).u8(0xFF).bytes);
  append(out, Eof, {});
  return out;
}

std::string empty_xls_sheet() {
  std::string out;
  append(out, Bof, bof(0x10));
  append(out, DefColWidth, Packed().u16(8).bytes);
  append(out, Dimensions, Packed().zeros(14).bytes);
  append(out, Window2, Packed().u16(0xB6).zeros(4).u32(64).zeros(8).bytes);
  append(out, Eof, {});
  return out;
}

XlsTables::XlsTables(const Records& globals) : old_(globals) {
  for (const Record& record : globals) {
    Reader in({&record, 1});
    if (record.id == Font)
      fonts_.emplace_back(Unpacker{record.data}.skip(12).rest.empty() ? font_record({}) : record.data);
    if (record.id == Font && fonts_.size() == 4) fonts_.emplace_back();  // No font has the number 4.
    if (record.id == Xf) styles_.emplace_back(Unpacker{record.data}.raw(20));
    if (record.id == Sst) {
      string_uses_ = in.bytes().u32();
      string_count_ = in.bytes().u32();
    } else if (record.id == Format) {
      const uint16_t id = in.bytes().u16();
      std::string code;
      in.read_text(in.bytes().u16(), code);
      formats_[code] = id;
      next_format_ = std::max<uint16_t>(next_format_, id + 1);
    }
  }
  if (fonts_.size() < 4 || styles_.size() < 16) throw damaged_file();
}

uint32_t XlsTables::add_string(std::string_view text) {
  ++string_uses_;
  const auto [entry, is_new] = strings_.try_emplace(std::string(text), string_count_);
  if (!is_new) return entry->second;
  const std::string packed = packed_text(text, 2);
  const size_t room = largest_record - 8, width = packed[2] + 1;
  if (string_records_.empty() || string_records_.back().size() + packed.size() > room) string_records_.emplace_back();
  string_records_.back().append(packed, 0, 3);
  for (std::string_view rest = std::string_view(packed).substr(3);; string_records_.emplace_back(1, packed[2])) {
    size_t size = std::min(rest.size(), (room - string_records_.back().size()) / width * width);
    const bool cuts_a_pair = width == 2 && size < rest.size() && (rest[size - 1] & 0xFC) == 0xD8;
    size -= cuts_a_pair ? 2 : 0;
    string_records_.back() += rest.substr(0, size);
    rest.remove_prefix(size);
    if (rest.empty()) return string_count_++;
  }
}

uint16_t XlsTables::format_id(const std::string& code) {
  if (code == "m/d/yy h:mm") return 22;  // Built in, and shown in the reader's locale.
  if (code.size() > 255) throw invalid("the format {} is too long for a workbook", shown(code));
  const auto [entry, is_new] = formats_.try_emplace(code, next_format_);
  if (is_new) append(added_[Format], Format, Packed().u16(next_format_++).raw(packed_text(code, 2)).bytes);
  return entry->second;
}

uint16_t XlsTables::font_id(const std::string& record) {
  const size_t index = std::ranges::find(fonts_, record) - fonts_.begin();
  if (index == fonts_.size()) append(added_[Font], Font, fonts_.emplace_back(record));
  return index;
}

uint32_t XlsTables::add_style(uint32_t base, const StyleChange& change) {
  const auto& [format, look, is_link] = change;
  if (base >= styles_.size()) throw damaged_file();
  std::string style = styles_[base];
  if (!format.empty()) store(&style[2], format_id(format));
  if (look) {
    store(style.data(), font_id(font_record(*look)));
    style[6] = static_cast<char>(0x20 | look->alignment);
    style[7] = static_cast<char>(look->rotation);
    style[17] = look->background == 0 ? 0 : 4;
    store<uint16_t>(&style[18], look->background == 0 ? default_colours : 0x2080 | look->background);
  }
  if (const size_t old = load<uint16_t>(style.data()); is_link && old < fonts_.size() && old != 4) {
    constexpr uint16_t blue = 12;
    std::string font = fonts_[old];
    store(&font[4], blue);
    font[10] = 1;
    store(style.data(), font_id(font));
  }
  style[9] = static_cast<char>(0xFC);  // The cell's own settings count, not its parent's.
  const size_t index = std::ranges::find(styles_, style) - styles_.begin();
  if (index < styles_.size()) return index;
  if (index >= most_styles) throw invalid("an .xls file cannot hold more than {} styles", most_styles);
  append(added_[Xf], Xf, styles_.emplace_back(style));
  return index;
}

std::string XlsTables::globals(std::string_view sheets, size_t& sheets_offset) const {
  const auto last_of = [this](uint16_t id) {
    size_t last = 0;
    for (size_t i = 0; i < old_.size(); ++i)
      last = old_[i].id == id || (last + 1 == i && old_[i].id == Continue && last > 0) ? i : last;
    return last;
  };
  const size_t end = old_.size() - 1, last_string = last_of(Sst), last_sheet = last_of(BoundSheet);
  const std::map<uint16_t, size_t> places = {
      {Font, last_of(Font)}, {Format, std::max(last_of(Font), last_of(Format))}, {Xf, last_of(Xf)}};
  const std::string counts = Packed().u32(string_uses_).u32(string_count_).bytes;
  std::string out;
  const auto append_strings = [&](size_t first) {
    for (size_t i = first; i < string_records_.size(); ++i) append(out, Continue, string_records_[i]);
  };
  for (size_t i = 0; i <= end; ++i) {
    const auto [id, data] = old_[i];
    if (i == (last_sheet > 0 ? last_sheet : end)) {
      sheets_offset = out.size();
      out += sheets;
    }
    if (i == end && last_string == 0) {
      append(out, Sst, counts + (string_records_.empty() ? "" : string_records_.front()));
      append_strings(1);
    }
    // Those left out are indexes and checks that would no longer be true. Without RecalcId, Excel calculates anew.
    const bool is_stale = id == BoundSheet || id == ExtSst || id == RrTabId || id == XfCrc || id == RecalcId;
    if (!is_stale) append(out, id, id == Sst ? counts + std::string(data.substr(8)) : std::string(data));
    if (i == last_string && i > 0) append_strings(0);
    for (const uint16_t kind : {Font, Format, Xf}) {
      if (places.at(kind) == i && added_.contains(kind)) out += added_.at(kind);
    }
  }
  return out;
}

}  // namespace samovar::excel
