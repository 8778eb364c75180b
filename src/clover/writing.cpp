#include "clover/writing.hpp"

#include <numeric>

#include "clover/file_urls.hpp"
#include "clover/keys.hpp"
#include "clover/memory_targets.hpp"
#include "clover/values.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/text.hpp"
#include "operators/sequential.hpp"

namespace samovar::clover {
namespace {

// Replaces the last run of `sign` in the path. A number is padded to its length.
std::string with_tag(std::string path, char sign, const std::string& tag, bool is_number) {
  const size_t last = path.rfind(sign);
  if (last == std::string::npos) return path + tag;
  const size_t first = path.find_last_not_of(sign, last) + 1, width = last + 1 - first;
  return path.replace(first, width, is_number ? fmt::format("{:0>{}}", tag, width) : tag);
}

void partition(const NodeContext& node, const WriterOptions& options, const std::string& path, TextOutput& output) {
  if (output.part_rows + output.part_bytes > 0)
    throw unsupported("a partitionKey together with recordsPerFile or bytesPerFile is not supported");
  const Records& input = node.input(options.port);
  const bool is_named = equals_ignoring_case(options.partition_tag, "keyNameFileTag");
  std::vector<Expr> texts;
  for (const std::string& name : key_parts(options.partition_key.text)) {
    const size_t column = at_place(options.partition_key.place, [&] { return input.metadata.require(name); });
    texts.push_back(fn::if_null(written_text(node, input, column), constant_text_of("")));
    if (!is_named) texts.push_back(constant_text_of({"\0", 1}));
  }
  output.file_key = fn::concatenate(texts);
  output.files.is_named_by_rows = true;
  output.files.opens_at_start = false;
  output.files.path = [path, is_named, numbers = std::map<std::string, size_t>()](std::string_view key,
                                                                                  size_t /*part*/) mutable {
    if (!is_named) return with_tag(path, '#', std::to_string(numbers.emplace(key, numbers.size()).first->second), true);
    if (key.find_first_of("/\0", 0, 2) != std::string_view::npos || key == "..")
      throw invalid("the key {} cannot be part of a file name", shown(key));
    return with_tag(path, '#', std::string(key), false);
  };
}

}  // namespace

std::vector<size_t> written_fields(const Metadata& metadata, const InputField& excluded) {
  std::vector<size_t> fields(metadata.fields.size());
  std::iota(fields.begin(), fields.end(), 0);
  for (const std::string& name : key_parts(excluded.text))
    std::erase(fields, at_place(excluded.place, [&] { return metadata.require(name); }));
  if (fields.empty()) throw invalid("it leaves no field to write").at(excluded.place);
  return fields;
}

Expr written_text(const NodeContext& node, const Records& records, size_t field) {
  const FieldMetadata& metadata = records.metadata.fields[field];
  return for_field(metadata.name, format_value(column_at(records.stream.schema, field), metadata, node.settings()));
}

std::vector<MaskPiece> mask_pieces(std::string_view mask, const Metadata& metadata) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::vector<MaskPiece> pieces(1);
  while (!mask.empty()) {
    const std::string_view rest = mask.substr(1);
    const std::string_view name(rest.begin(),
                                mask.front() == '$' ? std::ranges::find_if_not(rest, is_letter) : rest.begin());
    const auto field = std::ranges::find(metadata.fields, name, &FieldMetadata::name);
    if (field == metadata.fields.end()) {
      pieces.back().text += mask.substr(0, 1 + name.size());
    } else {
      pieces.back().field = field - metadata.fields.begin();
      pieces.emplace_back();
    }
    mask.remove_prefix(1 + name.size());
  }
  return pieces;
}

Stream chosen_records(NodeContext& node, const WriterOptions& options) {
  if (options.skipped_records <= 0 && options.most_records <= 0) return node.input(options.port).stream;
  return slice_rows(node, node.input(options.port).stream, std::max<int64_t>(options.skipped_records, 0),
                    options.most_records > 0 ? options.most_records : INT64_MAX);
}

void write_records(NodeContext& node, const WriterOptions& options, TextOutput output) {
  write_rows(node, options, chosen_records(node, options), std::move(output));
}

void choose_files(const NodeContext& node, const WriterOptions& options, TextOutput& output) {
  if (!options.partition_table.empty())
    throw unsupported("partitioning by a lookup table is not supported").at({.option = "partition"});
  const FileUrl url = is_in_memory(options.url)
                          ? FileUrl{options.url.text}
                          : parse_url(node, options.url.empty() ? FilePath{"-"} : options.url, "/dev/stdout");
  output.charset = options.charset;
  output.files.mode = {.append = options.appends, .create_folder = options.makes_folders};
  output.header_without_rows = true;
  output.part_rows = std::max<int64_t>(options.records_per_file, 0);
  output.part_bytes = std::max<int64_t>(options.bytes_per_file, 0);
  output.files.path = [path = url.path, is_split = output.part_rows + output.part_bytes > 0](std::string_view /*key*/,
                                                                                             size_t part) {
    return is_split ? with_tag(path, '$', std::to_string(part), true) : path;
  };
  if (!options.partition_key.empty()) partition(node, options, url.path, output);
  if (url.packing == Packing::Gzip) output.compression = TextFileLayout::Compression::Gzip;
  if (url.packing == Packing::Zip) {
    output.compression = TextFileLayout::Compression::Zip;
    output.zip_member = [name = url.member.empty() ? "default_output" : url.member](const std::string& /*path*/) {
      return ZipMember{name};
    };
  }
}

void write_rows(NodeContext& node, const WriterOptions& options, const Stream& rows, TextOutput output) {
  choose_files(node, options, output);
  if (is_in_memory(options.url)) return write_to_memory(node, options.url, rows, std::move(output));
  if (!node.outputs().empty())
    throw invalid("an edge leaves it, so its fileURL must be such as port:$0.field:discrete");
  write_text_files(node, rows, std::move(output));
}

}  // namespace samovar::clover
