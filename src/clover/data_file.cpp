#include "clover/data_file.hpp"

#include <algorithm>
#include <utility>

#include "data/column_builder.hpp"
#include "expr/functions/utf16.hpp"
#include "formats/little_endian.hpp"

namespace samovar::clover {
namespace {

constexpr std::string_view magic = "Samovar records ", version = "1 ";
constexpr uint32_t header_flag = uint32_t{1} << 31, longest_record = uint32_t{256} << 20;

uint64_t big_endian(std::string_view bytes) {
  uint64_t value = 0;
  for (const char byte : bytes) value = (value << 8) | static_cast<uint8_t>(byte);
  return value;
}

void set_size(std::string& record, uint32_t flags) {
  store(record.data(), __builtin_bswap32((record.size() - 4) | flags));
}

void append_count(std::string& out, size_t count) {
  for (; count >= 0x80; count >>= 7) out += static_cast<char>(count | 0x80);
  out += static_cast<char>(count);
}

size_t take_count(Unpacker& bytes) {
  size_t count = 0;
  for (int shift = 0; shift < 35; shift += 7) {
    const uint8_t byte = bytes.u8();
    count |= size_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return count;
  }
  throw damaged_file();
}

void append_field(std::string& out, const Column& column, size_t row) {
  const auto append = [&](std::string_view bytes) {
    append_count(out, bytes.size() + 1);
    out += bytes;
  };
  if (column.is_null(row)) return append_count(out, 0);
  if (column.type() == Type::Decimal) return append(column.view<Decimal>()[row].to_java_string());
  if (is_stored_as_text(column.type())) return append(column.view<Text>()[row].view());
  if (column.type() == Type::Boolean) return append(column.view<bool>()[row] ? "1" : "0");
  append(Packed().u64(column.view<int64_t>()[row]).bytes);
}

// Takes one field from the front of each record.
template <class T, class Take>
Column take_column(std::span<Unpacker> records, Type type, const Take& take) {
  ColumnBuilder<T> out(records.size(), type);
  for (size_t row = 0; row < records.size(); ++row) {
    const auto value = take(records[row]);
    value ? out.set(row, *value) : out.set_null(row);
  }
  return out.finish();
}

template <class T, class Read>
Column own_column(std::span<Unpacker> records, Type type, const Read& read) {
  return take_column<T>(records, type, [&](Unpacker& bytes) {
    const size_t size = take_count(bytes);
    return size == 0 ? std::nullopt : std::optional(read(bytes.raw(size - 1)));
  });
}

Column own_column(std::span<Unpacker> records, Type type) {
  if (type == Type::Decimal) {
    return own_column<Decimal>(records, type, [](std::string_view text) {
      if (const std::optional<Decimal> value = Decimal::parse(text)) return *value;
      throw damaged_file();
    });
  }
  if (is_stored_as_text(type)) return own_column<Text>(records, type, [](std::string_view bytes) { return bytes; });
  if (type == Type::Boolean) return own_column<bool>(records, type, [](std::string_view flag) { return flag == "1"; });
  return own_column<int64_t>(records, type,
                             [](std::string_view bytes) { return static_cast<int64_t>(Unpacker{bytes}.u64()); });
}

std::optional<Decimal> early_decimal(Unpacker& bytes, const FieldMetadata& field) {
  constexpr int most_short_digits = 18;
  if (field.length <= most_short_digits && std::abs(field.scale) <= most_short_digits) {
    const auto unscaled = static_cast<int64_t>(big_endian(bytes.raw(8)));
    return unscaled == INT64_MIN ? std::nullopt : std::optional(Decimal(unscaled, field.scale));
  }
  const std::string_view digits = bytes.raw(bytes.u8());
  if (digits.empty()) return std::nullopt;
  Decimal unscaled(static_cast<int8_t>(digits.front()));
  for (const char byte : digits.substr(1)) unscaled = (unscaled * Decimal(256)) + Decimal(static_cast<uint8_t>(byte));
  return unscaled.shift(-static_cast<int16_t>(big_endian(bytes.raw(4))));
}

std::optional<std::string> early_text(Unpacker& bytes, bool is_binary) {
  const size_t size = take_count(bytes);
  if (size == 0) return std::nullopt;
  if (is_binary) return std::string(bytes.raw(size));
  Unpacker pairs{bytes.raw(2 * size)};
  std::u16string units(size, u'\0');
  for (char16_t& unit : units) unit = big_endian(pairs.raw(2));
  std::string text;
  fn::append_utf16(text, units);
  return text;
}

// The smallest integers and NaN stand for null, and are made so later.
Column early_column(std::span<Unpacker> records, const FieldMetadata& field) {
  const Type type = field.field().type;
  if (type == Type::Boolean) throw damaged_file();
  if (type == Type::Decimal)
    return take_column<Decimal>(records, type, [&](Unpacker& bytes) { return early_decimal(bytes, field); });
  if (is_stored_as_text(type))
    return take_column<Text>(records, type, [&](Unpacker& bytes) { return early_text(bytes, type == Type::Binary); });
  return take_column<int64_t>(records, type, [&](Unpacker& bytes) -> std::optional<int64_t> {
    if (field.type == FieldType::Integer) return static_cast<int32_t>(big_endian(bytes.raw(4)));
    const auto value = static_cast<int64_t>(big_endian(bytes.raw(8)));
    return type == Type::Date && value == 0 ? std::nullopt : std::optional(value);
  });
}

class DataFile {
 public:
  DataFile(const Metadata& metadata, std::string name, ByteSource& source)
      : metadata_(metadata), name_(std::move(name)), source_(source) {}

