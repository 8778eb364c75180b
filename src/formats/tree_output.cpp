#include "formats/tree_output.hpp"

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/xml/escaping.hpp"

namespace samovar {
namespace {

// Holds back the start of each element until it gets something.
class Deferring : public TreeOutput {
 public:
  explicit Deferring(bool indents) : indents_(indents) {}

  void start(std::string_view name, bool is_array, bool stays) final {
    open_.push_back({std::string(name), is_array, stays || open_.empty()});
  }
  void end() final {
    if (open_.back().stays) write_starts();
    if (written_ == open_.size()) write_end(--written_);
    open_.pop_back();
  }

 protected:
  struct Open {
    std::string name;
    bool is_array, stays;
    bool has_children = false, has_text = false;
  };

  virtual void write_start(size_t depth) = 0;
  virtual void write_end(size_t depth) = 0;

  // Gives the innermost.
  Open& write_starts() {
    for (; written_ < open_.size(); ++written_) {
      write_start(written_);
      if (written_ > 0) open_[written_ - 1].has_children = true;
    }
    return open_.back();
  }
  void new_line(size_t depth) {
    if (indents_) (out += '\n').append(2 * depth, ' ');
  }
  const Open& at(size_t depth) const { return open_[depth]; }
  bool is_empty(size_t depth) const { return !open_[depth].has_children && !open_[depth].has_text; }
  size_t innermost() const { return open_.size() - 1; }

 private:
  std::vector<Open> open_;
  size_t written_ = 0;
  bool indents_;
};

class Xml final : public Deferring {
 public:
  Xml(const std::string& charset, bool indents) : Deferring(indents), escaper_(xml::Escaper::Style::Plain, charset) {
    out = xml::declaration(charset);
  }

  void attribute(std::string_view name, std::string_view value, bool /*is_literal*/) override {
    xml::require_name(name);
    write_starts();
    escaper_.append_attribute(out, name, value);
  }

  void text(std::string_view value, bool /*is_literal*/) override {
    Open& element = write_starts();
    if (is_empty(innermost())) out += '>';
    element.has_text = true;
    escaper_.append_text(out, value);
  }

 private:
  void write_start(size_t depth) override {
    xml::require_name(at(depth).name);
    if (depth > 0 && is_empty(depth - 1)) out += '>';
    new_line(depth);
    (out += '<') += at(depth).name;
  }

  void write_end(size_t depth) override {
    if (at(depth).has_children) new_line(depth);
    is_empty(depth) ? out += "/>" : ((out += "</") += at(depth).name) += '>';
  }

  xml::Escaper escaper_;
};

class Json final : public Deferring {
 public:
  explicit Json(bool indents) : Deferring(indents), colon_(indents ? " : " : ":") {}

  void attribute(std::string_view name, std::string_view value, bool is_literal) override {
    start(name, false, true);
    text(value, is_literal);
    end();
  }

  void text(std::string_view value, bool is_literal) override {
    Open& element = write_starts();
    if (element.is_array) return attribute("", value, is_literal);
    if (!is_empty(innermost())) throw mixed(element);
    element.has_text = true;
    is_literal ? static_cast<void>(out += value) : append_json_string(out, value);
  }

 private:
  static Error mixed(const Open& element) {
    return invalid("{} has both a value and members, which JSON cannot hold", shown(element.name));
  }

  void write_start(size_t depth) override {
    if (depth == 0) return;
    const Open& parent = at(depth - 1);
    if (parent.has_text) throw mixed(parent);
    out += parent.has_children ? ',' : parent.is_array ? '[' : '{';
    new_line(depth);
    if (parent.is_array) return;
    append_json_string(out, at(depth).name);
    out += colon_;
  }

  void write_end(size_t depth) override {
    const Open& element = at(depth);
    if (is_empty(depth)) out += element.is_array ? "[]" : depth == 0 ? "{}" : "null";
    if (!element.has_children) return;
    new_line(depth);
    out += element.is_array ? ']' : '}';
  }

  std::string_view colon_;
};

}  // namespace

std::unique_ptr<TreeOutput> xml_tree_output(const std::string& charset, bool indents) {
  return std::make_unique<Xml>(charset, indents);
}
std::unique_ptr<TreeOutput> json_tree_output(bool indents) { return std::make_unique<Json>(indents); }

}  // namespace samovar
