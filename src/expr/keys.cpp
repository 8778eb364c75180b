#include "expr/keys.hpp"

#include <algorithm>
#include <bit>

#include "base/strings.hpp"
#include "data/collation.hpp"
#include "expr/lift.hpp"

namespace samovar {
namespace {

// Every value is first made one of three kinds, whose bytes start with 0 only for a null.
struct Piece {
  enum class Kind { Integer, String, Encoded };
  Kind kind;
  uint8_t flip;  // All ones when descending.
};

struct Word {
  UInt128 bytes;
  size_t size;
};

// A byte that tells the sign and the length, then only the bytes that matter: most keys fit inside a Text.
Word integer_word(const ColumnView<int64_t>& values, size_t row, uint8_t flip) {
  const int64_t value = values[row];
  const auto sign = static_cast<uint64_t>(value >> 63);
  const size_t size = (std::bit_width(value ^ sign) + 7) / 8;
  const uint8_t tag = values.is_null(row) ? 0 : (0x80 + size) ^ sign;
  const uint64_t digits = size == 0 ? 0 : __builtin_bswap64((value ^ -uint64_t{flip & 1U}) << (64 - (8 * size)));
  return {UInt128{digits} << 8 | static_cast<uint8_t>(tag ^ flip), size + 1};
}

using Bytes = uint8_t __attribute__((vector_size(16)));

// Adding 2 frees 0 for null and 1 for the end. The first bytes of U+E000 to U+FFFF move above those of the
// supplementary characters, where UTF-16 has them.
char* put_string(char* out, const Text& text, uint8_t flip) {
  const char* bytes = text.data();
  for (size_t done = 0; done < text.size(); done += sizeof(Bytes)) {
    const auto block = load<Bytes>(bytes + done);
    store<Bytes>(out + done, (block + 2 + (std::bit_cast<Bytes>((block & 0xFE) == 0xEE) & 7)) ^ flip);
  }
  out[text.size()] = static_cast<char>(1 ^ flip);
  return out + text.size() + 1;
}

char* put_encoded(char* out, const Text& encoded, uint8_t flip) {
  *out++ = static_cast<char>(1 ^ flip);
  for (const char byte : encoded.view()) *out++ = static_cast<char>(byte ^ flip);
  return out;
}

Column encode(std::span<const Piece> pieces, std::span<const Column> columns, size_t rows, bool empty_is_null) {
  size_t room = rows * pieces.size() * 9;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].kind == Piece::Kind::Integer) continue;
    const ColumnView<Text> values = columns[i].view<Text>();
    for (size_t row = 0; row < rows; ++row) room += values[row].size();
  }
  const auto bytes = std::make_shared<Buffer>(room);
  std::vector<char*> ends(rows + 1, bytes->data());
  char* end = bytes->data();
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = 0; i < pieces.size(); ++i) {
      const auto [kind, flip] = pieces[i];
      if (kind == Piece::Kind::Integer) {
        const Word word = integer_word(columns[i].view<int64_t>(), row, flip);
        store(end, word.bytes);
        end += word.size;
      } else if (const Text& text = columns[i].view<Text>()[row];
                 text.empty() && (empty_is_null || columns[i].is_null(row))) {
        *end++ = static_cast<char>(flip);
      } else {
        end = kind == Piece::Kind::String ? put_string(end, text, flip) : put_encoded(end, text, flip);
      }
    }
    ends[row + 1] = end;
  }
  // A second pass, because loading bytes that were just stored in pieces stalls.
  TextBuilder out(rows, Type::Binary);
  out.keep(bytes);
  for (size_t row = 0; row < rows; ++row) out.set(row, Text(ends[row], ends[row + 1] - ends[row]));
  return out.finish();
}

// Lowers ASCII letters, and returns false if another character may have a case. Those of Chinese, Japanese and Korean
// start with 0xE3 to 0xE9 or 0xEB to 0xED, and have none.
bool fold_simply(char* out, const Text& text) {
  constexpr Bytes places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const char* bytes = text.data();
  Bytes others{};
  for (size_t done = 0; done < text.size(); done += sizeof(Bytes)) {
    const auto block = load<Bytes>(bytes + done);
    store<Bytes>(out + done, block | (std::bit_cast<Bytes>(block - 'A' < 26) & 32));
    const auto left = static_cast<uint8_t>(std::min(text.size() - done, sizeof(Bytes)));
    others |= std::bit_cast<Bytes>((places < left) & (block >= 0xC0) & ((block - 0xE3 > 10) | (block == 0xEA)));
  }
  return std::bit_cast<UInt128>(others) == 0;
}

