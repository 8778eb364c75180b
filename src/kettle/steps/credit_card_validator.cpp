#include "data/digits.hpp"
#include "expr/functions/apply.hpp"
#include "expr/functions/text.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  InputField field;
  std::string result, brand, error;
  bool keeps_digits = false;
  static void describe(OptionSet<Options>& set) {
    set.add("field", &Options::field).tag("fieldname").required().doc("Field with the card number.");
    set.add("only_digits", &Options::keeps_digits).tag("onlydigits").doc("Ignores all but its digits.");
    set.add("result", &Options::result)
        .tag("resultfieldname")
        .variables()
        .required()
        .doc("New field for whether its check digit is right.");
    set.add("brand", &Options::brand).tag("cardtype").variables().doc("New field for the brand of a valid card.");
    set.add("error", &Options::error).tag("notvalidmsg").variables().doc("New field for what is wrong.");
  }
};

// The names and messages are values in users' data, so they are Kettle's, slips included.
struct Brand {
  std::string_view name, prefixes;
  std::vector<size_t> lengths;  // None means any.
  std::string_view message;
};

// The first brand with the number's prefix decides.
const Brand* brand_of(std::string_view number) {
  static const std::vector<Brand> brands = {
      {"Switch", "4903 4905 4911 4936 6333 6759", {16, 18, 19}, "Not a valid number for SWITCH"},
      {"Laser", "6304 6706 6771 6709", {16, 17, 18, 19}, "Not a valid LASER"},
      {"Visa", "4", {13, 16}, "Not a valid number for Visa."},
      {"Mastercard", "51 52 53 54 55", {16}, "Not a valid number for Mastercard."},
      {"American Express", "34 37", {15}, "Not a valid number for American Express."},
      {"En Route", "2014 2149", {15}, "Not a valid number for En Route."},
      {"Diner's CLub/Carte Blanche",
       "36 38 300 301 302 303 304 305",
       {14},
       "Not a valid number for Diners CLub/Carte Blanche."},
      {"Discover", "6011", {16}, "Not a valid number for Discover"},
      {"JCB1", "3", {16}, "Not a valid number for JCB1"},
      {"JCB2", "2131 1800", {15}, "Not a valid number for JCB2"},
      {"BankCard", "5610", {16}, "Not a valid number for BankCard"},
      {"Maestro", "5018 5020 5038 6761 6763", {12, 13, 14, 15, 16, 17, 18, 19}, "Not a valid number for MAESTRO"},
      {"Solo", "6334 6767", {16, 18, 19}, "Not a valid number for SOLO"},
      {"Airplus", "192 122", {}, "Not a valid AIRPLUS"},
      {"Voyager", "8699", {15}, "Not a valid VOYAGER"},
  };
  if (!std::ranges::all_of(number, is_digit)) return nullptr;
  for (const Brand& brand : brands) {
    for (size_t at = 0, end = 0; end != std::string_view::npos; at = end + 1) {
      end = brand.prefixes.find(' ', at);
      if (!number.starts_with(brand.prefixes.substr(at, end - at))) continue;
      return brand.lengths.empty() || std::ranges::count(brand.lengths, number.size()) > 0 ? &brand : nullptr;
    }
  }
  return nullptr;
}

// Luhn's check.
bool is_valid(std::optional<std::string_view> number) {
  if (!number || number->size() < 4 || !std::ranges::all_of(*number, is_digit)) return false;
  size_t sum = 0;
  for (size_t back = 0; back < number->size(); ++back) {
    const int digit = (number->rbegin()[back] - '0') << (back % 2);
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 == 0;
}

std::optional<std::string_view> brand_name(std::string_view number) {
  const Brand* brand = is_valid(number) ? brand_of(number) : nullptr;
  return brand == nullptr ? std::nullopt : std::optional(brand->name);
}

std::optional<std::string_view> fault(std::optional<std::string_view> number) {
  if (is_valid(number)) return std::nullopt;
  if (!number || number->empty()) return "Card number cannot be blank!";
  if (number->find_first_not_of("0123456789.- \t\n\v\f\r") != std::string_view::npos)
    return "Credit card number can only contain numbers";
  const Brand* brand = brand_of(*number);
  return brand == nullptr ? "This card is not valid!" : brand->message;
}

void bind(const Options& options, StepContext& step) {
  Fields fields = step.fields();
  Expr number = fields.as(Type::String, require(fields, options.field));
  if (options.keeps_digits) number = fn::map_text("digits", fn::keep_digits, number);
  fields.append({options.result, Type::Boolean}, fn::apply("is_card_number", is_valid, number));
  if (!options.brand.empty()) fields.append({options.brand, Type::String}, fn::apply("card_brand", brand_name, number));
  if (!options.error.empty()) fields.append({options.error, Type::String}, fn::apply("card_fault", fault, number));
  step.emit(fields);
}

const Step registration = define_step("CreditCardValidator", bind)
                              .stateless()
                              .rejects("CreditCardValidator001")
                              .doc("Checks the number of a payment card.");

}  // namespace
}  // namespace samovar::kettle
