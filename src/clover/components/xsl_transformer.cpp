#include "base/strings.hpp"
#include "clover/file_urls.hpp"
#include "clover/record_keys.hpp"
#include "clover/values.hpp"
#include "clover/writing.hpp"
#include "expr/lift.hpp"
#include "formats/xml/stylesheet.hpp"
#include "operators/project.hpp"
#include "operators/read_files.hpp"

namespace samovar::clover {
namespace {

using Stylesheet = std::shared_ptr<const xml::Stylesheet>;

struct Options {
  std::string stylesheet, mapping;
  FilePath stylesheet_url, input, output;
  bool makes_folders = false;
  static void describe(OptionSet<Options>& set) {
    set.add("xslt", &Options::stylesheet).doc("The stylesheet, in XSLT 1.0.");
    set.add("xsltFile", &Options::stylesheet_url).doc("A file that holds it instead.");
    set.add("mapping", &Options::mapping).doc("Such as `$page:=transform($xml);$id:=$id`, for the records of port 0.");
    set.add("xmlInputFile", &Options::input).doc("Without a mapping: files to transform.");
    set.add("xmlOutputFile", &Options::output).doc("Where each result goes. The $ signs in the name count the files.");
    set.add("makeDirs", &Options::makes_folders).doc("Makes its folder if need be.");
  }
};

Expr transformed(const Stylesheet& stylesheet, const Expr& document) {
  const auto apply = [stylesheet](std::string_view text) {
    return reading("the document", [&] { return stylesheet->apply({.text = text}, {}); });
  };
  return lift("xslt", Purity::Partial, apply, document);
}

void map_records(const Options& options, const Stylesheet& stylesheet, NodeContext& node) {
  constexpr std::string_view call = "transform(";
  const Metadata& output = node.output();
  std::vector<Expr> values(output.fields.size());
  for (const std::string& item : split(options.mapping, ";")) {
    if (trimmed(item).empty()) continue;
    const std::vector<std::string> sides = split(item, ":=");
    if (sides.size() != 2) throw invalid("{} is not such as $page:=transform($xml)", shown(item));
    const std::string_view source = trimmed(sides[1]);
    const bool is_call = source.starts_with(call) && source.ends_with(')');
    const ColumnIndex from =
        key_field(node.input().metadata, is_call ? source.substr(call.size(), source.size() - call.size() - 1) : source)
            .column;
    const ColumnIndex to = key_field(output, sides[0]).column;
    const Expr value = column_at(node.input().stream.schema, from);
    const Type type = output.fields[to].field().type;
    if (value->type != type || (is_call && type != Type::String))
      throw invalid("the fields of {} must {}", shown(item), is_call ? "be strings" : "have one type");
    values[to] = is_call ? transformed(stylesheet, value) : value;
  }
  Fields fields({}, node.settings());
  for (const FieldMetadata& field : output.fields) {
    const Expr& value = values[fields.size()];
    fields.append(field.field(), value ? for_field(field.name, fit_value(value, field, node.settings()))
                                       : default_value(field, node.settings()));
  }
  node.emit(0, project(node, node.input().stream, fields));
}

void transform_files(const Options& options, const Stylesheet& stylesheet, NodeContext& node) {
  if (options.input.empty() || options.output.empty())
    throw invalid("it needs a mapping, or an xmlInputFile and an xmlOutputFile");
  const auto read = [stylesheet](const InputFile& file, RowSink& sink) {
    if (file.packing != Packing::None) throw unsupported("transforming a packed file is not supported");
    const xml::Source source = file.content ? xml::Source{.text = *file.content} : xml::Source{file.path};
    sink.emit({1, {constant_text(reading(file_place(file.name), [&] { return stylesheet->apply(source, {}); }))}});
  };
  const Field result{"result"};
  const Stream results =
      read_files(node, {input_files(node, options.input), {result}}, Fields(Schema({result}), node.settings()), read)
          .rows;
  const WriterOptions files{.url = options.output,
                            .charset = stylesheet->charset(),
                            .makes_folders = options.makes_folders,
                            .records_per_file = options.output.text.find('$') == std::string::npos ? 0 : 1};
  write_rows(node, files, results, whole_rows(column_at(results.schema, 0)));
}

void bind(const Options& options, NodeContext& node) {
  if (options.stylesheet.empty() && options.stylesheet_url.empty()) throw invalid("it has no stylesheet");
  const xml::Source source{options.stylesheet_url.empty() ? "" : node.path(options.stylesheet_url),
                           trimmed(options.stylesheet)};
  const auto open = [&files = node.run().files](const std::string& name) { return files.open(files.resolve(name)); };
  const auto stylesheet = std::make_shared<const xml::Stylesheet>(source, xml::Stylesheet::Settings(), open);
  if (options.mapping.empty()) return transform_files(options, stylesheet, node);
  at_place({.option = "mapping"}, [&] { map_records(options, stylesheet, node); });
}

const Component registration =
    define_component("XSL_TRANSFORMER", bind).ports(1, 1).doc("Transforms XML files or fields with a stylesheet.");

}  // namespace
}  // namespace samovar::clover
