#include "clover/writing.hpp"
#include "operators/sequential.hpp"

namespace samovar::clover {
namespace {

struct Options : WriterOptions {
  std::string mask, header_mask, footer_mask;
  static void describe(OptionSet<Options>& set) {
    WriterOptions::describe(set);
    set.add("mask", &Options::mask).doc("The text of a record, in which $name stands for a field, as it is.");
    set.add("header", &Options::header_mask).doc("Starts each file. With port 1, a mask for the records on that port.");
    set.add("footer", &Options::footer_mask).doc("Ends each file. With port 2, a mask for the records on that port.");
  }
};

std::string usual_mask(const Metadata& metadata, Version version) {
  std::string fields;
  for (const FieldMetadata& field : metadata.fields) {
    fields += version == Version::V23 ? fmt::format("{0}=${0} ", field.name)
                                      : fmt::format("\t<{0}>${1}</{0}>\n", field.label, field.name);
  }
  if (version == Version::V23) return fmt::format("< {} {}/>\n", metadata.name, fields);
  return fmt::format("< {0}>\n{1}</{0}>\n", metadata.label, fields);
}

// The first value is a null, for the text that precedes the first field.
TextOutput compile(const NodeContext& node, const Records& records, std::string_view mask) {
  TextOutput output{{}, {}, {null_of(Type::String)}, {""}};
  for (const auto& [text, field] : mask_pieces(mask, records.metadata)) {
    output.spelling.fields.push_back({text});
    if (!field) continue;
    output.values.push_back(written_text(node, records, *field));
    output.names.push_back(records.metadata.fields[*field].name);
  }
  return output;
}

// Makes `part` of the layout the mask itself, or what it gives for the records of a port.
void add_part(const NodeContext& node, size_t port, const std::string& mask, std::string TextFileLayout::* part,
              TextOutput& output) {
  if (!node.inputs().contains(port)) {
    output.*part = unescaped(mask);
    return;
  }
  output.more_inputs.push_back(node.input(port).stream);
  output.complete = [before = output.complete, input = output.more_inputs.size(), part,
                     own = compile(node, node.input(port), unescaped(mask))](Ports& ports, TextFileLayout& layout) {
    if (before) before(ports, layout);
    const delimited::RowWriter writer(own.spelling);
    while (const auto parcel = ports.read(input)) {
      for_each_row(ports, *parcel, own.values, [&](size_t /*row*/, const std::vector<std::string>& texts) {
        layout.*part += writer.write_one(texts);
      });
    }
  };
}

void bind(const Options& options, NodeContext& node) {
  const Records& body = node.input();
  TextOutput output =
      compile(node, body, options.mask.empty() ? usual_mask(body.metadata, node.version()) : unescaped(options.mask));
  add_part(node, 1, options.header_mask, &TextFileLayout::header, output);
  add_part(node, 2, options.footer_mask, &TextFileLayout::footer, output);
  write_records(node, options, std::move(output));
}

const Component registration = define_component("STRUCTURE_WRITER", bind)
                                   .ports(3, 1)
                                   .doc("Writes each record by a mask, between a header and a footer.");

}  // namespace
}  // namespace samovar::clover
