#include "expr/regex/java_regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "data/digits.hpp"
#include "expr/functions/text.hpp"

namespace samovar {
namespace {

constexpr uint32_t most_backtracking = 50'000'000;
constexpr size_t most_groups = 1000, largest_stack = size_t{64} << 20;

// What a thread needs to match.
struct Workspace {
  Workspace() {
    if (data == nullptr || context == nullptr) throw std::bad_alloc();
    pcre2_set_match_limit(context, most_backtracking);
    pcre2_set_heap_limit(context, largest_stack >> 10);
    pcre2_jit_stack_assign(context, nullptr, stack);
  }
  Workspace(const Workspace&) = delete;
  ~Workspace() {
    pcre2_match_data_free(data);
    pcre2_match_context_free(context);
    pcre2_jit_stack_free(stack);
  }

  pcre2_match_data* data = pcre2_match_data_create(most_groups + 1, nullptr);
  pcre2_match_context* context = pcre2_match_context_create(nullptr);
  pcre2_jit_stack* stack = pcre2_jit_stack_create(size_t{32} << 10, largest_stack, nullptr);
  const size_t* bounds = pcre2_get_ovector_pointer(data);
};

PCRE2_SPTR bytes_of(const char* text) { return reinterpret_cast<PCRE2_SPTR>(text == nullptr ? "" : text); }

std::string message_of(int error) {
  std::array<char, 256> text{};
  pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(text.data()), text.size());
  return text.data();
}

size_t next_character(std::string_view text, size_t at) {
  do {
    ++at;
  } while (at < text.size() && (text[at] & 0xC0) == 0x80);
  return at;
}

}  // namespace

std::optional<std::string_view> JavaRegex::Match::group(std::string_view text, size_t number) const {
  if (2 * number >= bounds.size() || bounds[2 * number] == PCRE2_UNSET) return std::nullopt;
  return text.substr(bounds[2 * number], bounds[(2 * number) + 1] - bounds[2 * number]);
}

JavaRegex::JavaRegex(std::string_view pattern, Extent extent) : source_(pattern) {
  try {
    translation_ = regex::translate(pattern);
    if (extent == Extent::Whole) translation_ = {.pattern = "\\A(?:" + translation_.pattern + ")\\z"};
    if (has_shortcut()) return;
    int error = 0;
    size_t offset = 0;
    const std::string& text = translation_.pattern;
    code_.reset(pcre2_compile(bytes_of(text.data()), text.size(), PCRE2_UTF, &error, &offset, nullptr),
                pcre2_code_free);
    if (!code_) {
      // Java allows these, and PCRE2 does not.
      const bool is_our_gap =
          error == PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH || error == PCRE2_ERROR_PATTERN_TOO_LARGE;
      throw Error(is_our_gap ? ErrorKind::Unsupported : ErrorKind::Invalid, message_of(error));
    }
    uint32_t groups = 0;
    pcre2_pattern_info(code_.get(), PCRE2_INFO_CAPTURECOUNT, &groups);
    groups_ = groups;
    if (groups_ > most_groups) throw invalid("it has more groups than the limit of {}", most_groups);
    is_compiled_ = pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE) == 0;
  } catch (Error& error) {
    error.message = fmt::format("the regular expression {} cannot be used: {}", shown(pattern), error.message);
    throw;
  }
}

std::string JavaRegex::quote(std::string_view literal) {
  return "\\Q" + replace_all(literal, "\\E", R"(\E\\E\Q)") + "\\E";
}

inline bool JavaRegex::find_by_shortcut(std::string_view text, size_t from, Bounds& found) const {
  if (const std::optional<std::string>& literal = translation_.literal) {
    const size_t begin = text.find(*literal, from);
    found = {begin, begin + literal->size()};
    return begin != std::string_view::npos;
  }
  const regex::ByteClass& bytes = *translation_.byte_class;
  const auto holds = [&](size_t at) { return bytes.holds[static_cast<uint8_t>(text[at])]; };
  while (from < text.size() && !holds(from)) ++from;
  if (from >= text.size()) return false;
  size_t end = next_character(text, from);
  while (bytes.repeats && end < text.size() && holds(end)) ++end;
  found = {from, end};
  return true;
}

JavaRegex::Match JavaRegex::find(std::string_view text, size_t from) const {
  if (from > text.size()) return {};
  if (has_shortcut()) {
    thread_local Bounds found;
    return find_by_shortcut(text, from, found) ? Match{found} : Match{};
  }
  thread_local const Workspace space;
  const int pairs = (is_compiled_ ? pcre2_jit_match : pcre2_match)(code_.get(), bytes_of(text.data()), text.size(),
                                                                   from, PCRE2_NO_UTF_CHECK, space.data, space.context);
  if (pairs == PCRE2_ERROR_NOMATCH) return {};
  if (pairs < 0)
    throw invalid("the regular expression {} passes the limit on backtracking for {}", shown(source_), shown(text));
  return {{space.bounds, 2 * static_cast<size_t>(pairs)}};
}

void JavaRegex::expand(std::string& out, std::string_view text, Match match, std::string_view replacement) const {
  const auto wrong = [&](std::string_view why) { return invalid("the replacement {} {}", shown(replacement), why); };
  for (size_t i = 0; i < replacement.size(); ++i) {
    const char c = replacement[i];
    if (c != '$' && c != '\\') {
      out += c;
      continue;
    }
    if (++i == replacement.size()) throw wrong(fmt::format("ends with {0}; write \\{0} for that character", c));
    if (c == '\\') {
      out += replacement[i];
      continue;
    }
    size_t group = groups_ + 1;
    if (is_digit(replacement[i])) {
      const auto longer = [&] { return (group * 10) + replacement[i + 1] - '0'; };
      group = replacement[i] - '0';
      for (; i + 1 < replacement.size() && is_digit(replacement[i + 1]) && longer() <= groups_; ++i) group = longer();
    } else if (const size_t end = replacement.find('}', i); replacement[i] == '{' && end != replacement.npos && code_) {
      const std::string name(replacement.substr(i + 1, end - i - 1));
      group = pcre2_substring_number_from_name(code_.get(), bytes_of(name.c_str()));
      i = end;
    }
    if (group > groups_) throw wrong("has a $ that names no group; write \\$ for that character");
    out += match.group(text, group).value_or("");
  }
}

bool JavaRegex::replace(std::string& out, std::string_view text, std::string_view replacement, bool all) const {
  Match match = find(text);
  if (!match) return false;
  size_t copied = 0;
  while (match) {
    const size_t begin = match.bounds[0], end = match.bounds[1];
    out += text.substr(copied, begin - copied);
    expand(out, text, match, replacement);
    fn::require_text_size(out.size());
    copied = end;
    match = all ? find(text, begin == end ? next_character(text, end) : end) : Match{};
  }
  out += text.substr(copied);
  return true;
}

std::vector<std::string_view> JavaRegex::split(std::string_view text, int64_t limit) const {
  std::vector<std::string_view> parts;
  size_t start = 0;
  for (Match match = find(text); match && std::ssize(parts) + 1 != limit;) {
    const size_t begin = match.bounds[0], end = match.bounds[1];
    if (end > 0) parts.push_back(text.substr(start, begin - start));
    start = end;
    match = find(text, begin == end ? next_character(text, end) : end);
  }
  parts.push_back(text.substr(start));
  while (limit == 0 && !text.empty() && !parts.empty() && parts.back().empty()) parts.pop_back();
  return parts;
}

}  // namespace samovar
