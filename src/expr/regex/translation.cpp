// PCRE2 gets no flags and no named classes: each construct is spelled out as Java means it at that place.

#include "expr/regex/translation.hpp"

#include <unicode/utf16.h>

#include <charconv>
#include <vector>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "data/digits.hpp"
#include "expr/regex/character_sets.hpp"

namespace samovar::regex {
namespace {

using icu::UnicodeSet;

constexpr size_t deepest = 200;

class Translator {
 public:
  explicit Translator(std::string_view pattern) : rest_(pattern) {}

  Translation run() {
    while (skip_comments()) translate_next();
    if (!outer_flags_.empty()) throw invalid("a ( is not closed");
    Translation result{.pattern = std::move(out_)};
    if (is_literal_ && !literal_.empty()) result.literal = literal_;
    if (atoms_ == 1 && (others_.empty() || others_ == "+")) result.byte_class = byte_class();
    return result;
  }

 private:
  bool has(char flag) const { return flags_.find(flag) != std::string::npos; }

  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  char32_t next() {
    if (rest_.empty()) throw invalid("it ends too early");
    return take_code_point(rest_);
  }

  std::string_view take_until(char end) {
    const size_t size = rest_.find(end);
    if (size == std::string_view::npos) throw invalid("a {} is missing", end);
    const std::string_view text = rest_.substr(0, size);
    rest_.remove_prefix(size + 1);
    return text;
  }

  // Also follows \Q and \E. False at the end.
  bool skip_comments() {
    while (true) {
      if (take(is_quoting_ ? "\\E" : "\\Q")) {
        is_quoting_ = !is_quoting_;
      } else if (rest_.empty() || is_quoting_ || !has('x') || rest_.find_first_of(" \t\n\v\f\r#") != 0) {
        return !rest_.empty();
      } else {
        rest_.remove_prefix(rest_.front() == '#' ? std::min(rest_.find_first_of("\r\n"), rest_.size()) : 1);
      }
    }
  }

  void emit(std::string_view syntax) {
    out_ += syntax;
    others_ += syntax;
    is_literal_ = false;
  }

  void emit(const UnicodeSet& set) {
    const bool is_character = set.size() == 1 && !U_IS_SURROGATE(set.charAt(0));
    out_ += is_character ? spell_character(set.charAt(0)) : spell_set(set);
    if (is_character) append_utf8(literal_, set.charAt(0));
    is_literal_ &= is_character;
    last_set_ = set;
    ++atoms_;
  }

  std::optional<ByteClass> byte_class() const {
    UnicodeSet beyond_ascii(0x80, 0x10FFFF);
    beyond_ascii.remove(0xD800, 0xDFFF);
    if (last_set_.containsAll(beyond_ascii) == 0 && last_set_.containsNone(beyond_ascii) == 0) return std::nullopt;
    ByteClass bytes{.repeats = !others_.empty()};
    for (UChar32 byte = 0; byte < 256; ++byte) bytes.holds[byte] = last_set_.contains(byte) != 0;
    return out_.starts_with('+') ? std::nullopt : std::optional(bytes);
  }

  UnicodeSet range(char32_t first, char32_t last) const {
    UnicodeSet set(first, last);
    if (has('i')) add_other_cases(set, has('u') || has('U'));
    return set;
  }

  std::string line_ends() const { return has('d') ? R"(\n)" : R"(\n\r\x{85}\x{2028}\x{2029})"; }

  std::string end_of_line(bool of_any_line) const {
    if (has('d')) return of_any_line ? R"((?=\n|\z))" : R"((?=\n?\z))";
    const std::string end = R"((?:\r\n|(?!(?<=\r)\n)[)" + line_ends() + "])";
    return "(?=" + end + (of_any_line ? R"(|\z))" : R"(?\z))");
  }

  std::string start_of_line() const {
    if (!has('m')) return "\\A";
    return "(?:(?<![^" + line_ends() + (has('d') ? R"(])(?!\z)))" : R"(])(?!\z|(?<=\r)\n)))");
  }

