#include "data/column_builder.hpp"
#include "expr/functions/java_text.hpp"
#include "formats/xml/grafting.hpp"
#include "kettle/file_list.hpp"
#include "operators/sequential.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  std::string result, path, encoding = "UTF-8";
  StepName target_step, source_step;
  InputField target_field, source_field, key_field;
  bool is_keyed = false, omits_header = false, omits_empty = false;
  static void describe(OptionSet<Options>& set) {
    set.add("valueXMLfield", &Options::result).required().doc("New field for the joined XML.");
    set.add("targetXMLstep", &Options::target_step)
        .required()
        .doc("Step whose first row holds the document to add to.");
    set.add("targetXMLfield", &Options::target_field).required().doc("Field with that document.");
    set.add("sourceXMLstep", &Options::source_step).required().doc("Step whose rows hold the parts to add.");
    set.add("sourceXMLfield", &Options::source_field).required().doc("Field with those parts.");
    set.add("targetXPath", &Options::path).required().doc("XPath of the element that gets them.");
    set.add("complexJoin", &Options::is_keyed).doc("A ? in that path stands for a field of the part's row.");
    set.add("joinCompareField", &Options::key_field).doc("That field.");
    set.add("encoding", &Options::encoding).doc("Encoding that the text declares. Other characters become references.");
    set.add("omitXMLHeader", &Options::omits_header).doc("Leaves out the XML declaration.");
    set.add("omitNullValues", &Options::omits_empty)
        .doc("Leaves out the elements that have neither attributes nor content.");
  }
};

// A "?" becomes a variable, so that a key cannot change the path.
std::string with_variable(std::string_view path) {
  std::string result;
  while (true) {
    const size_t start = path.find_first_of("'\""),
                 end = start == std::string::npos ? start : path.find(path[start], start + 1);
    result += replace_all(path.substr(0, end == std::string::npos ? end : start), "?", "number($0)");
    if (end == std::string::npos) return result;
    const std::string literal(path.substr(start, end + 1 - start));
    if (literal.find('?') == std::string::npos) {
      result += literal;
    } else {
      result += literal.size() == 3
                    ? "$0 "
                    : "concat(" + replace_all(literal, "?", fmt::format("{0},$0,{0}", literal[0])) + ")";
    }
    path.remove_prefix(end + 1);
  }
}

class XmlJoin final : public Stage {
 public:
  XmlJoin(Options options, xml::Grafting::Rules rules, Expr target, std::vector<Expr> part_and_key)
      : options_(std::move(options)),
        rules_(std::move(rules)),
        target_(std::move(target)),
        part_and_key_(std::move(part_and_key)) {}

  std::string describe() const override { return "add XML at " + options_.path; }

  void run(Ports& ports) override {
    const std::optional<Parcel> targets = ports.read(0);
    if (!targets) return;
    Batch row = targets->slice(0, 1);
    std::optional<xml::Grafting> document;
    const auto require_place = [&](const std::string& key) {
      if (document->finds(key)) return;
      throw invalid("the XPath {} finds no element{}", shown(options_.path),
                    options_.is_keyed ? " for the key " + shown(key) : "");
    };
    for_each_row(ports, row, {target_}, [&](size_t, const std::vector<std::string>& texts) {
      reading(field_place(options_.target_field.text), [&] { document.emplace(rules_, texts[0]); });
    });
    if (!options_.is_keyed) require_place("");
    const std::string place = field_place(options_.source_field.text);
    while (const std::optional<Parcel> parts = ports.read(1)) {
      for_each_row(ports, *parts, part_and_key_, [&](size_t, const std::vector<std::string>& texts) {
        reading(place, [&] {
          require_place(texts[1]);
          document->add(texts[1], texts[0]);
        });
      });
    }
    row.columns.push_back(
        constant_text((options_.omits_header ? "" : xml::declaration(options_.encoding)) + document->markup()));
    ports.emit(std::move(row));
  }

 private:
  Options options_;
  xml::Grafting::Rules rules_;
  Expr target_;
  std::vector<Expr> part_and_key_;
};

void bind(const Options& options, StepContext& step) {
  const Stream targets = step.input_from(options.target_step), parts = step.input_from(options.source_step);
  xml::XPath path = at_place({.option = "targetXPath"}, [&] {
    return xml::parse_xpath(options.is_keyed ? with_variable(options.path) : options.path, 1);
  });
  xml::Grafting::Rules rules{std::move(path), xml::Escaper(xml::Escaper::Style::Tree, options.encoding),
                             options.omits_empty, step.run().memory.limit()};
  const Expr key = options.is_keyed
                       ? fn::java_text(require(step.fields(parts), options.key_field).value, step.settings())
                       : constant_text_of("");
  Schema output = targets.schema;
  output.append({options.result});
  auto join = std::make_unique<XmlJoin>(options, std::move(rules), text_of(step, targets, options.target_field),
                                        std::vector{text_of(step, parts, options.source_field), key});
  step.emit(step.add(std::move(join), {targets, parts}, std::move(output)));
}

const Step registration = define_step("XMLJoin", bind).doc("Adds the XML of many rows to one document.");

}  // namespace
}  // namespace samovar::kettle
