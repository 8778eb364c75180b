#include "formats/delimited/scanner.hpp"

#include <algorithm>

#include "formats/delimited/block_instructions.hpp"

namespace samovar::delimited {
namespace {

constexpr size_t block_size = 64;

// A bit for each byte of a block.
struct Marks {
  uint64_t line_ends;  // The first byte of each, also inside quotes.
  uint64_t separators, record_ends, empty_lines, quotes, odd_quotes;
};

// Shifts a mask by one byte, across blocks.
class Previous {
 public:
  explicit Previous(uint64_t before_first = 0) : carry_(before_first) {}

  uint64_t peek(uint64_t mask) const { return mask << 1 | carry_; }
  uint64_t operator()(uint64_t mask) {
    const uint64_t shifted = peek(mask);
    carry_ = mask >> 63;
    return shifted;
  }

 private:
  uint64_t carry_;
};

template <class Block>
class Marker {
 public:
  Marker(const Scanner& scanner, std::string_view text)
      : text_(text),
        separator_(scanner.separator.value_or(0)),
        quote_(scanner.quote.value_or(0)),
        separator_mask_(scanner.separator ? ~uint64_t{0} : 0),
        quote_mask_(scanner.quote ? ~uint64_t{0} : 0) {}

  // Called for each block in turn.
  [[gnu::always_inline]] Marks operator()(size_t base) {
    const char* block = text_.data() + base;
    uint64_t valid = ~uint64_t{0};
    if (text_.size() - base < block_size) [[unlikely]] {
      valid = ~(valid << (text_.size() - base));
    }
    const uint64_t returns = Block::equal(block, '\r') & valid, breaks = returns | (Block::equal(block, '\n') & valid);
    const uint64_t separators = Block::equal(block, separator_) & valid & separator_mask_;
    uint64_t quotes = Block::equal(block, quote_) & valid & quote_mask_;
    uint64_t inside = inside_;
    if (quotes != 0) {
      while (true) {
        inside = Block::running_parity(quotes) ^ inside_;
        const uint64_t stray = quotes & inside & ~may_open_.peek(separators | breaks | (quotes & ~inside));
        if (stray == 0) break;
        quotes ^= stray & -stray;  // Only the first is certain to be text.
      }
      inside_ = -(inside >> 63);
    }
    const uint64_t closing = quotes & ~inside;
    may_open_(separators | breaks | closing);
    const uint64_t line_ends = returns | (breaks & ~after_return_(returns));
    const uint64_t after_break = after_break_(breaks);
    return {.line_ends = line_ends,
            .separators = separators & ~inside,
            .record_ends = line_ends & ~inside & ~after_break,
            .empty_lines = line_ends & ~inside & after_break,
            .quotes = quotes,
            .odd_quotes = after_closing_(closing) & ~(separators | breaks)};
  }

 private:
  std::string_view text_;
  char separator_, quote_;
  uint64_t separator_mask_, quote_mask_;
  uint64_t inside_ = 0;
  Previous may_open_{1}, after_break_{1}, after_return_, after_closing_;
};

struct Measure {
  const Scanner& scanner;
  std::string_view text;
  size_t most_records;

  // The counts are of the blocks before this one.
  [[gnu::always_inline]] bool has_required_fields(uint64_t ends, uint64_t separator_marks, size_t records,
                                                  size_t separators) const {
    for (; ends != 0 && records < most_records; ends &= ends - 1) {
      const size_t found = separators + std::popcount(separator_marks & (ends ^ (ends - 1)));
      if (found != ++records * (scanner.required_fields - 1)) return false;
    }
    return true;
  }

