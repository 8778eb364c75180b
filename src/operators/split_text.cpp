#include "operators/split_text.hpp"

#include <algorithm>

#include "data/column_builder.hpp"
#include "expr/regex/java_regex.hpp"
#include "operators/expand.hpp"
#include "operators/shape.hpp"

namespace samovar {
namespace {

constexpr size_t nowhere = std::string_view::npos;

// Parts are short, so a plain loop beats a call of memchr.
size_t find_in(std::string_view text, std::string_view wanted, size_t from) {
  if (wanted.size() != 1) return wanted.empty() ? nowhere : text.find(wanted, from);
  while (from < text.size() && text[from] != wanted.front()) ++from;
  return from < text.size() ? from : nowhere;
}

// Calls `take` with each part, until it returns false.
template <class Take>
void for_each_part(std::string_view text, std::string_view delimiter, std::string_view enclosure, const Take& take) {
  bool is_enclosed = false;
  for (size_t start = 0, from = 0;;) {
    const size_t end = std::min(find_in(text, delimiter, from), text.size());
    while ((from = find_in(text.substr(0, end), enclosure, from)) != nowhere) {
      is_enclosed = !is_enclosed;
      from += enclosure.size();
    }
    from = end + delimiter.size();
    if (is_enclosed && end < text.size()) continue;
    if (!take(text.substr(start, end - start)) || end == text.size()) return;
    start = from;
  }
}

class SplitIntoColumns final : public Transform, public Shaped {
 public:
  SplitIntoColumns(Expr text, Splitting splitting) : text_(std::move(text)), splitting_(std::move(splitting)) {}

  std::string describe() const override {
    return fmt::format("split {} at {}", samovar::describe(text_), shown(splitting_.delimiter));
  }

  Shape shape() const override { return row_wise({{&text_, 1}}); }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    std::copy_n(wanted[0].begin(), needed[0].size(), needed[0].begin());
    mark_columns({&text_, 1}, needed[0]);
  }

  void process(const Batch& input, Output& output) const override {
    const Column column = Evaluation(input, output.errors)(text_);
    const ColumnView<Text> texts = column.view<Text>();
    const size_t count = splitting_.parts.size();
    std::vector<TextBuilder> outs;
    for (size_t i = 0; i < count; ++i) outs.emplace_back(input.rows).keep(column.heap());
    std::vector<std::string_view> parts;
    std::string scratch;
    for (size_t row = 0; row < input.rows; ++row) {
      parts.clear();
      for_each_part(texts[row].view(), splitting_.delimiter, splitting_.enclosure, [&](std::string_view part) {
        parts.push_back(part);
        return splitting_.by_prefix || parts.size() < count;
      });
      for (size_t i = 0; i < count; ++i) {
        if (!splitting_.by_prefix && !splitting_.drops_enclosure && i < parts.size() && !parts[i].empty()) [[likely]] {
          outs[i].set(row, Text(parts[i].data(), parts[i].size()));
        } else if (const std::string_view part = edited(parts, i, scratch); !part.empty()) {
          outs[i].set(row, part);
        } else {
          outs[i].set_null(row);
        }
      }
    }
    Batch& result = output.ports[0] = input;
    for (TextBuilder& out : outs) result.columns.push_back(out.finish());
  }

 private:
  std::string_view unenclosed(std::string_view part, std::string& scratch) const {
    const std::string& enclosure = splitting_.enclosure;
    if (!splitting_.drops_enclosure || enclosure.empty()) return part;
    const size_t first = part.find(enclosure), last = part.rfind(enclosure);
    if (first == nowhere || last < first + enclosure.size()) return part;
    return scratch.assign(part).erase(last, enclosure.size()).erase(first, enclosure.size());
  }

  std::string_view edited(std::span<const std::string_view> parts, size_t index, std::string& scratch) const {
    if (!splitting_.by_prefix) return index < parts.size() ? unenclosed(parts[index], scratch) : "";
    const auto& [prefix, drops_prefix] = splitting_.parts[index];
    for (const std::string_view candidate : parts) {
      const std::string_view part = unenclosed(candidate, scratch);
      if (part.starts_with(prefix)) return part.substr(drops_prefix ? prefix.size() : 0);
    }
    return {};
  }

  Expr text_;
  Splitting splitting_;
};

// `split(text, take)` gives each part to `take`.
template <class Split>
ExpandedBatch plan_parts(const Column& column, size_t rows, RowErrors& errors, const Split& split) {
  const ColumnView<Text> texts = column.view<Text>();
  std::vector<uint64_t> counts(rows);
  std::vector<Text> parts;
  parts.reserve(4 * rows);
  for (size_t row = 0; row < rows; ++row) {
    const size_t before = parts.size();
    try {
      split(texts[row].view(), [&](std::string_view part) {
        parts.emplace_back(part.data(), part.size());
        return true;
      });
    } catch (Error& error) {
      errors.add(row, std::move(error.message));
    }
    counts[row] = parts.size() - before;
  }
  return {std::move(counts), [heap = column.heap(), parts = std::move(parts)](const Piece& piece) {
            TextBuilder out(piece.rows.size());
            out.keep(heap);
            for (size_t i = 0; i < piece.rows.size(); ++i) out.set(i, parts[piece.first + i]);
            return std::vector{out.finish(), places_of(piece)};
          }};
}

}  // namespace

Stream split_into_columns(Builder& builder, const Stream& input, Expr text, Splitting splitting) {
  Schema schema = input.schema;
  for (size_t i = 1; i <= splitting.parts.size(); ++i) schema.append({fmt::format("part {}", i)});
  Stream output = builder.add(std::make_unique<SplitIntoColumns>(std::move(text), std::move(splitting)), {input},
                              std::move(schema));
  output.order = input.order;
  return output;
}

Stream split_into_rows(Builder& builder, const Stream& input, Expr text, const std::string& delimiter,
                       bool is_pattern) {
  Expansion expansion{fmt::format("split {} into rows at {}", describe(text), shown(delimiter)),
                      {std::move(text)},
                      {{"part"}, {"place", Type::Integer}}};
  std::optional<JavaRegex> pattern;
  if (is_pattern || delimiter.empty()) pattern.emplace(delimiter, JavaRegex::Extent::Anywhere);
  expansion.plan = [delimiter, pattern](std::span<const Column> arguments, size_t rows, RowErrors& errors) {
    return plan_parts(arguments[0], rows, errors, [&](std::string_view whole, const auto& take) {
      if (!pattern) return for_each_part(whole, delimiter, {}, take);
      for (const std::string_view part : pattern->split(whole)) take(part);
    });
  };
  return expand(builder, input, std::move(expansion));
}

}  // namespace samovar