  // Unlike its \w, Java's \b knows the letters of every script.
  std::string word_boundary(bool wanted) const {
    const std::string_view word = has('U') ? R"([\p{L}\p{M}\p{Nd}\p{Nl}\p{Pc}])" : R"([\p{L}\p{Mn}\p{Nd}_])";
    return fmt::format("(?:(?<={0})(?{1}{0})|(?<!{0})(?{2}{0}))", word, wanted ? '!' : '=', wanted ? '=' : '!');
  }

  void translate_next() {
    if (!is_quoting_) {
      if (take("(")) return open_group();
      if (take(")")) return close_group();
      if (take("[")) return emit(character_class(0));
      if (take("^")) return emit(start_of_line());
      if (take("$")) return emit(end_of_line(has('m')));
      if (take(".")) return emit(has('s') ? "(?s:.)" : "[^" + line_ends() + "]");
      if (take("{")) return counted_repeat();
      if (rest_.find_first_of("|*+?") == 0) return emit(std::string(1, static_cast<char>(next())));
      if (translate_assertion()) return;
      if (const std::optional<UnicodeSet> set = take_named_set()) return emit(*set);
    }
    const char32_t c = take_character();
    emit(range(c, c));
  }

  void counted_repeat() {
    std::string counts(take_until('}'));
    if (has('x')) std::erase(counts, ' ');
    if (counts.empty() || !is_digit(counts.front()) || counts.find_first_not_of("0123456789,") != std::string::npos) {
      throw invalid("a {{ must start a count, such as {{2,5}}");
    }
    emit("{" + counts + "}");
  }

  void open_group() {
    if (outer_flags_.size() == deepest) throw invalid("it is nested deeper than the limit of {}", deepest);
    outer_flags_.push_back(flags_);
    for (const char* kind : {"?:", "?=", "?!", "?>", "?<=", "?<!"}) {
      if (take(kind)) return emit(std::string("(") + kind);
    }
    if (take("?<")) {
      ++groups_;
      return emit("(?<" + std::string(take_until('>')) + ">");
    }
    if (rest_.starts_with('*')) throw invalid("a * follows nothing");
    if (!take("?")) {
      ++groups_;
      return emit("(");
    }
    for (bool turns_on = true; !take(":");) {
      if (take(")")) return outer_flags_.pop_back();
      const char32_t flag = next();
      if (std::u32string_view(U"idmsuxU-").find(flag) == std::u32string_view::npos)
        throw invalid("a flag after (? is unknown");
      turns_on &= flag != '-';
      std::erase(flags_, static_cast<char>(flag));
      if (turns_on) flags_ += static_cast<char>(flag);
    }
    emit("(?:");
  }

  void close_group() {
    if (outer_flags_.empty()) throw invalid("a ) closes nothing");
    flags_ = outer_flags_.back();
    outer_flags_.pop_back();
    emit(")");
  }

  // An escape that stands for no character.
  bool translate_assertion() {
    const auto back_reference = [&](std::string_view group) {
      emit(fmt::format("(?{}:\\g{{{}}})", has('i') ? "i" : "", group));
    };
    if (rest_.size() < 2 || rest_.front() != '\\') return false;
    const char letter = rest_[1];
    if (std::string_view("AzGRXZbBk123456789").find(letter) == std::string_view::npos) return false;
    rest_.remove_prefix(2);
    if (letter == 'Z') {
      emit(end_of_line(false));
    } else if (letter == 'b' || letter == 'B') {
      emit(word_boundary(letter == 'b'));
    } else if (letter == 'k') {
      if (!take("<")) throw invalid("\\k needs a <name>");
      back_reference(take_until('>'));
    } else if (is_digit(letter)) {
      int group = letter - '0';
      while (!rest_.empty() && is_digit(rest_.front()) && (group * 10) + rest_.front() - '0' <= groups_) {
        group = (group * 10) + static_cast<int>(next()) - '0';
      }
      back_reference(std::to_string(group));
    } else {
      emit(std::string{'\\', letter});
    }
    return true;
  }

