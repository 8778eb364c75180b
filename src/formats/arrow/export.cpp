#include "formats/arrow/export.hpp"

#include <arrow/c/abi.h>

#include <cfloat>

#include "base/error.hpp"
#include "data/column_builder.hpp"
#include "data/digits.hpp"
#include "data/small_decimal.hpp"
#include "data/time/calendar.hpp"
#include "data/value_text.hpp"
#include "formats/arrow/released.hpp"

namespace samovar {
namespace {

using Kind = ArrowField::Kind;

constexpr auto wide_powers = make_powers_of_ten<Int128, most_arrow_digits + 1>();

// What an exported schema or array points to. A consumer may move a child out, so each node has its own.
template <class Node>
struct Holder {
  Holder() = default;
  Holder(const Holder&) = delete;
  Holder& operator=(const Holder&) = delete;
  ~Holder() {
    for (Node& child : children) {
      if (child.release != nullptr) child.release(&child);
    }
  }

  static Node seal(std::unique_ptr<Holder> holder, Node node) {
    for (Node& child : holder->children) holder->pointers.push_back(&child);
    node.n_children = std::ssize(holder->pointers);
    node.children = holder->pointers.data();
    node.private_data = holder.release();
    node.release = [](Node* released) {
      delete static_cast<Holder*>(released->private_data);
      released->release = nullptr;
    };
    return node;
  }

  std::vector<Node> children;
  std::vector<Node*> pointers;
  std::string name, format, metadata;
  Column column;
  std::array<Buffer, 3> owned;
  std::array<const void*, 3> buffers{};
};

ArrowSchema export_field(const ArrowField& field) {
  auto holder = std::make_unique<Holder<ArrowSchema>>();
  ArrowSchema schema{.format = (holder->format = field.format).c_str(),
                     .name = (holder->name = field.name).c_str(),
                     .flags = field.is_nullable ? ARROW_FLAG_NULLABLE : 0};
  if (field.original) {
    const auto bytes_of = [](int32_t number) { return std::string(reinterpret_cast<char*>(&number), sizeof number); };
    const std::string key(arrow_metadata_key), value = field.original_as_json();
    holder->metadata = bytes_of(1) + bytes_of(std::ssize(key)) + key + bytes_of(std::ssize(value)) + value;
    schema.metadata = holder->metadata.data();
  }
  return Holder<ArrowSchema>::seal(std::move(holder), schema);
}

class ColumnExport {
 public:
  ColumnExport(const Column& column, size_t rows, const ArrowField& field, const TimeZone& zone, RowErrors& errors)
      : column_(column), rows_(rows), field_(field), zone_(field.zone ? *field.zone : zone), errors_(errors) {}

  ArrowArray finish() && {
    ArrowArray array{.length = static_cast<int64_t>(rows_),
                     .null_count = set_validity(),
                     .n_buffers = field_.storage == ArrowField::Storage::Offsets ? 3 : 2,
                     .buffers = holder_->buffers.data()};
    set_values();
    return Holder<ArrowArray>::seal(std::move(holder_), array);
  }

 private:
  template <class T>
  T* allocate(size_t buffer, size_t count) {
    holder_->owned[buffer] = Buffer(count * sizeof(T));
    holder_->buffers[buffer] = holder_->owned[buffer].data();
    return holder_->owned[buffer].as<T>();
  }

  // Returns how many are set.
  template <class Test>
  size_t set_bits(size_t buffer, const Test& test) {
    auto* bytes = allocate<uint8_t>(buffer, (rows_ + 7) / 8);
    size_t count = 0;
    for (size_t first = 0; first < rows_; first += 8) {
      unsigned byte = 0;
      for (size_t bit = 0; bit < std::min<size_t>(8, rows_ - first); ++bit) byte |= unsigned{test(first + bit)} << bit;
      bytes[first / 8] = byte;
      count += std::popcount(byte);
    }
    return count;
  }

  int64_t set_validity() {
    if (!column_.may_have_nulls()) return 0;
    const size_t nulls = rows_ - set_bits(0, [&](size_t row) { return !column_.is_null(row); });
    for (size_t row = 0; row < rows_ && !field_.is_nullable; ++row) {
      if (column_.is_null(row)) errors_.add(row, "it is null, but its column allows no nulls", field_.name);
    }
    return static_cast<int64_t>(nulls);
  }

  void set_values() {
    switch (field_.kind) {
      case Kind::Boolean:
        set_bits(1, [values = column_.view<bool>()](size_t row) { return values[row]; });
        return;
      case Kind::Signed:
        if (field_.width == 1) return set_integers<int8_t>();
        if (field_.width == 2) return set_integers<int16_t>();
        return field_.width == 4 ? set_integers<int32_t>() : set_as_stored();
      case Kind::Float:
        if (field_.width == 8) return set_as_stored();
        return set_each<float>([values = column_.view<double>()](size_t row) {
          const bool overflows = std::isfinite(values[row]) && std::abs(values[row]) > FLT_MAX;
          return overflows ? std::nullopt : std::optional(static_cast<float>(values[row]));
        });
      case Kind::Decimal:
        return set_each<Int128>([&, values = column_.view<Text>()](size_t row) { return unscaled(values[row]); });
      case Kind::Days:
        return set_each<int32_t>([&](size_t row) { return day(row); });
      case Kind::Instant:
      case Kind::WallTime:
        return set_each<int64_t>([&](size_t row) { return units(row); });
      default:
        return set_texts();
    }
  }

