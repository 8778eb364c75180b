#include "formats/yaml/rows.hpp"

#include <algorithm>

#include "formats/yaml/node.hpp"

namespace samovar::yaml {
namespace {

bool has_two_columns(const Rows::Field& field) { return is_numeric(field.type) || is_temporal(field.type); }

class Format final : public DocumentFormat {
 public:
  explicit Format(Rows rows) : rows_(std::move(rows)) {}

  std::vector<Type> column_types() const override {
    std::vector<Type> types;
    for (const Rows::Field& field : rows_.fields) {
      types.push_back(Type::String);
      if (has_two_columns(field)) types.push_back(is_temporal(field.type) ? Type::Integer : Type::String);
    }
    return types;
  }

  void read(const DocumentFile& file) const override {
    RowCollector rows(column_types());
    const auto read = [&](char* out, size_t capacity) {
      file.throw_if_cancelled();
      return file.bytes.read(out, capacity);
    };
    parse(read, rows_.memory_limit, [&](const Node& document) { add_rows(document, rows, &file); });
    file.emit(rows.take(), 0);
  }

  TextReader text_reader() const override {
    return [this](std::string_view text, RowCollector& rows) {
      const auto read = [&](char* out, size_t capacity) {
        const size_t count = text.copy(out, capacity);
        text.remove_prefix(count);
        return count;
      };
      parse(read, rows_.memory_limit, [&](const Node& document) { add_rows(document, rows, nullptr); });
    };
  }

 private:
  // Kettle gives an item to the first field as text, which a later step can read again. It does so even if the fields
  // name the item's keys, unless the list has only that item.
  bool reads_by_key(const Node& item, size_t items) const {
    const auto is_key = [&](const Rows::Field& field) { return item.member(field.key) != nullptr; };
    const bool wants_text = items > 1 && rows_.fields.size() == 1 && rows_.fields.front().type == Type::String;
    return !wants_text && std::ranges::any_of(rows_.fields, is_key);
  }

  void add_rows(const Node& document, RowCollector& rows, const DocumentFile* file) const {
    const auto add_row = [&](const Node& item, bool by_key) {
      rows.add_row(item.line);
      for (size_t column = 0; const Rows::Field& field : rows_.fields) {
        if (by_key && field.key.empty()) {
          rows.set(column, java_text(item));
        } else if (const Node* value = by_key ? item.member(field.key) : column == 0 ? &item : nullptr) {
          set(field, column, *value, rows);
        }
        column += has_two_columns(field) ? 2 : 1;
      }
      if (file != nullptr) file->emit_if_full(rows);
    };
    if (document.kind == Kind::Map) return add_row(document, true);
    if (document.kind != Kind::List && document.kind != Kind::Null) {
      throw BadDocument{document.line, "the document is one value, and must be a map or a list"};
    }
    for (const NodePointer& item : document.children) {
      if (item->kind != Kind::Null) add_row(*item, reads_by_key(*item, document.children.size()));
    }
  }

  void set(const Rows::Field& field, size_t column, const Node& value, RowCollector& rows) const {
    if (value.kind == Kind::Null) return;
    if (value.kind == Kind::Time && is_temporal(field.type)) return rows.set_integer(column + 1, value.millis);
    const bool is_number = value.kind == Kind::Integer || value.kind == Kind::Float;
    if (is_number && is_numeric(field.type)) return rows.set(column + 1, value.text);
    rows.set(column, value.kind == Kind::List ? dump(value) : kettle_text(value));
  }

  // As Java's toString: [1, 2] and {a=1, b=2}.
  std::string java_text(const Node& value) const {
    std::string text;
    if (value.kind == Kind::Time) rows_.time_mask.write(PreciseDate::of(Date{value.millis}), text);
    if (value.kind < Kind::List) return value.kind == Kind::Time ? text : value.text;
    for (size_t i = 0; i < value.children.size(); ++i) {
      text += (i == 0 ? "" : value.kind == Kind::Map && i % 2 == 1 ? "=" : ", ") + java_text(*value.children[i]);
    }
    return value.kind == Kind::Map ? "{" + text + "}" : "[" + text + "]";
  }

  // A map as Kettle spells it, which is mostly YAML again.
  std::string kettle_text(const Node& value) const {
    if (value.kind != Kind::Map) return java_text(value);
    std::string text = "{";
    for (size_t i = 0; i < value.children.size(); i += 2) {
      text += fmt::format("{}{}:  {}", i == 0 ? "" : ",", java_text(*value.children[i]),
                          kettle_text(*value.children[i + 1]));
    }
    return text + "}";
  }

  Rows rows_;
};

}  // namespace

std::shared_ptr<const DocumentFormat> document_format(Rows rows) { return std::make_shared<Format>(std::move(rows)); }

}  // namespace samovar::yaml
