#include "clover/file_urls.hpp"

#include <utility>

#include "clover/dictionary.hpp"
#include "expr/regex/java_regex.hpp"
#include "operators/file_search.hpp"

namespace samovar::clover {
namespace {

// In a web address, "?" starts the query.
bool has_wildcard(std::string_view name) {
  return !name.starts_with("http") && name.find_first_of("*?") != std::string_view::npos;
}

std::string as_pattern(std::string_view name) {
  std::string pattern;
  for (size_t sign = 0; (sign = name.find_first_of("*?")) != std::string_view::npos; name.remove_prefix(sign + 1)) {
    pattern += JavaRegex::quote(name.substr(0, sign)) + (name[sign] == '*' ? ".*" : ".");
  }
  return pattern + JavaRegex::quote(name);
}

std::vector<std::string> folders_like(const FileSystem& files, const std::string& path) {
  if (!has_wildcard(path)) return {path};
  const JavaRegex pattern(as_pattern(base_name(path)), JavaRegex::Extent::Whole);
  std::vector<std::string> found;
  for (const std::string& parent : folders_like(files, folder_of(path))) {
    for (const std::string& child : files.is_folder(parent) ? files.list(parent) : std::vector<std::string>()) {
      if (pattern.find(base_name(child)) && files.is_folder(child)) found.push_back(child);
    }
  }
  return found;
}

std::vector<std::string> files_like(const FileSystem& files, const std::string& path) {
  std::vector<std::string> found;
  for (const std::string& folder : folders_like(files, folder_of(path)))
    std::ranges::move(find_in_folder(files, folder, {as_pattern(base_name(path))}), std::back_inserter(found));
  return found;
}

void require_text_or_bytes(Type type) {
  if (type != Type::String && type != Type::Binary) throw invalid("it is neither a string nor bytes");
}

// Text gets a byte order mark, which overrules the reader's charset.
InputFile file_in_memory(const std::string& name, const std::string& bytes, Type type) {
  return {.path = name, .name = name, .content = (type == Type::String ? "\uFEFF" : "") + bytes};
}

// `port:$0.FIELD:HOW`. The field holds URLs for "source", whole files for "discrete", and for "stream" the pieces of
// files, with a null after each file.
InputFiles files_from_port(const NodeContext& node, const FilePath& url) {
  const std::vector<std::string> parts = split(url.text, ":");
  const std::string how = parts.size() > 2 ? fold_case(trimmed(parts[2])) : "discrete";
  const Records& input = node.input();
  const size_t column = input.metadata.require(trimmed(parts[1].substr(parts[1].find('.') + 1)));
  const Expr value = column_at(input.stream.schema, column);
  require_text_or_bytes(value->type);
  if (how == "source") return files_named_by(input.stream, value, Pace::AsNamesArrive);
  if (how != "discrete" && how != "stream") throw invalid("{} is none of source, discrete and stream", shown(how));
  const auto list = [column, name = url.text, is_stream = how == "stream", type = value->type](
                        Ports& ports, const InputFiles::Take& take) {
    std::string bytes;
    const auto end_file = [&] { return bytes.empty() || take({file_in_memory(name, std::exchange(bytes, {}), type)}); };
    while (const auto parcel = ports.read()) {
      const ColumnView<Text> pieces = parcel->columns[column].view<Text>();
      for (size_t row = 0; row < parcel->rows; ++row) {
        bytes += pieces[row].view();
        if ((!is_stream || pieces.is_null(row)) && !end_file()) return;
      }
    }
    end_file();
  };
  return {.description = url.text, .inputs = {input.stream}, .list = list};
}

// `dict:NAME:HOW`. The entry holds a URL for "source", and else the file itself.
InputFiles file_from_dictionary(const NodeContext& node, const FilePath& url) {
  const std::vector<std::string> parts = split(url.text, ":");
  const std::shared_ptr<ScriptEntry> entry = file_entry(node, trimmed(parts[1]));
  const Type type = entry->metadata().field().type;
  require_text_or_bytes(type);
  const auto list = [entry, type, name = url.text, is_url = parts.size() > 2 && trimmed(parts[2]) == "source"](
                        Ports& ports, const InputFiles::Take& take) {
    const Column value = entry->get();
    if (value.is_null(0)) throw invalid("the dictionary entry behind {} is null", shown(name));
    const std::string text(value.view<Text>()[0].view());
    take({is_url ? InputFile{ports.run().files.resolve(text), text} : file_in_memory(name, text, type)});
  };
  return {.description = url.text, .list = list};
}

}  // namespace

FileUrl parse_url(const NodeContext& node, const FilePath& option, const std::string& standard) {
  std::string_view text = option.text;
  FileUrl url;
  if (text.starts_with("gzip:") || text.starts_with("zip:")) {
    url.packing = text.starts_with("zip:") ? Packing::Zip : Packing::Gzip;
    text.remove_prefix(text.find(':') + 1);
    const size_t mark = text.find('#', text.starts_with('(') ? text.rfind(')') : 0);
    if (mark != std::string_view::npos && url.packing == Packing::Zip) {
      url.member = text.substr(mark + 1);
      text = text.substr(0, mark);
    }
    if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  }
  url.path = text == "-" ? standard : node.path({std::string(text), option.place});
  return url;
}

InputFile input_file(const NodeContext& node, const FilePath& option) {
  const FileUrl url = parse_url(node, option, "/dev/stdin");
  InputFile file{.path = url.path, .name = option.text, .packing = url.packing};
  if (url.member.empty()) return file;
  file.wants_member = [pattern = JavaRegex(as_pattern(url.member), JavaRegex::Extent::Whole)](const std::string& name) {
    return static_cast<bool>(pattern.find(name));
  };
  return file;
}

InputFiles input_files(const NodeContext& node, const FilePath& url) {
  if (url.text.starts_with("port:")) return at_place(url.place, [&] { return files_from_port(node, url); });
  if (url.text.starts_with("dict:")) return at_place(url.place, [&] { return file_from_dictionary(node, url); });
  InputFiles files;
  std::vector<InputFile> named;
  for (const std::string& part : split(url.text, ";")) {
    if (trimmed(part).empty()) continue;
    const InputFile& file = named.emplace_back(input_file(node, {std::string(trimmed(part)), url.place}));
    if (!has_wildcard(file.path)) files.required.push_back(file.path);
    files.description += (files.description.empty() ? "" : ", ") + file.path;
  }
  files.list = [named](Ports& ports, const InputFiles::Take& take) {
    const FileSystem& system = ports.run().files;
    std::vector<InputFile> listed;
    for (const InputFile& file : named) {
      if (!has_wildcard(file.path)) {
        listed.push_back(file);
        continue;
      }
      for (const std::string& path : files_like(system, file.path)) {
        InputFile& found = listed.emplace_back(file);
        found.path = found.name = path;
      }
    }
    take(std::move(listed));
  };
  return files;
}

}  // namespace samovar::clover
