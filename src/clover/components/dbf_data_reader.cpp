#include "clover/code_pages.hpp"
#include "clover/text_reading.hpp"
#include "formats/dbase.hpp"
#include "formats/fixed_records.hpp"

namespace samovar::clover {
namespace {

struct Options : ReaderOptions {
  static void describe(OptionSet<Options>& set) { ReaderOptions::describe(set); }
};

// The record's first field is the deletion flag, unless it has just the table's own fields.
std::vector<Expr> texts_of(const Slots& slots, const dbase::Header& header, const std::string& charset,
                           const std::string& file) {
  const bool lacks_flag = slots.fields.size() == header.columns.size() && slots.width + 1 == header.record_size;
  const bool has_all = slots.fields.size() == header.columns.size() + 1;
  if (!has_all && slots.width > header.record_size)
    throw invalid("the records of \"{}\" have {} bytes, but the fields take {}", file, header.record_size, slots.width);
  const Expr record = column_at(Schema({{"record", Type::Binary}}), 0);
  std::vector<Expr> texts;
  for (size_t i = 0; i < slots.fields.size(); ++i) {
    size_t offset = slots.offsets[i] + (lacks_flag ? 1 : 0), width = slots.fields[i]->size;
    if (has_all && i > 0)
      std::tie(offset, width) = std::pair(header.columns[i - 1].offset, header.columns[i - 1].width);
    texts.push_back(for_field(slots.fields[i]->name, text_at(record, offset, width, charset)));
  }
  return texts;
}

void read_table(const Slots& slots, const std::string& charset, const std::string& name, ByteSource& bytes,
                RowSink& sink) {
  const dbase::Header header = dbase::read_header(bytes, name, charset);
  const bool is_known = !charset.empty() || header.charset != "ISO-8859-1";
  const std::vector<Expr> texts =
      texts_of(slots, header, is_known ? header.charset : charset_of(header.code_page), name);
  FixedRecords records(bytes, {header.record_size}, sink.ports().run().origins.add_file(name), name);
  for (uint64_t left = header.records; left > 0 && sink.room() > 0; sink.report_progress(bytes)) {
    const Batch batch = records.next(std::min<uint64_t>(left, sink.room()));
    if (batch.rows == 0)
      throw invalid("\"{}\" is cut short: it lacks {} of its {} records", name, left, header.records);
    left -= batch.rows;
    sink.emit_later(batch.rows, [batch, texts](RowErrors& errors) {
      return Batch{batch.rows, Evaluation(batch, errors)(texts), batch.origins};
    });
  }
}

void bind(const Options& options, NodeContext& node) {
  const Metadata& metadata = node.output();
  const auto read = [slots = Slots(metadata), charset = options.charset.empty() ? metadata.charset : options.charset](
                        const InputFile& file, RowSink& sink) {
    read_members(sink.ports().run().files, file, [&](const std::string& name, ByteSource& bytes) {
      read_table(slots, charset, name, bytes, sink);
      return sink.room() > 0;
    });
  };
  node.broadcast(read_records(
      node, options, [](const FieldMetadata& field) { return field.trims ? Trim::Both : Trim::None; }, read));
}

const Component registration =
    define_component("DBF_DATA_READER", bind)
        .ports(1, ComponentType::any_number)
        .doc("Reads dBase tables, deleted records too. The default charset is the table's own.");

}  // namespace
}  // namespace samovar::clover