  std::optional<UnicodeSet> take_named_set() {
    if (is_quoting_ || rest_.size() < 2 || rest_.front() != '\\') return std::nullopt;
    const char letter = rest_[1], small = static_cast<char>(letter | 0x20);
    if (std::string_view("dswhvpDSWHVP").find(letter) == std::string_view::npos) return std::nullopt;
    rest_.remove_prefix(2);
    UnicodeSet set;
    if (small != 'p') {
      set = escaped_set(small, has('U'));
    } else {
      set = named_set(take("{") ? std::string(take_until('}')) : std::string(1, static_cast<char>(next())), has('U'));
    }
    return letter == small ? set : set.complement();
  }

  static char32_t code_of(std::string_view digits, size_t count) {
    uint32_t code = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), code, 16);
    if (error != std::errc() || end != digits.begin() + count || code > 0x10FFFF) {
      throw invalid("{} is not the hex code of a character", shown(digits));
    }
    return code;
  }

  char32_t take_hex(size_t count) {
    const char32_t code = code_of(rest_.substr(0, count), count);
    rest_.remove_prefix(count);
    return code;
  }

  char32_t take_character() {
    if (is_quoting_ || !take("\\")) return next();
    if (take("x{")) {
      const std::string_view digits = take_until('}');
      return code_of(digits, digits.size());
    }
    if (take("x")) return take_hex(2);
    if (take("c")) return next() ^ 64;
    if (take("u")) {
      const char32_t unit = take_hex(4);
      const bool is_pair = U_IS_LEAD(unit) && rest_.starts_with("\\u") && U_IS_TRAIL(code_of(rest_.substr(2, 4), 4));
      return is_pair && take("\\u") ? U16_GET_SUPPLEMENTARY(unit, take_hex(4)) : unit;
    }
    if (take("0")) {
      char32_t code = 0;
      for (int i = 0; i < 3 && code < 040 && rest_.find_first_of("01234567") == 0; ++i)
        code = (code * 8) + next() - '0';
      return code;
    }
    const char32_t c = next();
    if (const size_t control = std::u32string_view(U"tnrfae").find(c); control != std::u32string_view::npos) {
      return "\t\n\r\f\a\x1B"[control];
    }
    if (((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '0' && c <= '9')) {
      throw invalid("\\{} means nothing there", static_cast<char>(c));
    }
    return c;
  }

  UnicodeSet class_member(size_t depth) {
    if (!is_quoting_ && take("[")) return character_class(depth + 1);
    if (const std::optional<UnicodeSet> set = take_named_set()) return *set;
    const char32_t first = take_character();
    if (!skip_comments() || is_quoting_ || rest_.starts_with("-]") || rest_.starts_with("-[") || !take("-")) {
      return range(first, first);
    }
    skip_comments();
    const char32_t last = take_character();
    if (last < first) throw invalid("a range of characters ends before it starts");
    return range(first, last);
  }

  // After its [.
  UnicodeSet character_class(size_t depth) {
    if (depth == deepest) throw invalid("it is nested deeper than the limit of {}", deepest);
    const bool is_negated = take("^");
    UnicodeSet allowed(0, 0x10FFFF);
    std::optional<UnicodeSet> members;
    for (bool is_first = true;; is_first = false) {
      if (!skip_comments()) throw invalid("a [ is not closed");
      const bool ends = !is_quoting_ && !is_first && take("]");
      if (ends || (!is_quoting_ && take("&&"))) {
        if (members) allowed.retainAll(*members);
        if (ends) return is_negated ? allowed.complement() : allowed;
        members.reset();
      } else {
        if (!members) members.emplace();
        members->addAll(class_member(depth));
      }
    }
  }

  std::string_view rest_;
  std::string out_, flags_;
  std::vector<std::string> outer_flags_;  // Those around each open group.
  bool is_quoting_ = false;
  int groups_ = 0;

  // For the shortcuts: the sets that were emitted, and all else.
  size_t atoms_ = 0;
  UnicodeSet last_set_;
  std::string literal_, others_;
  bool is_literal_ = true;
};

}  // namespace

Translation translate(std::string_view java_pattern) { return Translator(java_pattern).run(); }

}  // namespace samovar::regex
