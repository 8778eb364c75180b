#include "base/strings.hpp"
#include "clover/record_keys.hpp"
#include "operators/order_check.hpp"

namespace samovar::clover {
namespace {

struct Options {
  InputField key;
  std::string order = "A", locale;
  bool is_unique = false, uses_locale = false, nulls_are_equal = true;

  static void describe(OptionSet<Options>& set) {
    set.add("sortKey", &Options::key).required().doc("Fields, each perhaps with (a) or (d) after it.");
    set.add("sortOrder", &Options::order).doc("A or D: the direction of the fields that name none.");
    set.add("uniqueKeys", &Options::is_unique).doc("No key may come twice.");
    set.add("equalNULL", &Options::nulls_are_equal).doc("Otherwise a key with a null repeats no other.");
    set.add("useI18N", &Options::uses_locale).doc("Compares text by the rules of a language.");
    set.add("locale", &Options::locale).doc("That language.");
  }
};

void bind(const Options& options, NodeContext& node) {
  const Records& input = node.input();
  KeyFields fields = key_fields(input.metadata, options.key);
  for (KeyField& field : fields) {
    field.direction = (field.direction == 0 ? fold_case(options.order).front() : field.direction) == 'a' ? 'a' : 'd';
  }
  const std::string& locale = options.locale.empty() ? node.settings().locale : options.locale;
  Side side{input.stream, key_on(input, fields, options.uses_locale ? locale : "")};
  if (options.is_unique && !options.nulls_are_equal) side = with_distinct_nulls(node, side.stream, side.key);
  const Stream rows = require_order(node, side.stream, {{side.key}}, options.is_unique);
  node.broadcast(first_fields(node, rows, input.metadata.fields.size()));
}

const Component registration = define_component("SEQUENCE_CHECKER", bind)
                                   .ports(1, ComponentType::any_number)
                                   .keeps_metadata()
                                   .doc("Fails the graph at a record that is out of order.");

}  // namespace
}  // namespace samovar::clover
