#include "clover/dictionary.hpp"

#include "clover/values.hpp"

namespace samovar::clover {
namespace {

struct Options {
  std::string type, content_type, value;
  bool is_input = false, is_required = false;
  static void describe(OptionSet<Options>& set) {
    set.add("type", &Options::type).required();
    set.add("contentType", &Options::content_type);
    set.add("value", &Options::value).tag("dictval.value").tag("value");
    set.add("input", &Options::is_input);
    set.add("required", &Options::is_required);
  }
};

class Entry final : public ScriptEntry {
 public:
  Entry(FieldMetadata metadata, Column value) : metadata_(std::move(metadata)), value_(std::move(value)) {}

  const FieldMetadata& metadata() const override { return metadata_; }
  Column get() override {
    const std::scoped_lock lock(mutex_);
    return value_;
  }
  void set(Column value) override {
    const std::scoped_lock lock(mutex_);
    value_ = std::move(value);
  }

 private:
  const FieldMetadata metadata_;
  std::mutex mutex_;
  Column value_;
};

FieldMetadata field_of(std::string_view name, const Options& options) {
  using enum FieldType;
  static const std::map<std::string, FieldType> types = {{"string", String},
                                                         {"integer", Integer},
                                                         {"long", Long},
                                                         {"number", Number},
                                                         {"decimal", Decimal},
                                                         {"date", Date},
                                                         {"boolean", Boolean},
                                                         {"byte", Byte},
                                                         {"cbyte", Byte},
                                                         {"object", Byte},
                                                         {"readable.channel", Byte},
                                                         {"writable.channel", Byte}};
  constexpr int decimal_length = 64, decimal_scale = 32;
  FieldMetadata field{.name = std::string(name), .null_values = {""}, .length = decimal_length, .scale = decimal_scale};
  if (options.type == "list") field.container = Container::List;
  if (options.type == "map") field.container = Container::Map;
  const std::string& word = field.container == Container::Single ? options.type : options.content_type;
  const auto type = types.find(word.empty() ? "string" : word);
  if (type == types.end())
    throw unsupported("the dictionary entry {} has the type {}, which is not supported", shown(name), shown(word));
  field.type = type->second;
  if (field.type == Date) field.format = "yyyy-MM-dd HH:mm:ss";
  return field;
}

std::shared_ptr<Entry> make_entry(const NodeContext& node, std::string_view name, const XmlElement& element) {
  const Parameters& parameters = node.graph().parameters;
  const auto options = load_options<Options>(element, parameters.source());
  FieldMetadata field = field_of(name, options);
  const std::string reference = fmt::format("${{dictionary.{}}}", name), given = parameters.expand(reference);
  FieldMetadata first = field;
  if (given != reference || !options.value.empty()) first.default_value = given == reference ? options.value : given;
  if (options.is_input && options.is_required && !first.default_value)
    throw environment("the dictionary entry {0} needs a value\n  Pass -p dictionary.{0}=VALUE.", name);
  if (field.type == FieldType::Decimal && first.default_value)
    first.scale = Decimal::parse(*first.default_value).value_or(Decimal()).scale();
  return std::make_shared<Entry>(std::move(field), default_value(first, node.settings())->value);
}

}  // namespace

std::shared_ptr<ScriptEntry> dictionary_entry(const NodeContext& node, std::string_view name) {
  std::vector<std::string> known;
  for (const XmlElement* entry : node.graph().document.root.all("Global/Dictionary/Entry")) {
    if (known.emplace_back(node.graph().attribute(*entry, "name")) != name) continue;
    return node.shared<Entry>("entry " + known.back(), [&] {
      return at_place({.line = entry->line}, [&] { return make_entry(node, name, *entry); });
    });
  }
  throw invalid("the dictionary has no entry {}.{}", shown(name), suggestion(name, known));
}

std::shared_ptr<ScriptEntry> file_entry(const NodeContext& node, std::string_view name) {
  const auto is_named = [&](const XmlElement* entry) { return node.graph().attribute(*entry, "name") == name; };
  if (std::ranges::any_of(node.graph().document.root.all("Global/Dictionary/Entry"), is_named))
    return dictionary_entry(node, name);
  return node.shared<Entry>(fmt::format("entry {}", name),
                            [&] { return make_entry(node, name, {.attributes = {{"type", "byte"}}}); });
}

std::shared_ptr<ScriptEntry> script_entry(NodeContext& node, std::string_view name) {
  return dictionary_entry(node, name);
}

}  // namespace samovar::clover
