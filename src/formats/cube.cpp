#include "formats/cube.hpp"

#include <algorithm>

#include "data/column_builder.hpp"
#include "formats/little_endian.hpp"
#include "formats/utf8_check.hpp"

namespace samovar::cube {
namespace {

constexpr size_t piece_size = 256 << 10, largest_value = size_t{1} << 30, most_fields = 100'000;
constexpr std::array<std::pair<int32_t, Type>, 8> types = {{{1, Type::Number},
                                                            {2, Type::String},
                                                            {3, Type::Date},
                                                            {4, Type::Boolean},
                                                            {5, Type::Integer},
                                                            {6, Type::Decimal},
                                                            {8, Type::Binary},
                                                            {9, Type::Timestamp}}};
enum Storage { Normal, Lazy };

template <class T>
void put(std::string& out, T value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
  out.append(bytes.rbegin(), bytes.rend());
}

template <class T>
T get(const char* at) {
  std::array<char, sizeof(T)> bytes;
  std::reverse_copy(at, at + sizeof(T), bytes.begin());
  return std::bit_cast<T>(bytes);
}

void put_text(std::string& out, std::string_view text) {
  put(out, static_cast<int32_t>(text.size()));
  out += text;
}

void put_unless_empty(std::string& out, std::string_view text) { text.empty() ? put(out, -1) : put_text(out, text); }

void put_value(std::string& out, const Column& column, size_t row) {
  switch (column.type()) {
    case Type::Boolean:
      return put(out, column.view<bool>()[row]);
    case Type::Decimal:
      return put_text(out, column.view<Decimal>()[row].to_java_string());
    case Type::Timestamp: {
      const Timestamp time = column.view<Timestamp>()[row];
      constexpr Int128 second = 1'000'000'000;
      put(out, to_date(time).millis);
      return put(out, static_cast<int32_t>(time.nanos - (floor_div(time.nanos, second) * second)));
    }
    default:
      return is_stored_as_text(column.type()) ? put_text(out, column.view<Text>()[row].view())
                                              : put(out, column.view<int64_t>()[row]);
  }
}

template <class T>
void set_value(ColumnBuilder<T>& column, size_t row, const char* at, Type type) {
  if constexpr (std::is_same_v<Stored<T>, Text>) {
    const std::string_view text(at + 4, std::max(get<int32_t>(at), 0));
    if constexpr (std::is_same_v<T, Decimal>) {
      const std::optional<Decimal> number = Decimal::parse(text);
      if (!number) throw invalid("{} is not a number", shown(text));
      column.set(row, *number);
    } else {
      if (type == Type::String && valid_utf8_size(text) < text.size()) throw invalid("the text is not UTF-8");
      column.set(row, text);
    }
  } else if constexpr (std::is_same_v<T, Timestamp>) {
    column.set(row,
               Timestamp{(Int128{floor_div<int64_t>(get<int64_t>(at), 1000)} * 1'000'000'000) + get<int32_t>(at + 8)});
  } else if constexpr (std::is_same_v<T, bool>) {
    column.set(row, *at != 0);
  } else {
    column.set(row, get<T>(at));
  }
}

}  // namespace

std::string header_of(const Schema& schema) {
  std::string out;
  put(out, static_cast<int32_t>(schema.size()));
  for (const auto& [name, type, format, ordering, unconverted] : schema) {
    const auto* const known = std::ranges::find(types, type, &std::pair<int32_t, Type>::second);
    if (known == types.end()) throw unsupported("the {} field {} cannot be serialized", type_name(type), shown(name));
    put(out, known->first);
    put<int32_t>(out, Normal);
    put_text(out, name);
    for (const int number : {format.length, format.precision, -1, -1})
      put(out, number);  // It has no origin and no comment.
    for (const std::string& text : {format.mask, format.decimal, format.group, format.currency})
      put_unless_empty(out, text);
    put(out, static_cast<int32_t>(format.trim));
    put(out, ordering.ignore_case);
    std::string language = ordering.collation_locale.empty() ? "und" : ordering.collation_locale;
    std::ranges::replace(language, '_', '-');
    put_text(out, language);
    put(out, !ordering.collation_strength);
    put(out, ordering.collation_strength.value_or(0));
    for (const bool flag : {ordering.descending, false, format.lenient_date}) put(out, flag);
    for (const std::string& text : {format.locale, format.zone}) put_unless_empty(out, text);
    put(out, format.lenient_number);
  }
  return out;
}

std::string bytes_of(const Batch& rows) {
  if (rows.columns.empty()) return std::string(rows.rows, '\1');
  std::string out;
  for (size_t row = 0; row < rows.rows; ++row) {
    for (const Column& column : rows.columns) {
      put(out, column.is_null(row));
      if (!column.is_null(row)) put_value(out, column, row);
    }
  }
  return out;
}

Batch Rows::columns(const Schema& schema, RowErrors& errors) const {
  Batch batch{count};
  for (size_t i = 0; i < schema.size(); ++i) {
    const Type type = schema[i].storage();
    batch.columns.push_back(with_value_type(type, [&]<class T>() {
      ColumnBuilder<T> column(count, type);
      for (size_t row = 0; row < count; ++row) {
        const size_t at = values[(row * schema.size()) + i];
        try {
          at == 0 ? column.set_null(row) : set_value(column, row, &bytes[at], type);
        } catch (const Error& error) {
          errors.add(row, error.message, schema[i].name);
          column.set_null(row);
        }
      }
      return column.finish();
    }));
  }
  return batch;
}

Reader::Reader(ByteSource& source) : source_(source) {
  const size_t count = take_integer();
  if (count > most_fields) throw damaged_file();
  std::vector<Field> fields(count);
  for (Field& field : fields) field = take_field(true);
  schema_ = Schema(std::move(fields));
}

bool Reader::has(size_t size) {
  if (size > largest_value) throw damaged_file();
  while (buffer_.size() - at_ < size) {
    buffer_.erase(0, std::exchange(at_, 0));
    const size_t old = buffer_.size();
    buffer_.resize(old + piece_size);
    buffer_.resize(old + source_.read(&buffer_[old], piece_size));
    if (buffer_.size() == old) return false;
  }
  return true;
}

std::string_view Reader::take(size_t size) {
  if (!has(size)) throw damaged_file();
  return std::string_view(buffer_).substr(std::exchange(at_, at_ + size), size);
}

int32_t Reader::take_integer() { return get<int32_t>(take(4).data()); }
std::string Reader::take_text() { return std::string(take(std::max(take_integer(), 0))); }

Field Reader::take_field(bool may_be_lazy) {
  const auto take_flag = [this] { return take(1)[0] != 0; };
  const int32_t type = take_integer(), storage = take_integer();
  const auto* const known = std::ranges::find(types, type, &std::pair<int32_t, Type>::first);
  if (known == types.end() || storage < Normal || storage > (may_be_lazy ? Lazy : Normal)) {
    throw unsupported("it has a field of type {} and storage {}, or is from a Kettle before version 7", type, storage);
  }
  Field field{.type = known->second};
  if (storage == Lazy) field.unconverted = take_flag() ? take_field(false).format : Format();
  auto& [name, own_type, format, ordering, unconverted] = field;
  name = take_text();
  format.length = take_integer();
  format.precision = take_integer();
  std::string unused;
  for (std::string* text : {&unused, &unused, &format.mask, &format.decimal, &format.group, &format.currency})
    *text = take_text();
  format.trim = static_cast<Trim>(take_integer() & 3);
  ordering.ignore_case = take_flag();
  std::string language = take_text();
  std::ranges::replace(language, '-', '_');
  const bool is_collated = !take_flag();
  if (const int32_t strength = take_integer(); is_collated)
    ordering = {false, ordering.ignore_case, strength & 3, language == "und" ? "" : language};
  ordering.descending = take_flag();
  take_flag();  // Whether it is padded.
  format.lenient_date = take_flag();
  format.locale = take_text();
  format.zone = take_text();
  format.lenient_number = take_flag();
  return field;
}

Rows Reader::next(size_t most_rows) {
  constexpr size_t most_bytes = 16 << 20;
  Rows rows{.bytes = " "};
  for (; rows.count < most_rows && rows.bytes.size() < most_bytes && has(1); ++rows.count) {
    if (schema_.size() == 0) take(1);
    for (const Field& field : schema_) {
      const bool is_null = take(1)[0] != 0;
      rows.values.push_back(is_null ? 0 : rows.bytes.size());
      if (is_null) continue;
      const Type type = field.storage();
      rows.bytes += take(is_stored_as_text(type) ? 4 : type == Type::Boolean ? 1 : type == Type::Timestamp ? 12 : 8);
      if (is_stored_as_text(type)) rows.bytes += take(std::max(get<int32_t>(&rows.bytes[rows.values.back()]), 0));
    }
  }
  return rows;
}

}  // namespace samovar::cube
