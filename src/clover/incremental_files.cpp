#include "clover/incremental_files.hpp"

#include <cstring>
#include <mutex>

#include "base/strings.hpp"
#include "operators/sequential.hpp"

namespace samovar::clover {
namespace {

constexpr std::string_view name_start = "![InFile[", name_end = "]]:";

// A file's byte order mark, and then what follows a position.
class Rest final : public ByteSource {
 public:
  Rest(ByteSource& whole, uint64_t start, Ports& ports) : whole_(whole) {
    std::string piece(size_t{256} << 10, '\0');
    for (size_t count = 1; position < start && count > 0; position += count) {
      ports.throw_if_cancelled();
      count = whole.read(piece.data(), std::min<uint64_t>(piece.size(), start - position));
      for (const std::string_view mark : {"\xEF\xBB\xBF", "\xFE\xFF", "\xFF\xFE"}) {
        if (position == 0 && std::string_view(piece.data(), count).starts_with(mark)) mark_ = mark;
      }
    }
  }

  size_t read(char* out, size_t capacity) override {
    if (const size_t count = mark_.copy(out, capacity); count > 0) {
      mark_.remove_prefix(count);
      return count;
    }
    const size_t count = whole_.read(out, capacity);
    position += count;
    return count;
  }
  std::optional<uint64_t> stored_size() const override { return whole_.stored_size(); }
  uint64_t stored_position() const override { return whole_.stored_position(); }

  uint64_t position = 0;

 private:
  ByteSource& whole_;
  std::string_view mark_;
};

std::string as_property(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (std::strchr("\\:=! #\n", c) != nullptr) out += '\\';
    out += c == '\n' ? 'n' : c;
  }
  return out;
}

// The reader drops so many rows at the start of each file, which the rest of one does not have.
void stand_in_for_headers(uint64_t count, RowSink& sink) {
  for (size_t rows = 0; (rows = std::min<uint64_t>(count, sink.room())) > 0; count -= rows) sink.emit_later(rows, {});
}

}  // namespace

// Several readers may keep their keys in one file.
struct IncrementalFiles::Store {
  std::mutex mutex;
  std::map<std::string, std::string> values;
  std::set<std::string> used;
};

IncrementalFiles::IncrementalFiles(NodeContext& node, const ReaderOptions& options)
    : node_(node), key_(options.incremental_key) {
  if (key_.empty() || options.incremental_file.empty())
    throw invalid("incrementalFile and incrementalKey need each other");
  if (options.most_records > 0 || options.most_in_file > 0)
    throw unsupported("incremental reading of only some of the records is not supported");
  path_ = node.path(options.incremental_file);
  store_ = node.shared<Store>("positions " + path_, [&] {
    auto store = std::make_shared<Store>();
    for (const auto& [name, value] : node.run().files.exists(path_) ? load_properties(path_, "UTF-8") : NamedValues())
      store->values[name] = value;
    return store;
  });
  if (!store_->used.insert(key_).second) throw invalid("another reader has the incrementalKey {}", shown(key_));
  for (std::string_view rest = store_->values[key_]; !rest.empty();) {
    const size_t mark = rest.starts_with(name_start) ? rest.find(name_end) : std::string_view::npos;
    const size_t start = mark == std::string_view::npos ? 0 : mark + name_end.size();
    const size_t end = std::min(rest.find(';', start), rest.size());
    const int64_t position = parse_integer(rest.substr(start, end - start)).value_or(-1);
    if (position < 0) throw invalid("\"{}\" has no position in {}", path_, shown(rest.substr(0, end)));
    const std::string name(start == 0 ? "" : rest.substr(name_start.size(), mark - name_start.size()));
    (start == 0 ? in_order_.emplace_back() : (*positions_)[name]) = position;
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
}

ReadFile IncrementalFiles::reading(FileRows& rows, const RecordSource& source) const {
  if (!source.read_rest)
    throw unsupported("this component cannot read incrementally").at({.option = "incrementalFile"});
  if (!positions_->empty() || !in_order_.empty()) rows.skipped_rows = 0;
  return [has_read = has_read_, positions = positions_, in_order = in_order_, read = source.read,
          read_rest = source.read_rest, headers = rows.skipped_in_file, id = node_.id(),
          number = size_t{0}](const InputFile& file, RowSink& sink) mutable {
    Ports& ports = sink.ports();
    *has_read = true;
    if (file.content || file.packing != Packing::None) throw unsupported("only plain files can be read incrementally");
    // Clover may have spelled the name in another way.
    const auto known = std::ranges::find_if(*positions, [&](const auto& own) {
      return own.first == file.name || ports.run().files.resolve(own.first) == file.path;
    });
    uint64_t& position = known == positions->end() ? (*positions)[file.name] : known->second;
    if (number < in_order.size()) position = in_order[number++];
    const std::unique_ptr<ByteSource> whole = ports.run().files.open(file.path);
    if (whole->stored_size().value_or(position) < position) {
      ports.run().log.write(LogLevel::Minimal, id,
                            fmt::format("\"{}\" has become shorter, so it is read from its start", file.path));
      position = 0;
    }
    Rest rest(*whole, position, ports);
    InputFile open = file;
    open.stream = &rest;
    if (position > 0) stand_in_for_headers(headers, sink);
    (position > 0 ? read_rest : read)(open, sink);
    position = rest.position;
  };
}

void IncrementalFiles::keep_positions(const Stream& records) const {
  add_sink(node_, records, "keep the positions in " + path_, {.writes = true},
           [has_read = has_read_, store = store_, positions = positions_, path = path_, key = key_](Ports& ports) {
             while (ports.read()) {
               if (!*has_read) throw unsupported("incremental reading is only supported within one process");
             }
             std::vector<std::string> items;
             for (const auto& [name, position] : *positions)
               items.push_back(fmt::format("{}{}{}{}", name_start, name, name_end, position));
             const std::scoped_lock lock(store->mutex);
             store->values[key] = join(items, ";");
             const std::unique_ptr<ByteSink> file = ports.create_file(path, {.updates = true});
             for (const auto& [name, value] : store->values)
               file->write(as_property(name) + "=" + as_property(value) + "\n");
             file->close();
           });
}

}  // namespace samovar::clover
