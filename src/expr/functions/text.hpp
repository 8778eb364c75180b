#pragma once

#include "expr/expression.hpp"

// Functions that take `out` append to it. Lengths and positions are integers, and count UTF-16 units from 0.
namespace samovar::fn {

using TextFunction = void (*)(std::string& out, std::string_view text);
// For a function that never fails.
Expr map_text(std::string name, TextFunction function, const Expr& text);

void upper_case(std::string& out, std::string_view text);
void lower_case(std::string& out, std::string_view text);
Expr upper_case(const Expr& text);
Expr lower_case(const Expr& text);
// A capital after anything but a letter, a digit or "_", and small letters elsewhere.
void capitalise(std::string& out, std::string_view text);

// As Java's String.trim: without blanks and control characters at its ends.
std::string_view java_trimmed(std::string_view text);

// Letters and their accents as single characters, where Unicode has such (NFC).
void compose(std::string& out, std::string_view text);
// Takes characters apart (NFD), and drops the accents of U+0300 to U+036F.
void remove_accents(std::string& out, std::string_view text);

void reverse(std::string& out, std::string_view text);
// Digits of any script.
void keep_digits(std::string& out, std::string_view text);
void remove_digits(std::string& out, std::string_view text);
// `characters` are ASCII.
Expr remove_characters(const Expr& text, std::string_view characters);

// These throw where the result would pass the limit on a value's size.
void repeat(std::string& out, std::string_view text, int64_t count);
// Up to `length`, with as much of the repeated filler as fits. A longer text stays as it is.
void pad_left(std::string& out, std::string_view text, std::string_view filler, int64_t length);
void pad_right(std::string& out, std::string_view text, std::string_view filler, int64_t length);
// An empty `from` is found between all characters, as in Java.
void replace_text(std::string& out, std::string_view text, std::string_view from, std::string_view to);
void require_text_size(size_t bytes);

// The same bytes as a binary value.
Expr as_binary(const Expr& text);

Expr concatenate(std::vector<Expr> texts);
Expr length(const Expr& text);
// Both ends are cut to the text.
Expr slice(const Expr& text, const Expr& begin, const Expr& end);
Expr index_of(const Expr& text, const Expr& part, const Expr& from);
Expr replace_text(const Expr& text, const Expr& from, const Expr& to);
Expr repeat(const Expr& text, const Expr& count);
Expr contains(const Expr& text, const Expr& part);
Expr starts_with(const Expr& text, const Expr& part);
Expr ends_with(const Expr& text, const Expr& part);

}  // namespace samovar::fn
