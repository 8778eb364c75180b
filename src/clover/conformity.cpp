#include "clover/conformity.hpp"

#include <unicode/ulocdata.h>

#include <algorithm>

#include "base/error.hpp"
#include "data/collation.hpp"
#include "data/column_builder.hpp"
#include "expr/functions/text.hpp"
#include "expr/functions/utf16.hpp"

namespace samovar::clover {
namespace {

// What a UTF-16 unit is at each level of Tolerance.
using Letter = std::array<size_t, 4>;
enum Level : uint8_t { InEnglish, InLocale, ButForCase, AtAll };

// The letters of a language's own alphabet, in both cases.
std::shared_ptr<const USet> alphabet_of(const std::string& locale) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalULocaleDataPointer data(ulocdata_open(locale.substr(0, 2).c_str(), &status));
  USet* letters =
      ulocdata_getExemplarSet(data.getAlias(), nullptr, USET_ADD_CASE_MAPPINGS, ULOCDATA_ES_STANDARD, &status);
  if (U_FAILURE(status) != 0) throw environment("Unicode's tables cannot be read: {}", u_errorName(status));
  return {letters, uset_close};
}

class Distance {
 public:
  explicit Distance(const Tolerance& tolerance)
      : levels_(tolerance.levels),
        english_("en_US", 0),
        local_("en_US", !tolerance.locale.empty() && levels_[InLocale] ? 1 : 0),
        alphabet_(alphabet_of(tolerance.locale.empty() ? "en" : tolerance.locale)),
        edit_(levels_.end() - std::ranges::find(levels_, true)),
        most_(tolerance.letters * edit_) {
    constexpr char16_t past_latin = 0x250;
    for (char16_t unit = 0; unit < past_latin; ++unit) common_.push_back(classify(unit));
  }

  // Buffers that one thread uses again.
  struct Scratch {
    std::vector<Letter> a, b;
    std::array<std::vector<int64_t>, 3> rows;
  };

  double conformity(std::string_view a, std::string_view b, Scratch& scratch) const {
    spell(a, scratch.a);
    spell(b, scratch.b);
    return 1 - (static_cast<double>(between(scratch)) / static_cast<double>(most_ + edit_));
  }

  int64_t edits(std::string_view a, std::string_view b) const {
    Scratch scratch;
    spell(a, scratch.a);
    spell(b, scratch.b);
    return between(scratch) / edit_;
  }

 private:
  Letter classify(char16_t unit) const {
    std::string text, english, local, lower;
    fn::append_utf16(text, {&unit, 1});
    if (levels_[InEnglish]) english_.append_key(text, english);
    // A language's own accents make no other letter.
    const bool is_own = unit < 0x80 || uset_contains(alphabet_.get(), unit) != 0;
    if (levels_[InEnglish] || levels_[InLocale]) (is_own ? english_ : local_).append_key(text, local);
    fn::lower_case(lower, text);
    const std::hash<std::string> hash;
    return {hash(english), hash(local), hash(lower), unit};
  }

  void spell(std::string_view text, std::vector<Letter>& letters) const {
    letters.clear();
    for (const char16_t unit : fn::to_utf16(text))
      letters.push_back(unit < common_.size() ? common_[unit] : classify(unit));
  }

  int64_t replacement(const Letter& a, const Letter& b) const {
    for (size_t level = InEnglish; level <= AtAll; ++level) {
      const bool is_same = a[level] == b[level] || (level == InEnglish && a[InLocale] == b[InLocale]);
      if (levels_[level] && !is_same) return static_cast<int64_t>(levels_.size() - level);
    }
    return 0;
  }

  // The two different caps are Clover's.
  int64_t between(Scratch& scratch) const {
    const std::vector<Letter>&a = scratch.a, &b = scratch.b;
    auto& [older, last, row] = scratch.rows;
    if (a.empty() || b.empty()) return std::min(std::max(std::ssize(a), std::ssize(b)), most_) * edit_;
    for (std::vector<int64_t>& each : scratch.rows) each.resize(b.size() + 1);
    for (size_t j = 0; j <= b.size(); ++j) last[j] = static_cast<int64_t>(j) * edit_;
    for (size_t i = 1; i <= a.size(); ++i) {
      row[0] = last[0] + edit_;
      for (size_t j = 1; j <= b.size(); ++j) {
        row[j] = std::min(std::min(row[j - 1], last[j]) + edit_, last[j - 1] + replacement(a[i - 1], b[j - 1]));
        const bool is_swap = i > 1 && j > 1 && a[i - 2][AtAll] == b[j - 1][AtAll] && a[i - 1][AtAll] == b[j - 2][AtAll];
        if (is_swap) row[j] = std::min(row[j], older[j - 2] + edit_);
      }
      if (const int64_t least = std::ranges::min(row); least > most_) return std::min(least, most_ + edit_);
      std::swap(older, last);
      std::swap(last, row);
    }
    return std::min(last.back(), most_ * edit_);
  }

  std::array<bool, 4> levels_;
  Collation english_, local_;
  std::shared_ptr<const USet> alphabet_;
  int64_t edit_, most_;
  std::vector<Letter> common_;
};

}  // namespace

Expr conformity(const Expr& a, const Expr& b, const Tolerance& tolerance) {
  return call("conformity", Type::Number, Purity::Total, {a, b},
              [distance = Distance(tolerance)](std::span<const Column> texts, size_t rows, RowErrors& /*errors*/) {
                const ColumnView<Text> left = texts[0].view<Text>(), right = texts[1].view<Text>();
                ColumnBuilder<double> out(rows);
                Distance::Scratch scratch;
                for (size_t row = 0; row < rows; ++row)
                  out.set(row, distance.conformity(left[row].view(), right[row].view(), scratch));
                return out.finish();
              });
}

EditCounter edit_counter(const Tolerance& tolerance) {
  return [distance = Distance(tolerance)](std::string_view a, std::string_view b) { return distance.edits(a, b); };
}

}  // namespace samovar::clover
