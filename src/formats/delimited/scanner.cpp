#include "formats/delimited/scanner.hpp"

#include <algorithm>
#include <span>

#include "formats/delimited/marker.hpp"

namespace samovar::delimited {
namespace {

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
    Marker<Block> marker(scanner);
    constexpr size_t run = Marker<Block>::run_blocks;
    const size_t total = (text.size() + block_size - 1) / block_size, most = most_records;
    size_t done = 0, found = 0;
    while (done < total && found < most) {
      const size_t room = std::min(total, (2 * done) + (2 * std::min(most, total)) + 8);
      marks.grow(room * sizeof(Marks), done * sizeof(Marks));
      Marks* const out = marks.as<Marks>();
      for (; done + run <= room && found < most; done += run)
        found += marker.mark_run(text.data() + (done * block_size), out + done);
      for (; done < room && found < most; ++done)
        found += marker.mark_block(text.data() + (done * block_size), out[done]);
    }
    blocks = done;
    records = found;
  }

  [[gnu::always_inline]] void keep_in_last_block(size_t bytes) {
    const uint64_t kept = ~uint64_t{0} >> (block_size - bytes);
    const Marks old = last();
    last() = {old.line_ends & kept, old.field_ends & kept, old.record_ends & kept, old.odd_quotes & kept};
    records -= std::popcount(old.record_ends & ~kept);
  }

  [[gnu::always_inline]] void drop_past_last_record() {
    for (; blocks > 0; --blocks) {
      uint64_t& ends = last().record_ends;
      for (; ends != 0 && records > most_records; --records) ends ^= std::bit_floor(ends);
      if (ends != 0) break;
    }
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
    const std::span<const Marks> all(extent.marks->as<Marks>(), extent.blocks);
    // The blocks that have odd quotes, each with the number of fields before it.
    const Buffer odd_blocks((all.size() + 1) * sizeof(FieldEnds::OddQuote));
    auto* odd_end = odd_blocks.as<FieldEnds::OddQuote>();
    uint32_t base = 0, count = 0;
    size_t odd_count = 0;
    for (const Marks& marks : all) {
      const uint64_t ends = marks.field_ends, odd = marks.odd_quotes;
      *odd_end = {base, count};
      odd_end += odd == 0 ? 0 : 1;
      odd_count += std::popcount(odd);
      Block::write_offsets(ends, base, offsets + count);
      count += std::popcount(ends);
      base += block_size;
    }
    found.odd_quotes.resize(odd_count);
    auto* out = found.odd_quotes.data();
    for (const auto [start, fields] : std::span(odd_blocks.as<FieldEnds::OddQuote>(), odd_end)) {
      const Marks marks = all[start / block_size];
      for (uint64_t odd = marks.odd_quotes; odd != 0; odd &= odd - 1) {
        *out++ = {start + std::countr_zero(odd), fields + std::popcount(marks.field_ends & (odd ^ (odd - 1)))};
      }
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
  const bool is_confusable =
      line_end_size(separator) + line_end_size(syntax.quote) > 0 || (!separator.empty() && separator == syntax.quote);
  if (separator.size() > 1 || syntax.quote.size() > 1 || is_confusable) return std::nullopt;
  return Scanner{set, only_byte(separator), only_byte(syntax.quote), syntax.keeps_empty_lines, ends.size()};
}

std::optional<Extent> Scanner::measure(std::string_view text, size_t most_records) const {
  return run_with(set, Measure{*this, text, most_records});
}

FieldEnds Scanner::find_fields(const Extent& extent) const { return run_with(set, FindFields{extent}); }

}  // namespace samovar::delimited
