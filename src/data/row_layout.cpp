#include "data/row_layout.hpp"

#include <bit>

#include "data/column_builder.hpp"

namespace samovar {
namespace {

// Zigzag coding keeps small negative numbers short.
uint64_t zigzag(int64_t value) { return (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63); }
int64_t unzigzag(uint64_t bits) { return static_cast<int64_t>((bits >> 1) ^ -(bits & 1)); }

size_t payload_size(int64_t value) { return (std::bit_width(zigzag(value) | 1) + 7) / 8; }
size_t payload_size(const Text& value) { return value.size() + (value.size() + 1 >= RowLayout::long_text ? 4 : 0); }
size_t payload_size(bool /*value*/) { return 1; }
size_t payload_size(Timestamp /*value*/) { return sizeof(Timestamp); }

template <class T>
char* put(char* out, const T& value) {
  const size_t size = payload_size(value);
  *out++ = static_cast<char>(size + 1);
  if constexpr (std::is_same_v<T, int64_t>) {
    store(out, zigzag(value));
  } else if constexpr (std::is_same_v<T, Text>) {
    if (size != value.size()) [[unlikely]] {
      out[-1] = static_cast<char>(RowLayout::long_text);
      store<uint32_t>(out, value.size());
      return copy_padded(out + 4, value.data(), value.size());
    }
    copy_padded(out, value.data(), size);
  } else {
    store(out, value);
  }
  return out + size;
}

// `cursor` is past the tag, and moves past the value.
template <class T>
T take(const char*& cursor, uint8_t tag) {
  size_t size = tag - 1;
  if (std::is_same_v<T, Text> && tag == RowLayout::long_text) [[unlikely]] {
    size = load<uint32_t>(cursor);
    cursor += 4;
  }
  const char* bytes = std::exchange(cursor, cursor + size);
  if constexpr (std::is_same_v<T, int64_t>) {
    return unzigzag(load<uint64_t>(bytes) & (~uint64_t{0} >> (64 - (8 * size))));
  } else if constexpr (std::is_same_v<T, Text>) {
    return Text(bytes, size);
  } else {
    return load<T>(bytes);
  }
}

// Fills one column, a few rows at a time.
class Unpacker : public ColumnStorage {
 public:
  Unpacker(Type type, size_t rows, const Owner& owner)
      : ColumnStorage(type, rows, with_storage_type(type, []<class T> { return sizeof(T); })), type_(type) {
    if (is_stored_as_text(type)) keep(owner);
  }

  // Moves the cursors past their values.
  void take_from(std::span<const char*> cursors, size_t first_row) {
    with_storage_type(type_, [&]<class T> {
      T* const out = reinterpret_cast<T*>(values_) + first_row;
      const char** const at = cursors.data();
      for (size_t i = 0, count = cursors.size(); i < count; ++i) {
        const char* cursor = at[i];
        if (const auto tag = static_cast<uint8_t>(*cursor++); tag != 0) [[likely]] {
          out[i] = take<T>(cursor, tag);
        } else {
          if (nulls_ == nullptr) start_nulls();
          nulls_[first_row + i] = 1;
          out[i] = T{};
        }
        at[i] = cursor;
      }
    });
  }

 private:
  Type type_;
};

}  // namespace

RowLayout::RowLayout(std::vector<Type> types, ColumnSet kept) : types_(std::move(types)), kept_(std::move(kept)) {
  kept_.resize(types_.size(), true);
}

std::vector<const Column*> RowLayout::kept_columns(const Batch& batch) const {
  std::vector<const Column*> columns;
  for (ColumnIndex i = 0; i < types_.size(); ++i) {
    if (kept_[i]) columns.push_back(&batch.columns[i]);
  }
  columns.push_back(&batch.origins);
  return columns;
}

size_t RowLayout::packed_size(const Batch& batch) const {
  size_t size = sizeof(uint32_t) * batch.rows;
  for (const Column* column : kept_columns(batch)) {
    size += with_storage_type(column->type(), [&]<class T> {
      const ColumnView<T> values = column->view<T>();
      size_t sum = batch.rows;
      for (size_t row = 0; row < batch.rows; ++row) sum += payload_size(values[row]) & -size_t{!values.is_null(row)};
      return sum;
    });
  }
  return size;
}

void RowLayout::pack(const Batch& batch, char* out) const {
  struct Source {
    Type storage;
    ColumnView<char> bytes;
  };
  std::vector<Source> sources;
  for (const Column* column : kept_columns(batch)) {
    sources.push_back({with_storage_type(column->type(), []<class T> { return type_of<T>; }), column->view<char>()});
  }
  for (size_t row = 0; row < batch.rows; ++row) {
    char* start = out;
    out += sizeof(uint32_t);
    for (const auto& [storage, bytes] : sources) {
      const size_t index = row & bytes.value_mask;
      if (bytes.is_null(row)) {
        *out++ = 0;
      } else if (storage == Type::String) {
        out = put(out, reinterpret_cast<const Text*>(bytes.values)[index]);
      } else if (storage == Type::Integer) {
        out = put(out, reinterpret_cast<const int64_t*>(bytes.values)[index]);
      } else if (storage == Type::Boolean) {
        out = put(out, reinterpret_cast<const bool*>(bytes.values)[index]);
      } else {
        out = put(out, reinterpret_cast<const Timestamp*>(bytes.values)[index]);
      }
    }
    store<uint32_t>(start, out - start);
  }
}

// The rows of a tile stay in the first cache while their columns are taken, and the next tile's are on their way.
Batch RowLayout::unpack(std::vector<const char*> rows, const Owner& owner) const {
  constexpr size_t tile = 64;
  std::vector<Unpacker> columns;
  for (ColumnIndex i = 0; i < types_.size(); ++i) {
    if (kept_[i]) columns.emplace_back(types_[i], rows.size(), owner);
  }
  columns.emplace_back(Type::Integer, rows.size(), owner);
  const std::vector<char> null_row(columns.size());
  const size_t last_line = std::min<size_t>(columns.size() * 12, 192);
  for (size_t first = 0; first < rows.size() + tile; first += tile) {
    for (size_t i = first; i < std::min(first + tile, rows.size()); ++i) {
      const char* row = rows[i] = rows[i] == nullptr ? null_row.data() : rows[i] + sizeof(uint32_t);
      for (size_t offset = 0; offset < last_line; offset += 64) __builtin_prefetch(row + offset);
      __builtin_prefetch(row + last_line);
    }
    if (first == 0) continue;
    const auto cursors = std::span(rows).first(std::min(first, rows.size())).subspan(first - tile);
    for (Unpacker& column : columns) column.take_from(cursors, first - tile);
  }
  Batch batch{.rows = rows.size()};
  auto next = columns.begin();
  for (ColumnIndex i = 0; i < types_.size(); ++i)
    batch.columns.push_back(kept_[i] ? next++->finish() : Column(types_[i]));
  batch.origins = next->finish();
  return batch;
}

void RowLayout::list_rows(std::string_view bytes, std::vector<const char*>& rows) {
  for (const char* row = bytes.begin(); row < bytes.end(); row += size_of(row)) rows.push_back(row);
}

}  // namespace samovar