  template <class T, class Convert>
  void set_each(const Convert& convert) {
    T* values = allocate<T>(1, rows_);
    for (size_t row = 0; row < rows_; ++row) {
      const std::optional<T> value = column_.is_null(row) ? T{} : convert(row);
      values[row] = value.value_or(T{});
      if (!value) [[unlikely]] {
        errors_.add(row, fmt::format("{} does not fit {}", shown(plain_text(column_, row)), room()), field_.name);
      }
    }
  }

  std::string room() const {
    if (field_.kind == Kind::Decimal)
      return fmt::format("a decimal of {} digits, {} of them after the point", field_.precision, field_.scale);
    if (field_.kind == Kind::Signed) return fmt::format("an integer of {} bits", field_.width * 8);
    if (field_.kind == Kind::Float) return "a float of 32 bits";
    if (field_.kind == Kind::Days) return "a day of the Gregorian calendar";
    return fmt::format("a Gregorian timestamp of 64 bits in steps of {} ns", field_.nanos_per_unit);
  }

  void set_as_stored() {
    const ColumnView<int64_t> values = column_.view<int64_t>();
    if (column_.is_constant()) {
      std::fill_n(allocate<int64_t>(1, rows_), rows_, values[0]);
    } else {
      holder_->column = column_;
      holder_->buffers[1] = values.values;
    }
  }

  template <class T>
  void set_integers() {
    set_each<T>([values = column_.view<int64_t>()](size_t row) {
      return std::in_range<T>(values[row]) ? std::optional(static_cast<T>(values[row])) : std::nullopt;
    });
  }

  std::optional<Int128> unscaled(const Text& stored) const {
    constexpr int most_added_digits = 19;
    std::optional<Int128> result;
    const std::optional<SmallDecimal> small = SmallDecimal::of(stored);
    if (small && small->scale <= field_.scale && field_.scale - small->scale <= most_added_digits) {
      result = small->unscaled * wide_powers[field_.scale - small->scale];
    } else {
      const Decimal value = Decimal::load(stored.view()), scaled = value.rescale(field_.scale, Rounding::HalfUp);
      if (field_.rounds || scaled == value) result = scaled.unscaled();
    }
    const Int128 limit = wide_powers[field_.precision];
    return result && *result < limit && *result > -limit ? result : std::nullopt;
  }

  // Milliseconds on Arrow's calendar, and the nanoseconds after them.
  std::optional<std::pair<int64_t, int64_t>> arrow_time(size_t row) const {
    Date date{};
    int64_t nanos = 0;
    if (column_.type() == Type::Date) {
      date = column_.view<Date>()[row];
    } else {
      date = to_date(column_.view<Timestamp>()[row]);
      nanos = static_cast<int64_t>(column_.view<Timestamp>()[row].nanos - to_timestamp(date).nanos);
    }
    const int64_t millis = field_.kind == Kind::Instant ? date.millis : zone_.to_wall(date);
    if (millis >= first_gregorian_day * millis_per_day) return std::pair(millis, nanos);
    const int64_t day = floor_div(millis, millis_per_day);
    const std::optional<int64_t> arrow_day = to_arrow_day(day);
    return arrow_day ? std::optional(std::pair(millis + ((*arrow_day - day) * millis_per_day), nanos)) : std::nullopt;
  }

  std::optional<int32_t> day(size_t row) const {
    const auto time = arrow_time(row);
    if (!time || (!field_.rounds && (time->first % millis_per_day != 0 || time->second != 0))) return std::nullopt;
    const int64_t day = floor_div(time->first, millis_per_day);
    return std::in_range<int32_t>(day) ? std::optional<int32_t>(day) : std::nullopt;
  }

  std::optional<int64_t> units(size_t row) const {
    const auto time = arrow_time(row);
    if (!time) return std::nullopt;
    if (field_.nanos_per_unit == nanos_per_milli && time->second == 0) return time->first;
    const Int128 nanos = (Int128{time->first} * nanos_per_milli) + time->second;
    const auto units = floor_div<Int128>(nanos, field_.nanos_per_unit);
    const bool fits = units == static_cast<int64_t>(units) && (field_.rounds || units * field_.nanos_per_unit == nanos);
    return fits ? std::optional<int64_t>(units) : std::nullopt;
  }

