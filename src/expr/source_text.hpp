#pragma once

#include <optional>

#include "base/error.hpp"

namespace samovar {

// The source of an expression or a script, and how far a parser has read it. Blanks and comments are skipped after
// everything that is taken, so the position is always at a token.
class SourceText {
 public:
  enum class Comments { Slashes, Dashes };  // `//` and `/* */`, or `--`.

  // Bounds a parser's recursion while it lives.
  class Nesting {
   public:
    explicit Nesting(SourceText& source);
    Nesting(const Nesting&) = delete;
    ~Nesting() { --source_.depth_; }

   private:
    SourceText& source_;
  };

  // `text` must outlive this object.
  explicit SourceText(std::string_view text, Comments comments = Comments::Slashes);

  std::string_view rest() const { return text_.substr(position_); }
  bool at_end() const { return position_ == text_.size(); }
  size_t position() const { return position_; }
  void go_to(size_t position) { position_ = position; }

  std::string_view advance(size_t size);
  bool sees(std::string_view symbol) const { return rest().starts_with(symbol); }
  bool take(std::string_view symbol);
  void expect(std::string_view symbol);

  // The Java identifier that stands here, or "".
  std::string_view word() const { return word_at_start(rest()); }
  static std::string_view word_at_start(std::string_view text);
  bool take_word(std::string_view wanted);
  std::string expect_word();
  // Digits with a fraction and an exponent, or "".
  std::string_view number() const;
  // A literal between the quotes that stand here, with Java's escapes.
  std::string take_quoted();

  // `line 2, column 7`
  std::string describe(size_t position) const;
  Error located(Error error, size_t position) const;
  // `line 2, column 7: expected a value, but found ")"`
  Error expected(std::string_view what) const;

  // Returns what `work` returns, and adds the position to an Error that it throws.
  template <class Work>
  decltype(auto) at(size_t position, const Work& work) const {
    try {
      return work();
    } catch (Error& error) {
      throw located(std::move(error), position);
    }
  }

 private:
  std::string_view text_;
  Comments comments_;
  size_t position_ = 0, depth_ = 0;
};

}  // namespace samovar
