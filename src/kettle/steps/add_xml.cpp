#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "expr/lift_texts.hpp"
#include "formats/xml/escaping.hpp"
#include "kettle/xml_field.hpp"

namespace samovar::kettle {
namespace {

struct AddedField : XmlField {
  std::string null_text, owner;
  bool is_attribute = false;
  static void describe(OptionSet<AddedField>& set) {
    XmlField::describe(set);
    set.add("nullif", &AddedField::null_text).doc("Text to write for null.");
    set.add("attribute", &AddedField::is_attribute).doc("Writes an attribute instead of an element.");
    set.add("attributeParentName", &AddedField::owner)
        .doc("An earlier element that gets the attribute. Otherwise the top one does.");
  }
};

struct Options {
  std::string encoding = "UTF-8", target, root;
  bool omits_header = false, omits_nulls = false;
  std::vector<AddedField> fields;
  static void describe(OptionSet<Options>& set) {
    set.add("encoding", &Options::encoding).doc("Encoding that the text declares. Other characters become references.");
    set.add("valueName", &Options::target).required().doc("New field for the XML.");
    set.add("xml_repeat_element", &Options::root)
        .required()
        .doc("Name of the top element. A field with that name is its text.");
    set.add("omitXMLheader", &Options::omits_header).tag("file/omitXMLheader").doc("Leaves out the XML declaration.");
    set.add("omitNullValues", &Options::omits_nulls)
        .tag("file/omitNullValues")
        .doc("Leaves out the fields that are null.");
    set.add("fields", &Options::fields).tag("fields/field").doc("The fields to write.");
  }
};

// Joins the fields' escaped texts, of which the nulls are left out.
class Markup {
 public:
  explicit Markup(const Options& options)
      : start_((options.omits_header ? "" : xml::declaration(options.encoding)) + "<" + options.root),
        root_(options.root) {
    for (const AddedField& field : options.fields) {
      Part part{field.xml_name(), field.is_attribute};
      at_place(field.field.place, [&] { xml::require_name(part.name); });
      for (size_t i = 0; i < parts_.size() && field.is_attribute; ++i) {
        if (parts_[i].is_attribute || parts_[i].name != field.owner || field.owner == root_) continue;
        part.owners.push_back(i);
        parts_[i].may_have_attributes = true;
      }
      if (field.is_attribute) attributes_.insert(attributes_.begin(), parts_.size());
      parts_.push_back(std::move(part));
    }
    std::ranges::stable_sort(attributes_, {}, [&](size_t i) { return parts_[i].name; });
  }

  void operator()(std::string& out, TextValues values) const {
    out = start_;
    add_attributes(out, values, top);
    bool is_empty = true;
    for (size_t i = 0; i < parts_.size(); ++i) {
      const Part& part = parts_[i];
      const std::optional<std::string_view>& value = values[i];
      if (part.is_attribute || !value) continue;
      if (std::exchange(is_empty, false)) out += '>';
      if (part.name == root_) {
        out += *value;
        continue;
      }
      (out += '<') += part.name;
      if (part.may_have_attributes) add_attributes(out, values, i);
      ((((out += '>') += *value) += "</") += part.name) += '>';
    }
    is_empty ? out += "/>" : ((out += "</") += root_) += '>';
  }

 private:
  static constexpr size_t top = SIZE_MAX;

  struct Part {
    std::string name;
    bool is_attribute, may_have_attributes = false;
    std::vector<size_t> owners;  // The first of these that is written gets the attribute.
  };

  void add_attributes(std::string& out, TextValues values, size_t element) const {
    std::string_view last;
    for (const size_t i : attributes_) {
      const Part& part = parts_[i];
      const std::optional<std::string_view>& value = values[i];
      const auto owner = std::ranges::find_if(part.owners, [&](size_t other) { return values[other].has_value(); });
      if (!value || (owner == part.owners.end() ? top : *owner) != element || part.name == last) continue;
      last = part.name;
      ((((out += ' ') += part.name) += "=\"") += *value) += '"';
    }
  }

  std::string start_, root_;
  std::vector<Part> parts_;
  std::vector<size_t> attributes_;  // By name. Of two with one name the later, which wins, comes first.
};

Expr field_text(const AddedField& listed, const Operand& operand, const ValueSettings& settings) {
  const auto& [field, value] = operand;
  const bool has_own_mask = is_temporal(field.type) ? !listed.mask.empty() : is_numeric(field.type);
  if (!has_own_mask)
    return convert(value, Type::String, field.type == Type::Binary ? Format{.encoding = "UTF-8"} : field.format,
                   settings);
  Format format;
  listed.apply_to(format);
  if (format.mask.empty()) format.mask = "#,##0.###";  // Java's default, not Kettle's.
  return convert(field.type == Type::Timestamp ? convert(value, Type::Date, {}, settings) : value, Type::String, format,
                 settings);
}

void bind(const Options& options, StepContext& step) {
  xml::require_name(options.root);
  const xml::Escaper escaper(xml::Escaper::Style::Tree, options.encoding);
  Fields fields = step.fields();
  std::vector<Expr> texts;
  for (const AddedField& listed : options.fields) {
    const Operand operand = require(fields, listed.field);
    const Expr text = at_place(listed.field.place, [&] { return field_text(listed, operand, step.settings()); });
    const Expr for_null = options.omits_nulls ? null_of(Type::String) : constant_text_of(listed.null_text);
    const Expr value = choose(fn::is_null(operand.value, step.settings().empty_is_null), for_null, text);
    texts.push_back(for_field(listed.field.text, escaper.escaped(value, listed.is_attribute)));
  }
  fields.append({options.target}, lift_texts("xml_element", Purity::Total, Markup(options), texts));
  step.emit(fields);
}

const Step registration = define_step("AddXML", bind).stateless().doc("Makes an XML element from a row's fields.");

}  // namespace
}  // namespace samovar::kettle
