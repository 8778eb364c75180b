#include "formats/delimited/scanner.hpp"

#include <algorithm>
#include <span>

#include "formats/delimited/block_instructions.hpp"

namespace samovar::delimited {
namespace {

constexpr size_t block_size = 64;

// A bit for each byte of a block.
struct Marks {
  uint64_t line_ends;                // The first byte of each, also inside quotes.
  uint64_t field_ends, record_ends;  // An empty line has no field, and may be no record.
  uint64_t odd_quotes;

  uint64_t separators() const { return field_ends & ~line_ends; }
};

// Shifts a mask by one byte, across blocks.
class Previous {
 public:
  explicit Previous(uint64_t before_first = 0) : carry_(before_first) {}

  uint64_t peek(uint64_t mask) const { return (mask * 2) + carry_; }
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
  explicit Marker(const Scanner& scanner)
      : separator_(scanner.separator.value_or(0)),
        quote_(scanner.quote.value_or(0)),
        separator_mask_(scanner.separator ? ~uint64_t{0} : 0),
        quote_mask_(scanner.quote ? ~uint64_t{0} : 0),
        empty_mask_(scanner.keeps_empty_lines ? ~uint64_t{0} : 0) {}

  // Called for each block in turn. A mark depends only on the bytes up to it.
  [[gnu::always_inline]] Marks operator()(const char* block) {
    const uint64_t returns = Block::equal(block, '\r'), breaks = returns | Block::equal(block, '\n');
    const uint64_t separators = Block::equal(block, separator_) & separator_mask_, ends = separators | breaks;
    uint64_t quotes = Block::equal(block, quote_) & quote_mask_, inside = 0;
    while (true) {
      inside = Block::running_parity(quotes) ^ inside_;
      const uint64_t stray = quotes & inside & ~may_open_.peek(ends | (quotes & ~inside));
      if (stray == 0) [[likely]]
        break;
      quotes ^= stray & -stray;  // Only the first is certain to be text.
    }
    inside_ = -(inside >> 63);
    const uint64_t closing = quotes & ~inside;
    may_open_(ends | closing);
    const uint64_t line_ends = returns | (breaks & ~after_return_(returns));
    const uint64_t outside = line_ends & ~inside, filled = outside & ~after_break_(breaks);
    return {.line_ends = line_ends,
            .field_ends = (separators & ~inside) | filled,
            .record_ends = filled | (outside & empty_mask_),
            .odd_quotes = after_closing_(closing) & ~ends};
  }

 private:
  char separator_, quote_;
  uint64_t separator_mask_, quote_mask_, empty_mask_;
  uint64_t inside_ = 0;
  Previous may_open_{1}, after_break_{1}, after_return_, after_closing_;
};

struct Measure {
  const Scanner& scanner;
  std::string_view text;
  size_t most_records;
  Buffer marks;
  size_t blocks = 0, records = 0;

  template <class Block>
  [[gnu::always_inline]] std::optional<Extent> run() {
    mark_blocks<Block>();
    if (blocks * block_size > text.size()) keep_in_last_block(text.size() % block_size);
    drop_past_last_record();
    // After a separator too many, a quote that is only text may have hidden the record's end.
    if (records == 0) return scanner.required_fields > 0 ? std::nullopt : std::optional(Extent());
    if (scanner.required_fields > 0 && !has_required_fields()) return std::nullopt;
    const size_t end = (blocks * block_size) - 1 - std::countl_zero(last().record_ends);
    Extent extent{end + line_end_size(text.substr(end)), records};
    for (const Marks& block : all()) {
      extent.lines += std::popcount(block.line_ends);
      extent.separators += std::popcount(block.separators());
    }
    extent.blocks = blocks;
    extent.marks = std::make_shared<Buffer>(std::move(marks));
    return extent;
  }

  std::span<Marks> all() const { return {marks.as<Marks>(), blocks}; }
  Marks& last() const { return all().back(); }

  template <class Block>
  [[gnu::always_inline]] void mark_blocks() {
    Marker<Block> mark(scanner);
    const size_t total = (text.size() + block_size - 1) / block_size, most = most_records;
    while (blocks < total && records < most) {
      const size_t room = std::min(total, (2 * blocks) + (2 * std::min(most, total)) + 8);
      marks.grow(room * sizeof(Marks), blocks * sizeof(Marks));
      Marks* out = marks.as<Marks>() + blocks;
      const char *block = text.data() + (blocks * block_size), *const end = text.data() + (room * block_size);
      size_t found = records;
      for (; block != end && found < most; block += block_size, ++out) {
        *out = mark(block);
        found += std::popcount(out->record_ends);
      }
      blocks = out - marks.as<Marks>();
      records = found;
    }
  }

  [[gnu::always_inline]] void keep_in_last_block(size_t bytes) {
    const uint64_t kept = ~uint64_t{0} >> (block_size - bytes);
    const Marks old = last();
    last() = {old.line_ends & kept, old.field_ends & kept, old.record_ends & kept, old.odd_quotes & kept};
    records -= std::popcount(old.record_ends & ~kept);
  }

  [[gnu::always_inline]] void drop_past_last_record() {
    for (; records > most_records; --records) last().record_ends ^= std::bit_floor(last().record_ends);
    while (blocks > 0 && last().record_ends == 0) --blocks;
    if (blocks > 0) keep_in_last_block(std::bit_width(last().record_ends));
  }

  [[gnu::always_inline]] bool has_required_fields() const {
    const size_t in_record = scanner.required_fields - 1;
    size_t surplus = 0, wrong = 0;
    for (const Marks& block : all()) {
      // Whether a block holds a record's end cannot be predicted, so the first round is taken either way.
      uint64_t ends = block.record_ends;
      do {
        const size_t is_end = ends == 0 ? 0 : SIZE_MAX;
        surplus -= in_record & is_end;
        wrong |= (surplus + std::popcount(block.separators() & (ends ^ (ends - 1)))) & is_end;
      } while ((ends &= ends - 1) != 0);
      surplus += std::popcount(block.separators());
    }
    return wrong == 0;
  }
};

struct FindFields {
  const Extent& extent;

  template <class Block>
  [[gnu::always_inline]] FieldEnds run() const {
    FieldEnds found{Buffer((extent.separators + extent.records + 16) * sizeof(uint32_t))};
    auto* const offsets = found.offsets.as<uint32_t>();
    uint32_t base = 0;
    size_t count = 0;
    for (const Marks& marks : std::span(extent.marks->as<Marks>(), extent.blocks)) {
      const uint64_t ends = marks.field_ends;
      for (uint64_t odd = marks.odd_quotes; odd != 0; odd &= odd - 1) [[unlikely]] {
        found.odd_quotes.push_back(
            {base + std::countr_zero(odd), static_cast<uint32_t>(count + std::popcount(ends & (odd ^ (odd - 1))))});
      }
      Block::write_offsets(ends, base, offsets + count);
      count += std::popcount(ends);
      base += block_size;
    }
    found.count = count;
    return found;
  }
};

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
  return run_with(set, Measure{*this, text, most_records});
}

FieldEnds Scanner::find_fields(const Extent& extent) const { return run_with(set, FindFields{extent}); }

}  // namespace samovar::delimited
