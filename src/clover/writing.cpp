#include "clover/writing.hpp"

#include "clover/file_urls.hpp"
#include "clover/keys.hpp"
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
  if (options.records_per_file > 0) throw unsupported("a partitionKey together with recordsPerFile is not supported");
  const Records& input = node.input();
  const bool is_named = equals_ignoring_case(options.partition_tag, "keyNameFileTag");
  std::vector<Expr> texts;
  for (const std::string& name : key_parts(options.partition_key.text)) {
    const size_t column = at_place(options.partition_key.place, [&] { return input.metadata.require(name); });
    const Expr text =
        format_value(column_at(input.stream.schema, column), input.metadata.fields[column], node.settings());
    texts.push_back(fn::if_null(text, constant_text_of("")));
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

void write_records(NodeContext& node, const WriterOptions& options, TextOutput output) {
  if (options.bytes_per_file > 0)
    throw unsupported("splitting by size is not supported").at({.option = "bytesPerFile"});
  if (!options.partition_table.empty())
    throw unsupported("partitioning by a lookup table is not supported").at({.option = "partition"});
  const FileUrl url = parse_url(node, options.url.empty() ? FilePath{"-"} : options.url, "/dev/stdout");
  output.charset = options.charset;
  output.files.mode = {.append = options.appends, .create_folder = options.makes_folders};
  output.header_without_rows = true;
  output.part_rows = std::max<int64_t>(options.records_per_file, 0);
  output.files.path = [path = url.path, is_split = output.part_rows > 0](std::string_view /*key*/, size_t part) {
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
  Stream records = node.input().stream;
  if (options.skipped_records > 0 || options.most_records > 0) {
    records = slice_rows(node, records, std::max<int64_t>(options.skipped_records, 0),
                         options.most_records > 0 ? options.most_records : INT64_MAX);
  }
  write_text_files(node, records, std::move(output));
}

}  // namespace samovar::clover
