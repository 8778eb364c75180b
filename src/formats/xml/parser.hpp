#pragma once

#include <memory>

#include "formats/document_format.hpp"

struct XML_ParserStruct;

namespace samovar::xml {

// What a Parser reports. The functions may throw.
class Handler {
 public:
  // `attributes` holds names and values in turn, and then a null pointer. Namespace declarations are among them.
  virtual void start_element(const char* name, const char** attributes) = 0;
  virtual void end_element() = 0;
  // One text may come in several pieces.
  virtual void text(std::string_view piece) = 0;
  virtual void doctype() {}
  virtual void cdata(bool /*starts*/) {}
  virtual void comment(std::string_view /*text*/) {}
  virtual void instruction(std::string_view /*target*/, std::string_view /*data*/) {}

 protected:
  ~Handler() = default;
};

// Reads XML as events, and nothing but the document itself: an external DTD is not read, and a reference to an external
// entity is a fault. Throws BadDocument. Used by one thread, for any number of documents.
class Parser {
 public:
  static constexpr size_t max_entities = 2000;

  struct Position {
    uint64_t line, column;  // From 1.
    bool operator==(const Position&) const = default;
  };

  explicit Parser(Handler& handler);

  // Whatever encoding it declares.
  void parse(std::string_view document);
  // A byte order mark overrules `charset`, and that overrules the declaration unless it is empty.
  void parse(
      ByteSource& file, const std::string& name, const std::string& charset = {},
      const std::function<void()>& between_pieces = [] {});

  // Of the current event, or of the end after the last one.
  Position position() const;
  uint64_t line() const;
  // While an element ends: it was written as <name/>.
  bool is_empty_tag() const;

 private:
  template <class Work>
  static void guarded(void* self, const Work& work);
  void restart();
  void check(bool is_fine);
  [[noreturn]] void fail(std::string message) const;

  Handler& handler_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> expat_;
  std::exception_ptr thrown_;
  size_t depth_ = 0, entities_ = 0;
  bool is_in_dtd_ = false;
};

constexpr std::string_view local_part(std::string_view name) { return name.substr(name.find(':') + 1); }
constexpr std::string_view prefix_part(std::string_view name) { return name.substr(0, name.find(':') + 1); }
constexpr bool is_namespace_declaration(std::string_view name) { return name == "xmlns" || name.starts_with("xmlns:"); }

}  // namespace samovar::xml