  void read(RowSink& sink) {
    while (sink.room() > 0 && fill(4)) {
      std::string records;
      std::vector<size_t> sizes;
      while (sizes.size() < sink.room() && records.size() < read_size && fill(4)) {
        const std::optional<std::string_view> record = next();
        if (!record && !sizes.empty()) break;
        if (!record) take_header();
        if (record) sizes.push_back(records.append(*record).size());
      }
      sink.report_progress(source_);
      if (!sizes.empty()) emit(sink, std::move(records), sizes);
    }
  }

 private:
  static constexpr size_t read_size = size_t{256} << 10;

  std::string_view pending() const { return std::string_view(buffer_).substr(begin_); }

  // False at the very end.
  bool fill(size_t size) {
    while (pending().size() < size) {
      buffer_.erase(0, std::exchange(begin_, 0));
      const size_t held = buffer_.size();
      buffer_.resize(held + read_size);
      buffer_.resize(held + source_.read(&buffer_[held], read_size));
      if (buffer_.empty()) return false;
      if (buffer_.size() == held) throw invalid("\"{}\" is cut short, or is no file of CLOVER_WRITER", name_);
    }
    return true;
  }

  std::string_view take(uint32_t size) {
    if (size > longest_record)
      throw unsupported("\"{}\" was written neither by Samovar's CLOVER_WRITER nor by that of Clover 2.3", name_);
    fill(4 + size);
    begin_ += 4 + size;
    return std::string_view(buffer_).substr(begin_ - size, size);
  }

  // Nothing at a header.
  std::optional<std::string_view> next() {
    const uint32_t size = big_endian(pending().substr(0, 4));
    return (size & header_flag) == 0 ? std::optional(take(size)) : std::nullopt;
  }

  void take_header() {
    const std::string_view header = take(big_endian(pending().substr(0, 4)) ^ header_flag);
    if (!header.starts_with(magic) || !header.substr(magic.size()).starts_with(version))
      throw unsupported("\"{}\" has a later format, or is no file of CLOVER_WRITER", name_);
    if (header != data_file_header(metadata_).substr(4)) {
      throw invalid("\"{}\" has fields of the types {}, unlike the record {}", name_,
                    shown(header.substr(magic.size() + version.size())), shown(metadata_.name));
    }
    is_early_ = false;
  }

  void emit(RowSink& sink, std::string bytes, const std::vector<size_t>& ends) const {
    sink.emit_later(ends.size(), [&metadata = metadata_, name = name_, is_early = is_early_, bytes = std::move(bytes),
                                  ends](RowErrors& /*errors*/) {
      std::vector<Unpacker> records;
      records.reserve(ends.size());
      for (size_t begin = 0; const size_t end : ends) {
        records.push_back({std::string_view(bytes).substr(begin, end - begin)});
        begin = end;
      }
      Batch batch{records.size()};
      try {
        for (const FieldMetadata& field : metadata.fields)
          batch.columns.push_back(is_early ? early_column(records, field) : own_column(records, field.field().type));
        if (std::ranges::any_of(records, [](const Unpacker& record) { return !record.rest.empty(); }))
          throw damaged_file();
      } catch (const Error&) {
        throw invalid("\"{}\" is damaged, or does not have the fields of the record {}", name, shown(metadata.name));
      }
      return batch;
    });
  }

  const Metadata& metadata_;
  std::string name_;
  ByteSource& source_;
  std::string buffer_;
  size_t begin_ = 0;
  bool is_early_ = true;
};

}  // namespace

std::string data_file_header(const Metadata& metadata) {
  std::string header = fmt::format("    {}{}", magic, version);
  for (const FieldMetadata& field : metadata.fields) {
    if (field.container != Container::Single)
      throw unsupported("the list or map {} in such a file is not supported", shown(field.name));
    constexpr std::array names = {"string", "integer", "integer", "number", "decimal", "date", "boolean", "byte"};
    header.append(names.at(static_cast<size_t>(field.type))) += ';';
  }
  set_size(header, header_flag);
  return header;
}

Expr data_file_record(const Metadata& metadata) {
  const Schema schema = metadata.schema();
  std::vector<Expr> fields;
  fields.reserve(schema.size());
  for (size_t i = 0; i < schema.size(); ++i) fields.push_back(column_at(schema, i));
  return call("pack", Type::String, Purity::Partial, fields,
              [](std::span<const Column> columns, size_t rows, RowErrors& errors) {
                TextBuilder out(rows);
                std::string record;
                for (size_t row = 0; row < rows; ++row) {
                  record.resize(4);
                  for (const Column& column : columns) append_field(record, column, row);
                  if (record.size() > longest_record) errors.add(row, "the record is longer than the limit of 256 MiB");
                  set_size(record, 0);
                  out.set(row, record);
                }
                return out.finish();
              });
}

ReadFile read_data_file(const Metadata& metadata) {
  data_file_header(metadata);
  return [&metadata](const InputFile& file, RowSink& sink) {
    read_members(sink.ports().run().files, file, [&](const std::string& name, ByteSource& bytes) {
      DataFile(metadata, name, bytes).read(sink);
      return sink.room() > 0;
    });
  };
}

}  // namespace samovar::clover
