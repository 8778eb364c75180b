#include "clover/data_file.hpp"
#include "clover/reading.hpp"
#include "clover/values.hpp"
#include "clover/writing.hpp"

namespace samovar::clover {
namespace {

// 2.3 names an archive like any file, and keeps the records in one member of it.
FilePath in_archive(FilePath url) {
  std::string name(base_name(url.text));
  if (name.ends_with(".zip")) name.resize(name.size() - 4);
  url.text = fmt::format("zip:({})#DATA/{}", url.text, name);
  return url;
}

struct ReadOptions : ReaderOptions {
  std::optional<int64_t> first, last;
  std::optional<std::string> is_compressed;
  static void describe(OptionSet<ReadOptions>& set) {
    ReaderOptions::describe(set);
    set.add("startRecord", &ReadOptions::first).doc("The first record to give, from 0.");
    set.add("finalRecord", &ReadOptions::last).doc("The record to stop at. 2.3 includes it if there is a startRecord.");
    set.add("compressedData", &ReadOptions::is_compressed).doc("2.3: whether it is a zip. Unset: as its name says.");
  }
};

void bind_reader(const ReadOptions& given, NodeContext& node) {
  const bool is_early = node.version() == Version::V23;
  const Metadata& metadata = node.output();
  ReadOptions options = given;
  if (options.skipped_records == 0) options.skipped_records = options.first.value_or(0);
  if (options.last && options.most_records == 0)
    options.most_records = *options.last - options.first.value_or(0) + (is_early && options.first ? 1 : 0);
  if (options.skipped_in_file < 0) options.skipped_in_file = metadata.skip_source_rows.value_or(0);
  if (is_early && (options.is_compressed ? is_yes(*options.is_compressed) : options.url.text.ends_with(".zip")))
    options.url = in_archive(options.url);
  const Schema schema = metadata.schema();
  RecordSource source{{schema.begin(), schema.end()}, {}, read_data_file(metadata)};
  for (const FieldMetadata* field : fields_in_file(metadata))
    source.values.push_back(fit_value(column_at(schema, field - metadata.fields.data()), *field, node.settings()));
  node.broadcast(read_records(node, options, metadata, std::move(source)));
}

struct WriteOptions : WriterOptions {
  bool compresses = false;
  static void describe(OptionSet<WriteOptions>& set) {
    WriterOptions::describe(set);
    set.add("compressData", &WriteOptions::compresses).doc("2.3: writes a zip.");
  }
};

void bind_writer(const WriteOptions& given, NodeContext& node) {
  if (!given.excluded_fields.empty())
    throw unsupported("leaving fields out is not supported").at(given.excluded_fields.place);
  WriteOptions options = given;
  options.charset = "UTF-8";
  if (options.compresses && node.version() == Version::V23) options.url = in_archive(options.url);
  const Metadata& metadata = node.input().metadata;
  TextOutput output{{}, {{{""}}}, {data_file_record(metadata)}, {"record"}};
  output.binary_header = data_file_header(metadata);
  output.appended_header = TextFileLayout::AppendedHeader::Always;
  write_records(node, options, std::move(output));
}

const Component reader = define_component("CLOVER_READER", bind_reader)
                             .ports(1, ComponentType::any_number)
                             .doc("Reads the files of CLOVER_WRITER, also those that Clover 2.3 wrote.");
const Component writer = define_component("CLOVER_WRITER", bind_writer)
                             .ports(1, 0)
                             .doc("Keeps records for CLOVER_READER, in a format that only Samovar reads.");

}  // namespace
}  // namespace samovar::clover
