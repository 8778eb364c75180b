#include "kettle/branches.hpp"
#include "kettle/condition.hpp"

namespace samovar::kettle {
namespace {

struct Key : Condition {
  std::string text;
  static void describe(OptionSet<Key>& set) {
    set.add("left", &Key::left).tag("name").doc("Field to test.");
    set.add("function", &Key::test, test_names()).tag("condition").doc("The test.");
    set.add("right", &Key::right).tag("field").doc("Field to compare it with.");
    set.add("value", &Key::text).doc("Text to compare it with.");
  }
};

struct Options {
  Condition condition;
  std::vector<Key> keys;
  StepName if_true, if_false;
  static void describe(OptionSet<Options>& set) {
    set.add("condition", &Options::condition).tag("compare/condition").doc("What a row must meet.");
    set.add("keys", &Options::keys).tag("compare/key").doc("The oldest form of the condition: any of these tests.");
    set.add("if_true", &Options::if_true)
        .tag("send_true_to")
        .doc("Step for the rows that meet it. With neither step, they take all hops.");
    set.add("if_false", &Options::if_false).tag("send_false_to").doc("Step for the other rows.");
  }
};

void bind(const Options& options, StepContext& step) {
  Condition condition = options.condition;
  for (const Key& key : options.keys) {
    Condition& part = condition.parts.emplace_back(key);
    part.link = Condition::Link::Or;
    part.value.text = key.text;
  }
  emit_filtered(step, bind_condition(condition, step.fields(), step.settings()), options.if_true, options.if_false);
}

const Step registration = define_step("FilterRows", bind).stateless().doc("Keeps or routes rows by a condition.");

}  // namespace
}  // namespace samovar::kettle