Column fold_column(std::span<const Column> columns, size_t rows, RowErrors& /*errors*/) {
  const ColumnView<Text> values = columns[0].view<Text>();
  size_t room = 0;
  for (size_t row = 0; row < rows; ++row) room += values[row].size();
  const auto bytes = std::make_shared<Buffer>(room);
  Selection hard_rows;
  char* end = bytes->data();
  for (RowIndex row = 0; row < rows; end += values[row++].size()) {
    if (!fold_simply(end, values[row])) hard_rows.push_back(row);
  }
  TextBuilder out(rows);
  out.keep(bytes);
  end = bytes->data();
  for (RowIndex row = 0; row < rows; end += values[row++].size()) {
    values.is_null(row) ? out.set_null(row) : out.set(row, Text(end, values[row].size()));
  }
  for (const RowIndex row : hard_rows) out.set(row, fold_case(values[row].view()));
  return out.finish();
}

Expr folded(const Expr& text) { return call("fold_case", Type::String, Purity::Total, {text}, fold_column); }

Expr collated(const Expr& text, const Ordering& ordering, const ValueSettings& settings) {
  const Collation collation(ordering.collation_locale.empty() ? settings.locale : ordering.collation_locale,
                            *ordering.collation_strength);
  const auto collate = [collation, keeps_empty = !settings.empty_is_null](std::string& out, std::string_view value) {
    if (keeps_empty || !value.empty()) collation.append_key(value, out);
  };
  return lift("collate", Purity::Total, collate, text);
}

void append_binary_key(std::string& out, std::string_view value) {
  for (int shift = 24; shift >= 0; shift -= 8) out += static_cast<char>(value.size() >> shift);
  for (const char byte : value) out += static_cast<char>(byte ^ 0x80);  // Java's bytes are signed.
}

void append_timestamp_key(std::string& out, Timestamp time) {
  constexpr Int128 bias = Int128{1} << 87;
  for (int shift = 80; shift >= 0; shift -= 8) out += static_cast<char>((time.nanos + bias) >> shift);
}

std::pair<Piece::Kind, Expr> reduced(const KeyPart& part, const ValueSettings& settings) {
  using enum Piece::Kind;
  const Expr& value = part.value;
  const auto by = [&](auto function) { return lift("order", Purity::Total, function, value); };
  switch (value->type) {
    case Type::Integer:
    case Type::Date:
      return {Integer, value};
    case Type::Boolean:
      return {Integer, by([](bool flag) { return static_cast<int64_t>(flag); })};
    case Type::Number:
      return {Integer, by([](double number) { return ordered_bits(number); })};
    case Type::String:
      if (part.ordering.collation_strength) return {Encoded, collated(value, part.ordering, settings)};
      return {String, part.ordering.ignore_case ? folded(value) : value};
    case Type::Decimal:
      return {Encoded, by([](std::string& out, const Decimal& number) { number.append_sort_key(out); })};
    case Type::Timestamp:
      return {Encoded, by([](std::string& out, Timestamp time) { append_timestamp_key(out, time); })};
    default:
      return {Encoded, by([](std::string& out, std::string_view bytes) { append_binary_key(out, bytes); })};
  }
}

}  // namespace

Column encode_integers(const Column& column, size_t rows, bool descending) {
  const uint8_t flip = descending ? 0xFF : 0;
  const ColumnView<int64_t> values = column.view<int64_t>();
  TextBuilder out(rows, Type::Binary);
  for (size_t row = 0; row < rows; ++row) {
    const Word word = integer_word(values, row, flip);
    out.set(row, Text::from_words(word.bytes, word.bytes >> 64, word.size));
  }
  return out.finish();
}

Key key_of(const Fields& fields, const std::vector<ColumnIndex>& columns) {
  Key key;
  for (const ColumnIndex column : columns) key.push_back({fields[column].value, fields.schema()[column].ordering});
  return key;
}

Expr encode_key(const Key& key, const ValueSettings& settings) {
  if (key.empty()) return constant(constant_text("\1", Type::Binary));
  std::vector<Piece> pieces;
  std::vector<Expr> arguments;
  for (const KeyPart& part : key) {
    auto [kind, value] = reduced(part, settings);
    pieces.push_back({kind, static_cast<uint8_t>(part.ordering.descending ? 0xFF : 0)});
    arguments.push_back(std::move(value));
  }
  return call(
      "key", Type::Binary, Purity::Total, std::move(arguments),
      [pieces, empty_is_null = settings.empty_is_null](std::span<const Column> columns, size_t rows, RowErrors&) {
        const bool is_one_integer = pieces.size() == 1 && pieces[0].kind == Piece::Kind::Integer;
        return is_one_integer ? encode_integers(columns[0], rows, pieces[0].flip != 0)
                              : encode(pieces, columns, rows, empty_is_null);
      });
}

std::string describe(const Key& key) {
  std::vector<std::string> parts;
  for (const auto& [value, ordering] : key) {
    const char* manner = ordering.collation_strength ? " collated" : ordering.ignore_case ? " ignoring case" : "";
    parts.push_back(describe(value) + (ordering.descending ? " descending" : "") +
                    (value->type == Type::String ? manner : ""));
  }
  return parts.empty() ? "nothing" : join(parts, ", ");
}

}  // namespace samovar
