#include "operators/sort.hpp"

#include "clover/component.hpp"
#include "clover/keys.hpp"
#include "operators/project.hpp"
#include "operators/sequential.hpp"

namespace samovar::clover {
namespace {

struct Options {
  InputField key;
  std::string order, locale;
  bool uses_locale = false, is_case_sensitive = true;
  static void describe(OptionSet<Options>& set) {
    set.add("sortKey", &Options::key)
        .required()
        .doc("Fields between semicolons, each perhaps with (a) or (d) after it.");
    set.add("sortOrder", &Options::order)
        .doc("A or D, for ascending or descending: one for all fields, or one for each.");
    set.add("locale", &Options::locale).doc("Compares text by the rules of this language.");
    set.add("useI18N", &Options::uses_locale).doc("SORT only: compares text by the rules of a language.");
    set.add("caseSensitive", &Options::is_case_sensitive)
        .doc("EXT_SORT only: whether those rules tell capitals apart.");
  }
};

bool is_descending(std::string_view word) { return word.find_first_of("Aa") != 0; }

Key key_for(const Options& options, const NodeContext& node, const Fields& fields, const std::string& locale) {
  const Metadata& metadata = node.input().metadata;
  const std::vector<std::string> orders = key_parts(options.order);
  Key key;
  for (const std::string& part : key_parts(options.key.text)) {
    const size_t bracket = part.ends_with(')') ? part.find('(') : std::string::npos;
    const size_t column = at_place(options.key.place, [&] { return metadata.require(part.substr(0, bracket)); });
    Ordering ordering = ordering_of(metadata.fields[column], locale, options.is_case_sensitive ? 2 : 1);
    if (!orders.empty()) {
      ordering.descending =
          is_descending(orders[node.version() == Version::V23 ? 0 : std::min(key.size(), orders.size() - 1)]);
    } else if (bracket != std::string::npos) {
      ordering.descending = is_descending(part.substr(bracket + 1));
    }
    key.push_back({fields[column].value, ordering});
  }
  if (key.empty()) throw invalid("it names no field").at(options.key.place);
  return key;
}

void emit_sorted(const Options& options, NodeContext& node, const std::string& locale) {
  const Stream& input = node.input().stream;
  Key key = key_for(options, node, node.fields(input), locale);
  if (node.version() == Version::V4 || !key.front().ordering.descending) return node.broadcast(sort(node, input, key));
  // 2.3 reverses an ascending sort, and so also its ties.
  const Stream numbered = number_rows(node, input, {"arrival", Type::Integer});
  Fields fields = node.fields(numbered);
  key.push_back({fields[input.schema.size()].value, {.descending = true}});
  fields.remove(input.schema.size());
  node.broadcast(project(node, sort(node, numbered, key), fields));
}

void bind_sort(const Options& options, NodeContext& node) {
  const std::string& locale = options.locale.empty() ? node.settings().locale : options.locale;
  emit_sorted(options, node, options.uses_locale ? locale : "");
}

void bind_ext_sort(const Options& options, NodeContext& node) {
  emit_sorted(options, node, node.version() == Version::V4 ? options.locale : "");
}

const Component in_memory =
    define_component("SORT", bind_sort).ports(1, ComponentType::any_number).keeps_metadata().doc("Sorts records.");
const Component external = define_component("EXT_SORT", bind_ext_sort)
                               .also("FAST_SORT")
                               .ports(1, ComponentType::any_number)
                               .keeps_metadata()
                               .doc("Sorts records. Both sorts spill past the memory budget.");

}  // namespace
}  // namespace samovar::clover
