#include "formats/dbase.hpp"

#include "base/charset.hpp"
#include "base/strings.hpp"
#include "data/java_double.hpp"
#include "expr/convert.hpp"
#include "expr/lift.hpp"
#include "formats/fixed_records.hpp"

namespace samovar::dbase {
namespace {

constexpr size_t entry_size = 32;

std::string read_exactly(ByteSource& source, size_t size) {
  std::string bytes(size, '\0');
  size_t done = 0;
  for (size_t count = 1; done < size && count > 0; done += count) count = source.read(&bytes[done], size - done);
  bytes.resize(done);
  return bytes;
}

std::string charset_of(uint8_t language_driver) {
  switch (language_driver) {
    case 0x13:
    case 0x7B:
      return "windows-31j";
    case 0x4D:
    case 0x7A:
      return "GBK";
    case 0x4E:
    case 0x79:
      return "windows-949";
    case 0x4F:
    case 0x78:
      return "windows-950";
    default:
      return "ISO-8859-1";
  }
}

std::string_view without_padding(std::string_view text) {
  using namespace std::string_view_literals;
  return text.substr(0, text.find_last_not_of(" \t\r\n\0"sv) + 1);
}

// Stars and question marks stand where a number did not fit or is unknown.
std::optional<double> number_of(std::string_view text) {
  text = trimmed(without_padding(text));
  if (text.find_first_not_of("*?.") == std::string_view::npos) return std::nullopt;
  if (const std::optional<double> number = parse_java_double(text)) return number;
  throw invalid("{} is not a number", shown(text));
}

}  // namespace

Header read_header(ByteSource& source, const std::string& file, const std::string& charset) {
  const auto no_table = [&] { return invalid("\"{}\" is not a dBase III, IV or FoxPro table", file); };
  const std::string start = read_exactly(source, entry_size);
  if (start.size() < entry_size || load<uint16_t>(&start[8]) <= entry_size) throw no_table();
  Header header{{},
                load<uint16_t>(&start[10]),
                load<uint32_t>(&start[4]),
                charset.empty() ? charset_of(start[29]) : charset,
                static_cast<uint8_t>(start[29])};
  const std::string entries = read_exactly(source, load<uint16_t>(&start[8]) - entry_size);
  size_t offset = 1;
  for (std::string_view rest = entries; !rest.starts_with('\r'); rest.remove_prefix(entry_size)) {
    if (rest.size() < entry_size) throw no_table();
    Column column{{}, rest[11], offset, static_cast<uint8_t>(rest[16]), static_cast<uint8_t>(rest[17])};
    // Clipper and FoxPro keep the high byte of a long text's width there.
    if (column.type == 'C') column.width += static_cast<size_t>(std::exchange(column.decimals, 0)) << 8;
    offset += column.width;
    const std::string_view name = rest.substr(0, std::min<size_t>(rest.find('\0'), 11));
    if (offset > header.record_size || !Transcoder(header.charset, "UTF-8").convert(name, true, column.name))
      throw no_table();
    if (column.type != '0') header.columns.push_back(std::move(column));  // FoxPro's own flags.
  }
  if (header.columns.empty()) throw no_table();
  return header;
}

Operand value_of(const Column& column, const Expr& record, const std::string& charset, const ValueSettings& settings) {
  const Format number{.length = static_cast<int>(column.width), .precision = column.decimals};
  if (column.type == 'I' && column.width == sizeof(int32_t)) {
    const auto read = [offset = column.offset](std::string_view bytes) {
      return static_cast<double>(load<int32_t>(&bytes[offset]));
    };
    return {{column.name, Type::Number, number}, lift("integer_at", Purity::Total, read, record)};
  }
  const Expr text = text_at(record, column.offset, column.width, charset);
  switch (column.type) {
    case 'C': {
      const auto unpadded = [](const Text& value) { return Text(value.data(), without_padding(value.view()).size()); };
      return {{column.name, Type::String, {.length = number.length}}, lift("unpad", Purity::Total, unpadded, text)};
    }
    case 'N':
    case 'F':
      return {{column.name, Type::Number, number},
              lift("to_number", Purity::Partial, [](std::string_view digits) { return number_of(digits); }, text)};
    case 'L':
      return {{column.name, Type::Boolean},
              lift(
                  "to_boolean", Purity::Total, [](std::string_view flag) { return flag.find_first_of("YyTt") == 0; },
                  text)};
    case 'D': {
      const auto unless_blank = [](const Text& digits) {
        return without_padding(digits.view()).find_first_not_of("0 ") == std::string_view::npos ? Text() : digits;
      };
      return {{column.name, Type::Date},
              convert(lift("unless_blank", Purity::Total, unless_blank, text), Type::Date,
                      {.mask = "yyyyMMdd", .locale = "en_US", .lenient_date = true}, settings)};
    }
    case 'M':
      return {{column.name, Type::String, {.length = number.length}}, null_of(Type::String)};
    default:
      throw unsupported("the dBase field {} has the type {}, which is not supported", shown(column.name),
                        shown({&column.type, 1}));
  }
}

}  // namespace samovar::dbase
