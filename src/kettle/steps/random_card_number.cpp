#include "expr/functions/logic.hpp"
#include "expr/functions/random.hpp"
#include "expr/lift.hpp"
#include "kettle/new_field.hpp"
#include "kettle/step.hpp"
#include "operators/generate.hpp"
#include "operators/hops.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

struct Cards {
  std::string issuer;
  int length = 0, count = 0;

  static void describe(OptionSet<Cards>& set) {
    set.add("cctype", &Cards::issuer).required().doc("The kind of card, such as Visa.");
    set.add("cclen", &Cards::length).variables().required().doc("The number of digits.");
    set.add("ccsize", &Cards::count).variables().required().doc("How many rows to make.");
  }
};

struct Options {
  std::vector<Cards> lines;
  std::string number_field, issuer_field, length_field;

  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::lines).tag("fields/field").required().doc("The cards to make.");
    set.add("cardNumberFieldName", &Options::number_field).required().doc("Field for the number.");
    set.add("cardTypeFieldName", &Options::issuer_field).doc("Field for the kind.");
    set.add("cardLengthFieldName", &Options::length_field).doc("Field for the length.");
  }
};

struct Issuer {
  std::string_view name, lengths, prefixes;
};

constexpr std::array<Issuer, 15> issuers{{
    {"Airplus", "12 13 14 15 16 17 18 19", "122 192"},
    {"American Express", "15", "34 37"},
    {"BankCard", "16", "56"},
    {"Diners", "14", "300 301 302 303 36 38"},
    {"Discover", "16", "6011"},
    {"En Route", "15", "2014 2149"},
    {"JCB1", "15", "1800 2100"},
    {"JCB2", "16", "3088 3096 3112 3158 3337 3528"},
    {"Laser", "16 17 18 19", "6304 6706 6709 6771"},
    {"Maestro", "16", "5020 6"},
    {"MasterCard", "16", "51 52 53 54 55"},
    {"Solo", "16 18 19", "6334 6767"},
    {"Switch", "16 18 19", "4903 4905 4911 4936 564182 633110 6333 6759"},
    {"Visa", "13 16", "4 40240071 4485 4532 4539 4556 4716 4916 4929"},
    {"Voyager", "15", "8699"},
}};

char luhn_digit(std::string_view digits) {
  int sum = 0;
  for (size_t i = 0; i < digits.size(); ++i) {
    const int value = (digits[i] - '0') * ((digits.size() - i) % 2 == 1 ? 2 : 1);
    sum += (value / 10) + (value % 10);
  }
  return static_cast<char>('0' + ((10 - (sum % 10)) % 10));
}

Expr card_number(const Cards& cards) {
  const auto* issuer = std::ranges::find_if(
      issuers, [&](const Issuer& known) { return equals_ignoring_case(known.name, cards.issuer); });
  if (issuer == issuers.end()) throw invalid("{} is not a known kind of card", shown(cards.issuer));
  if (std::ranges::count(split(issuer->lengths, " "), std::to_string(cards.length)) == 0) {
    throw invalid("{} cards do not have {} digits, but one of: {}", issuer->name, cards.length, issuer->lengths);
  }
  const auto write = [prefixes = split(issuer->prefixes, " "), length = cards.length](std::string& out, int64_t choice,
                                                                                      int64_t bits) {
    out = prefixes[static_cast<uint64_t>(choice) % prefixes.size()];
    for (uint64_t rest = bits; std::ssize(out) < length - 1; rest /= 10) out += static_cast<char>('0' + (rest % 10));
    out += luhn_digit(out);
  };
  return lift("card_number", Purity::Total, write, fn::random_integer(), fn::random_integer());
}

void bind(const Options& options, StepContext& step) {
  std::vector<Stream> parts;
  for (const Cards& cards : options.lines) {
    if (cards.count < 0) throw invalid("the count {} is negative", cards.count);
    const Stream blank = repeated_row(step, {}, {}, cards.count);
    Fields fields = step.fields(blank);
    fields.append({options.number_field}, card_number(cards));
    if (!options.issuer_field.empty()) fields.append({options.issuer_field}, constant_text_of(cards.issuer));
    if (!options.length_field.empty())
      fields.append(count_field(options.length_field, step.settings()), fn::integer(cards.length));
    parts.push_back(project(step, blank, fields));
  }
  step.emit(concatenate(step, std::move(parts)));
}

const Step registration =
    define_step("RandomCCNumberGenerator", bind).doc("Emits random card numbers with valid check digits, for tests.");

}  // namespace
}  // namespace samovar::kettle
