#include "clover/keys.hpp"
#include "clover/trees/tree_template.hpp"
#include "clover/writing.hpp"
#include "data/column_builder.hpp"
#include "expr/convert.hpp"
#include "expr/functions/java_text.hpp"
#include "expr/functions/logic.hpp"
#include "formats/json/writer.hpp"

namespace samovar::clover {
namespace {

struct Options : MappingOptions, WriterOptions {
  bool is_one_line = false;
  Options() { charset = "UTF-8"; }
  template <class T>
  static void describe(OptionSet<T>& set) {
    set.add("fileURL", &T::url)
        .tag("fileURL")
        .tag("fileUrl")
        .required()
        .doc("File to write, perhaps in a zip or gzip.");
    MappingOptions::describe(set);
    set.add("charset", &T::charset).doc("Its encoding.");
    set.add("makeDirs", &T::makes_folders).doc("Makes its folder if need be.");
    set.add("omitNewLines", &T::is_one_line)
        .tag("omitNewLines")
        .tag("singleRow")
        .doc("Writes no line breaks and no indentation.");
    set.add("recordsPerFile", &T::records_per_file)
        .doc("Splits the records of the first mapped port. The $ signs in the name count the files.");
    set.add("recordSkip", &T::skipped_records).doc("Records of that port to leave out at the start.");
    set.add("recordCount", &T::most_records).doc("Most records of that port to write. 0 writes all.");
    set.add("partitionKey", &T::partition_key)
        .doc("Fields of that port whose values pick the file. The # signs in the name count the files.");
    set.add("partitionFileTag", &T::partition_tag).doc("keyNameFileTag puts those values in the name instead.");
    set.add("partition", &T::partition_table).doc("Not supported.");
  }
};

struct OldOptions : Options {
  std::string root = "root", default_namespace, namespaces, schema, dtd;
  bool has_root = true, tells_origin = true;
  static void describe(OptionSet<OldOptions>& set) {
    Options::describe(set);
    set.add("rootElement", &OldOptions::root).doc("Name of the top element.");
    set.add("useRootElement", &OldOptions::has_root).doc("Off, each file must get only one record.");
    set.add("rootInfoAttributes", &OldOptions::tells_origin)
        .doc("Gives it attributes for the component, the graph and the time.");
    set.add("rootDefaultNamespace", &OldOptions::default_namespace).doc("Its default namespace.");
    set.add("rootNamespaces", &OldOptions::namespaces).doc("More of them, as in a=\"urn:a\";b=\"urn:b\".");
    set.add("xsdSchemaLocation", &OldOptions::schema).doc("Its xsi:schemaLocation.");
    set.add("dtdSystemId", &OldOptions::dtd).doc("Not supported.");
  }
};

// A null stays one, whatever text the field has for it.
Expr text_of(const NodeContext& node, const Records& records, size_t column, bool is_json) {
  const FieldMetadata& field = records.metadata.fields[column];
  const Expr value = column_at(records.stream.schema, column);
  if (field.container != Container::Single) return null_of(Type::String);
  if (is_json && (is_numeric(value->type) || value->type == Type::Boolean))
    return json::value_text({field.field(), value}, node.settings());
  return fn::null_if(fn::is_null(value), written_text(node, records, column));
}

// Keys compare by value, so they get texts of their own that no format shapes.
void add_keys(TreeTemplate& tree, Nesting& nesting, const ValueSettings& settings) {
  const auto add = [&](size_t input, size_t& column) {
    const Expr value = column_at(nesting.inputs[input].schema, column);
    column = nesting.texts[input].size();
    nesting.texts[input].push_back(
        fn::java_text(is_temporal(value->type) ? convert(value, Type::Integer, {}, settings) : value, settings));
  };
  for (size_t i = 0; tree.loop && i < tree.loop->key.size(); ++i) {
    add(tree.loop->input, tree.loop->key[i]);
    add(tree.loop->parent_key[i].input.value_or(0), tree.loop->parent_key[i].column);
  }
  for (TreeTemplate& child : tree.children) add_keys(child, nesting, settings);
}

void write_tree(const Options& options, TreeTemplate tree, bool is_json, NodeContext& node) {
  if (node.inputs().empty()) throw invalid("it needs an edge at an input port");
  const size_t main = main_input(tree).value_or(0);
  Nesting nesting{.tree = std::move(tree),
                  .rows_in_document = static_cast<uint64_t>(std::max<int64_t>(options.records_per_file, 0))};
  nesting.make_output = [is_json, charset = options.charset, indents = !options.is_one_line] {
    return is_json ? json_tree_output(indents) : xml_tree_output(charset, indents);
  };
  WriterOptions files = options;
  for (const auto& [port, records] : node.inputs()) {
    if (nesting.inputs.size() == main) files.port = port;
    nesting.inputs.push_back(nesting.inputs.size() == main ? chosen_records(node, files) : records.stream);
    std::vector<Expr>& texts = nesting.texts.emplace_back();
    for (size_t i = 0; i < records.metadata.fields.size(); ++i) texts.push_back(text_of(node, records, i, is_json));
  }
  add_keys(nesting.tree, nesting, node.settings());
  for (const std::string& name : key_parts(options.partition_key.text))
    nesting.document_key.push_back(node.input(files.port).metadata.require(name));
  files.records_per_file = std::min<int64_t>(files.records_per_file, 1);
  const Stream documents = nest_rows(node, std::move(nesting));
  write_rows(node, files, documents, whole_rows(column_at(documents.schema, documents.schema.size() - 1)));
}

void bind_xml(const Options& options, NodeContext& node) {
  write_tree(options, tree_template(options.load(node), node), false, node);
}

// The top element stands for the document's object, unless it holds only an array without a name.
void bind_json(const Options& options, NodeContext& node) {
  TreeTemplate tree = tree_template(options.load(node), node);
  const bool is_array = tree.children.size() == 1 && tree.children[0].is_array && tree.children[0].name.pieces.empty();
  write_tree(options, is_array ? tree.children[0] : tree, true, node);
}

void bind_old(const OldOptions& options, NodeContext& node) {
  if (!options.dtd.empty()) throw unsupported("a DOCTYPE is not supported").at({.option = "dtdSystemId"});
  if (!options.has_root && options.records_per_file != 1)
    throw invalid("without a top element, recordsPerFile must be 1").at({.option = "useRootElement"});
  XmlElement top{options.root, "", namespace_attributes(options.namespaces)};
  const XmlElement mapping = options.load(node);
  for (const XmlElement* old : mapping.name == "Mapping" ? std::vector{&mapping} : mapping.all("Mapping"))
    top.children.push_back(in_newer_form(*old, node));
  if (!options.default_namespace.empty()) top.attributes.emplace_back("xmlns", options.default_namespace);
  if (options.tells_origin) {
    const Date now{
        std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::system_clock::now().time_since_epoch())
            .count()};
    const Column created = evaluate_constant(fn::java_text(constant(constant_column(now)), node.settings()));
    top.attributes.insert(top.attributes.end(), {{"component", node.id()},
                                                 {"graph", attribute_of(node.graph().document.root, "name")},
                                                 {"created", std::string(created.view<Text>()[0].view())}});
  }
  if (!options.schema.empty())
    top.attributes.insert(top.attributes.end(), {{"xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance"},
                                                 {"xsi:schemaLocation", options.schema}});
  TreeTemplate tree = tree_template(top, node);
  tree.is_hidden = !options.has_root;
  write_tree(options, std::move(tree), false, node);
}

constexpr size_t any = ComponentType::any_number;
const Component xml_registration =
    define_component("EXT_XML_WRITER", bind_xml).ports(any, 1).doc("Nests the records of its ports into XML.");
const Component json_registration =
    define_component("JSON_WRITER", bind_json).ports(any, 1).doc("Nests the records of its ports into JSON.");
const Component old_registration = define_component("XML_WRITER", bind_old)
                                       .ports(any, 1)
                                       .doc("Nests the records of its ports into XML, by the older mapping.");

}  // namespace
}  // namespace samovar::clover
