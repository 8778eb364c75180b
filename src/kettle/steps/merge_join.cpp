#include "kettle/keys.hpp"

namespace samovar::kettle {
namespace {

enum class JoinType { Inner, Left, Right, Full };

struct Options {
  StepName left, right;
  std::vector<InputField> left_key, right_key;
  JoinType type = JoinType::Inner;

  static void describe(OptionSet<Options>& set) {
    using enum JoinType;
    set.add("left", &Options::left).tag("step1").required().doc("Step with the first rows.");
    set.add("right", &Options::right).tag("step2").required().doc("Step with the second rows.");
    set.add("left_key", &Options::left_key)
        .tag("keys_1/key")
        .doc("Key fields of the first. Their order and case rules count for both.");
    set.add("right_key", &Options::right_key).tag("keys_2/key").doc("Key fields of the second.");
    set.add("type", &Options::type,
            {{"INNER", Inner}, {"LEFT OUTER", Left}, {"RIGHT OUTER", Right}, {"FULL OUTER", Full}})
        .tag("join_type")
        .required()
        .doc("Which rows without a match are kept.");
  }
};

void bind(const Options& options, StepContext& step) {
  const auto keeps = [&](JoinType own) { return options.type == own || options.type == JoinType::Full; };
  Side left{step.input_from(options.left), {}, keeps(JoinType::Left)};
  Side right{step.input_from(options.right), {}, keeps(JoinType::Right)};
  match_keys(step, left, options.left_key, right, options.right_key);
  step.emit(merge_join(step, left, right));
}

const Step registration = define_step("MergeJoin", bind)
                              .doc(
                                  "Joins two streams on equal keys, in the order of the keys. Null matches null. An "
                                  "input that is not sorted is sorted first.");

}  // namespace
}  // namespace samovar::kettle
