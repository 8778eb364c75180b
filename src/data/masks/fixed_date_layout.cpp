#include "data/masks/fixed_date_layout.hpp"

#include <algorithm>

namespace samovar {

std::optional<FixedDateLayout> FixedDateLayout::of(std::span<const DateToken> tokens, bool fractions) {
  FixedDateLayout layout;
  constexpr std::string_view letters = "yMdHmsS";
  const std::array places{&layout.year_,   &layout.month_,  &layout.day_,     &layout.hour_,
                          &layout.minute_, &layout.second_, &layout.fraction_};
  for (const DateToken& token : tokens) {
    const size_t width = token.count + token.literal.size();
    if (layout.size_ + width > max_size) return std::nullopt;
    if (token.letter == 0) {
      // Java would take a digit or an E for part of the number before it.
      if (std::ranges::any_of(token.literal, [](char c) { return is_digit(c) || c == 'E'; })) return std::nullopt;
      std::ranges::copy(token.literal, &layout.blank_[layout.size_]);
      std::fill_n(&layout.literals_[layout.size_], width, '\xFF');
    } else {
      const size_t field = letters.find(token.letter);
      const bool fits =
          token.letter == 'S' ? width >= 3 && width <= (fractions ? 9 : 3) : width == (field == 0 ? 4 : 2);
      if (field == std::string_view::npos || !fits || *places[field] != absent) return std::nullopt;
      *places[field] = layout.size_;
      if (token.letter == 'S') layout.fraction_size_ = width;
      std::fill_n(&layout.blank_[layout.size_], width, '0');
    }
    layout.size_ += width;
  }
  // A whole date, then no time or one from the hour down to at least the minute.
  const auto is_present = [](const uint32_t* place) { return *place != absent; };
  const auto count = std::ranges::count_if(places, is_present);
  if (count < 3 || count == 4 || !std::ranges::is_partitioned(places, is_present)) return std::nullopt;
  return layout;
}

std::optional<uint32_t> FixedDateLayout::place_of_digit(uint32_t digit) const {
  if (digit < 4) return year_ + digit;
  if (digit >= 14) return digit - 14 < fraction_size_ ? std::optional(fraction_ + digit - 14) : std::nullopt;
  const uint32_t pair = std::array{month_, day_, hour_, minute_, second_}[(digit - 4) / 2];
  return pair == absent ? std::nullopt : std::optional(pair + (digit % 2));
}

}  // namespace samovar