  template <class Bytes>
  void set_bytes(const Bytes& bytes_of) {
    auto* offsets = allocate<int32_t>(1, rows_ + 1);
    size_t total = offsets[0] = 0;
    for (size_t row = 0; row < rows_; ++row) offsets[row + 1] = static_cast<int32_t>(total += bytes_of(row).size());
    if (total > INT32_MAX)
      throw invalid("a batch holds over 2 GiB of the field {}; use fewer rows in a batch", shown(field_.name));
    char* data = allocate<char>(2, total);
    for (size_t row = 0; row < rows_; ++row) {
      const std::string_view bytes = bytes_of(row);
      if (!bytes.empty()) copy_padded(data + offsets[row], bytes.data(), bytes.size());
    }
  }

  void set_texts() {
    const Type type = column_.type();
    if (type == Type::Timestamp && field_.original) {
      return set_bytes([values = column_.view<Timestamp>()](size_t row) {
        return std::string_view(reinterpret_cast<const char*>(&values[row]),
                                values.is_null(row) ? 0 : sizeof(Timestamp));
      });
    }
    const Column texts = type == Type::String || field_.kind == Kind::Bytes ? column_ : plain_texts();
    set_bytes([values = texts.view<Text>()](size_t row) { return values[row].view(); });
  }

  Column plain_texts() const {
    TextBuilder texts(rows_);
    for (size_t row = 0; row < rows_; ++row) {
      std::string text;
      if (!column_.is_null(row)) {
        column_.type() >= Type::List ? append_json_value(text, column_, row) : void(text = plain_text(column_, row));
      }
      texts.set(row, std::string_view(text));
    }
    return texts.finish();
  }

  const Column& column_;
  size_t rows_;
  const ArrowField& field_;
  const TimeZone& zone_;
  RowErrors& errors_;
  std::unique_ptr<Holder<ArrowArray>> holder_ = std::make_unique<Holder<ArrowArray>>();
};

}  // namespace

arrow_module::Layout export_fields(const std::vector<ArrowField>& fields) {
  auto holder = std::make_unique<Holder<ArrowSchema>>();
  for (const ArrowField& field : fields) holder->children.push_back(export_field(field));
  return released_at_end(Holder<ArrowSchema>::seal(std::move(holder), {.format = "+s", .name = ""}));
}

Type type_for_export(Type own, const ArrowField& field) {
  const bool has_short_offsets = field.storage == ArrowField::Storage::Offsets && field.width == 4;
  if (field.kind == Kind::Text && has_short_offsets) return own;
  if (field.kind == Kind::Bytes && has_short_offsets) return Type::Binary;
  if (field.kind == Kind::Boolean || field.kind == Kind::Signed || (field.kind == Kind::Float && field.width > 2))
    return field.field().type;
  if (field.kind == Kind::Decimal && field.width == 16 && field.precision > 0 && field.precision <= most_arrow_digits)
    return Type::Decimal;
  if (field.kind == Kind::Days || field.kind == Kind::Instant || field.kind == Kind::WallTime)
    return is_temporal(own) ? own : field.field().type;
  throw unsupported("the field {} cannot be written as the Arrow type {}", shown(field.name), shown(field.format));
}

arrow_module::Array export_batch(const Batch& batch, const std::vector<ArrowField>& fields, const TimeZone& zone,
                                 RowErrors& errors) {
  auto holder = std::make_unique<Holder<ArrowArray>>();
  for (ColumnIndex i = 0; i < fields.size(); ++i)
    holder->children.push_back(ColumnExport(batch.columns[i], batch.rows, fields[i], zone, errors).finish());
  const ArrowArray array{.length = static_cast<int64_t>(batch.rows), .n_buffers = 1, .buffers = holder->buffers.data()};
  return released_at_end(Holder<ArrowArray>::seal(std::move(holder), array));
}

void ArrowFitter::add(const Column& column, size_t rows) {
  for (size_t row = 0; row < rows; ++row) {
    if (column.is_null(row)) continue;
    if (column.type() == Type::Decimal) {
      const Decimal value = column.view<Decimal>()[row];
      scale_ = std::max(scale_, value.scale());
      whole_digits_ = std::max(whole_digits_, value.precision() - value.scale());
    } else {
      const Int128 nanos = column.view<Timestamp>()[row].nanos;
      has_nanos_ = has_nanos_ || nanos % 1000 != 0;
      is_far_ = is_far_ || nanos != static_cast<int64_t>(nanos);
    }
  }
}

ArrowField ArrowFitter::fit(const Field& field, const TimeZone& zone) const {
  if (scale_ + whole_digits_ > most_arrow_digits || (has_nanos_ && is_far_)) return {field.name, "u"};
  if (field.type == Type::Decimal) return {field.name, fmt::format("d:{},{}", most_arrow_digits, scale_)};
  std::string format = ArrowField::natural(field, zone).format;
  if (has_nanos_) format[2] = 'n';
  return {field.name, format};
}

}  // namespace samovar