  template <class Block>
  [[gnu::always_inline]] std::optional<Extent> run() const {
    struct Seen {
      size_t base, lines, separators;  // Before the block.
      uint64_t ends, line_ends, separator_marks;
    };
    // The second is the last block in which a record ends. A branch for that could not be predicted.
    std::array<Seen, 2> seen{};
    Marker<Block> mark(scanner, text);
    const uint64_t counts_empty = scanner.keeps_empty_lines ? ~uint64_t{0} : 0;
    size_t records = 0, lines = 0, separators = 0;
    for (size_t base = 0; base < text.size() && records < most_records; base += block_size) {
      const Marks marks = mark(base);
      const uint64_t ends = marks.record_ends | (marks.empty_lines & counts_empty);
      if (scanner.required_fields > 0 && !has_required_fields(ends, marks.separators, records, separators)) {
        return std::nullopt;
      }
      seen[ends != 0 ? 1 : 0] = {base, lines, separators, ends, marks.line_ends, marks.separators};
      records += std::popcount(ends);
      lines += std::popcount(marks.line_ends);
      separators += std::popcount(marks.separators);
    }
    // After a separator too many, a quote that is only text may have hidden the record's end.
    if (records == 0) return scanner.required_fields > 0 ? std::nullopt : std::optional(Extent());
    Seen& last = seen[1];
    for (; records > most_records; --records) last.ends ^= std::bit_floor(last.ends);
    const int after = std::countl_zero(last.ends);
    const size_t end = last.base + 63 - after;
    return Extent{end + line_end_size(text.substr(end)), records, last.lines + std::popcount(last.line_ends << after),
                  last.separators + std::popcount(last.separator_marks << after), true};
  }
};

struct FindFields {
  const Scanner& scanner;
  std::string_view text;
  size_t most_fields;

  template <class Block>
  [[gnu::always_inline]] FieldEnds run() const {
    FieldEnds found{Buffer((most_fields + 16) * sizeof(uint32_t))};
    auto* out = found.offsets.as<uint32_t>();
    Marker<Block> mark(scanner, text);
    uint64_t quotes = 0;
    for (size_t base = 0, size = text.size(); base < size; base += block_size) {
      const Marks marks = mark(base);
      const uint64_t ends = marks.separators | marks.record_ends;
      Block::write_offsets(ends, base, out);
      out += std::popcount(ends);
      quotes |= marks.quotes;
      for (uint64_t odd = marks.odd_quotes; odd != 0; odd &= odd - 1) [[unlikely]] {
        found.odd_quotes.push_back(base + std::countr_zero(odd));
      }
    }
    found.count = out - found.offsets.as<uint32_t>();
    found.has_quotes = quotes != 0;
    return found;
  }
};

// A kernel gets its instructions by being inlined here. Clang flattens only one level, hence always_inline above.
#ifdef __x86_64__
template <class Kernel>
[[SAMOVAR_AVX2, gnu::flatten]] auto run_avx2(const Kernel& kernel) {
  return kernel.template run<Avx2Block>();
}
template <class Kernel>
[[SAMOVAR_AVX512, gnu::flatten]] auto run_avx512(const Kernel& kernel) {
  return kernel.template run<Avx512Block>();
}
#endif

template <class Kernel>
auto run(const Kernel& kernel) {
#ifdef __x86_64__
  if (kernel.scanner.set == InstructionSet::Avx512) return run_avx512(kernel);
  if (kernel.scanner.set == InstructionSet::Avx2) return run_avx2(kernel);
#endif
  return kernel.template run<PortableBlock>();
}

std::optional<char> only_byte(std::string_view token) { return token.empty() ? std::nullopt : std::optional(token[0]); }

}  // namespace

std::optional<Scanner> Scanner::of(const Syntax& syntax, InstructionSet set) {
  if (!syntax.widths.empty() || syntax.merges_ends || syntax.has_literal_ends) return std::nullopt;
  const auto& ends = syntax.field_ends;
  std::string separator = ends.empty() ? syntax.separator : "";
  if (ends.size() > 1) separator = ends.front().front();
  for (size_t i = 0; i < ends.size(); ++i) {
    if (ends[i].size() != 1 || ends[i].front() != (i + 1 == ends.size() ? "\n" : separator)) return std::nullopt;
  }
  const bool escapes = !syntax.escape.empty() && syntax.escape != syntax.quote;
  const bool is_confusable =
      line_end_size(separator) + line_end_size(syntax.quote) > 0 || (!separator.empty() && separator == syntax.quote);
  if (separator.size() > 1 || syntax.quote.size() > 1 || escapes || is_confusable) return std::nullopt;
  return Scanner{set, only_byte(separator), only_byte(syntax.quote), syntax.keeps_empty_lines, ends.size()};
}

std::optional<Extent> Scanner::measure(std::string_view text, size_t most_records) const {
  return run(Measure{*this, text, most_records});
}

FieldEnds Scanner::find_fields(std::string_view text, const Extent& extent) const {
  return run(FindFields{*this, text, extent.separators + extent.records});
}

}  // namespace samovar::delimited
