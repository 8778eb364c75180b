#include "formats/xml/events.hpp"

#include <algorithm>

#include "data/white_space.hpp"
#include "formats/xml/parser.hpp"

namespace samovar::xml {
namespace {

using Part = Events::Column;

// With the codes of Java's StAX.
struct EventType {
  int code;
  std::string_view name;
};
constexpr EventType element_start{1, "START_ELEMENT"}, element_end{2, "END_ELEMENT"}, characters{4, "CHARACTERS"},
    document_start{7, "START_DOCUMENT"}, document_end{8, "END_DOCUMENT"}, attribute{10, "ATTRIBUTE"},
    namespace_declaration{13, "NAMESPACE"};

class Reader final : public Handler {
 public:
  explicit Reader(const Events& events)
      : events_(events), wants_text_(std::ranges::count(events.columns, Part::Value) > 0) {}

  void read(RowCollector& rows, const DocumentFile* file, std::string_view document) {
    rows_ = &rows;
    file_ = file;
    number_ = elements_ = 0;
    open_.assign(1, {});
    path_.clear();
    text_.clear();
    has_text_ = false;
    position_ = {1, 1};
    add(document_start);
    check_limit();
    if (file != nullptr) {
      parser_.parse(file->bytes, file->name, events_.charset, file->throw_if_cancelled);
    } else {
      parser_.parse(document);
    }
    position_ = parser_.position();
    add(document_end);
    check_limit();
  }

 private:
  struct Open {
    int64_t id = 0;
    size_t path_size = 0;
  };

  std::string_view shown_name(std::string_view name) const { return events_.has_namespaces ? name : local_part(name); }
  std::string_view parent_path() const { return std::string_view(path_).substr(0, open_.end()[-2].path_size); }
  std::string_view element_name() const { return std::string_view(path_).substr(parent_path().size() + 1); }

  void start_element(const char* name, const char** attributes) override {
    end_text();
    position_ = parser_.position();
    (path_ += '/') += shown_name(name);
    open_.push_back({++elements_, path_.size()});
    add(element_start, element_name());
    for (const char** pair = attributes; *pair != nullptr && events_.has_namespaces; pair += 2) {
      if (is_namespace_declaration(*pair))
        add(namespace_declaration, prefix_part(*pair).empty() ? "" : local_part(*pair), pair[1]);
    }
    for (const char** pair = attributes; *pair != nullptr; pair += 2) {
      if (!is_namespace_declaration(*pair)) add(attribute, shown_name(*pair), pair[1]);
    }
    check_limit();
  }

  // Kettle does not look at the limit after this row.
  void end_element() override {
    end_text();
    if (!parser_.is_empty_tag()) position_ = parser_.position();
    add(element_end, element_name());
    open_.pop_back();
    path_.resize(open_.back().path_size);
  }

  void text(std::string_view piece) override {
    if (!wants_text_) return;
    if (!std::exchange(has_text_, true)) position_ = parser_.position();
    text_ += piece;
  }
  void cdata(bool /*starts*/) override { text(""); }
  void comment(std::string_view /*text*/) override { end_text(); }
  void instruction(std::string_view /*target*/, std::string_view /*data*/) override { end_text(); }

  void end_text() {
    if (!std::exchange(has_text_, false)) return;
    const std::string_view value = events_.trims ? without_white_space(text_, Trim::Both) : text_;
    if (!value.empty()) {
      add(characters, element_name(), value);
      check_limit();
    }
    text_.clear();
  }

  void check_limit() const {
    if (events_.last > 0 && number_ >= events_.last) throw EnoughRows();
  }

  void add(EventType type, std::optional<std::string_view> name = {}, std::optional<std::string_view> value = {}) {
    if (++number_ <= events_.skipped) return;
    RowCollector& rows = *rows_;
    rows.add_row(position_.line);
    const bool has_parent = open_.size() > 1;
    for (size_t i = 0; i < events_.columns.size(); ++i) {
      switch (events_.columns[i]) {
        case Part::Number:
          rows.set_integer(i, number_);
          break;
        case Part::TypeCode:
          rows.set_integer(i, type.code);
          break;
        case Part::TypeName:
          rows.set(i, type.name);
          break;
        case Part::Line:
          rows.set_integer(i, static_cast<int64_t>(position_.line));
          break;
        case Part::Place:
          rows.set_integer(i, static_cast<int64_t>(position_.column));
          break;
        case Part::Element:
          rows.set_integer(i, open_.back().id);
          break;
        case Part::Parent:
          if (has_parent) rows.set_integer(i, open_.end()[-2].id);
          break;
        case Part::Level:
          rows.set_integer(i, std::ssize(open_) - 1);
          break;
        case Part::Path:
          rows.set(i, path_);
          break;
        case Part::ParentPath:
          if (has_parent) rows.set(i, parent_path());
          break;
        case Part::Name:
          if (name) rows.set(i, *name);
          break;
        case Part::Value:
          if (value) rows.set(i, *value);
          break;
      }
    }
    if (file_ != nullptr) file_->emit_if_full(rows);
  }

  const Events& events_;
  Parser parser_{*this};
  RowCollector* rows_ = nullptr;
  const DocumentFile* file_ = nullptr;
  int64_t number_ = 0, elements_ = 0;
  std::vector<Open> open_;
  std::string path_, text_;
  Parser::Position position_{};
  bool wants_text_, has_text_ = false;
};

class Format final : public DocumentFormat {
 public:
  explicit Format(Events events) : events_(std::move(events)) {}

  std::vector<Type> column_types() const override {
    std::vector<Type> types;
    types.reserve(events_.columns.size());
    for (const Part part : events_.columns)
      types.push_back(part == Part::TypeName || part >= Part::Path ? Type::String : Type::Integer);
    return types;
  }

  void read(const DocumentFile& file) const override {
    RowCollector rows(column_types());
    try {
      Reader(events_).read(rows, &file, {});
    } catch (const EnoughRows&) {
      file.emit(rows.take(), 0);
      throw;
    }
    file.emit(rows.take(), 0);
  }

  TextReader text_reader() const override {
    return [reader = std::make_shared<Reader>(events_)](std::string_view text, RowCollector& rows) {
      reader->read(rows, nullptr, text);
    };
  }

 private:
  Events events_;
};

}  // namespace

std::shared_ptr<const DocumentFormat> document_format(Events events) {
  return std::make_shared<Format>(std::move(events));
}

}  // namespace samovar::xml
