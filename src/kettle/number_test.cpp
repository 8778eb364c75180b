#include "kettle/number_test.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "data/java_double.hpp"
#include "document/variables.hpp"

namespace samovar::kettle {

void NumberTest::describe(OptionSet<NumberTest>& set) {
  using enum Kind;
  set.add("successnumbercondition", &NumberTest::kind,
          {{"equal", Equal},
           {"different", Different},
           {"smaller", Smaller},
           {"smallequal", SmallerOrEqual},
           {"greater", Greater},
           {"greaterequal", GreaterOrEqual},
           {"between", Between},
           {"inlist", InList},
           {"notinlist", NotInList}})
      .lenient()
      .doc("How a number or date is compared.");
  set.add("comparevalue", &NumberTest::other).variables().doc("What it is compared with. A list has commas.");
  set.add("minvalue", &NumberTest::lowest).variables().doc("The lowest value for `between`.");
  set.add("maxvalue", &NumberTest::highest).variables().doc("The highest.");
}

bool NumberTest::holds(double value, const std::function<double(const std::string&)>& read) const {
  switch (kind) {
    case Kind::Equal:
      return value == read(other);
    case Kind::Different:
      return value != read(other);
    case Kind::Smaller:
      return value < read(other);
    case Kind::SmallerOrEqual:
      return value <= read(other);
    case Kind::Greater:
      return value > read(other);
    case Kind::GreaterOrEqual:
      return value >= read(other);
    case Kind::Between:
      if (read(lowest) > read(highest))
        throw invalid("the minimum {} is above the maximum {}", shown(lowest), shown(highest));
      return value >= read(lowest) && value <= read(highest);
    default:
      return std::ranges::any_of(list_items(other), [&](const std::string& item) { return value == read(item); }) ==
             (kind == Kind::InList);
  }
}

double read_number(const std::string& text) {
  if (const std::optional<double> number = parse_java_double(text)) return *number;
  require_no_variables(text);
  throw invalid("{} is not a number", shown(text));
}

std::vector<std::string> list_items(const std::string& list) {
  std::vector<std::string> items = split(list, ",");
  while (items.size() > 1 && items.back().empty()) items.pop_back();
  for (std::string& item : items) item = std::string(trimmed(item));
  return items;
}

}  // namespace samovar::kettle
