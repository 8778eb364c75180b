#include "operators/text_file_set.hpp"

#include <utility>

#include "connect/file_facts.hpp"
#include "connect/file_operations.hpp"

namespace samovar {
namespace {

using Compression = TextFileLayout::Compression;
using AppendedHeader = TextFileLayout::AppendedHeader;

constexpr size_t most_waiting_bytes = size_t{8} << 20;
// Past this many, files are open only while they are written to. A zip file cannot be continued, so it stays open.
constexpr size_t most_open_files = 100;

// A gzip stream that is cut short, or mixed with another run's, would make all that follows it unreadable.
std::unique_ptr<ByteSink> copy_to_append(OutputFiles files, Ports& ports, const std::string& path, bool has_content) {
  files.mode.append = false;
  files.mode.updates = true;
  std::unique_ptr<ByteSink> sink = files.create(ports, path);
  if (has_content) copy_bytes(*ports.run().files.open(path), *sink, [&] { ports.throw_if_cancelled(); });
  return sink;
}

}  // namespace

TextFileSet::TextFileSet(const TextFileLayout& layout, const TextEncoder& encoder, Ports& ports)
    : layout_(layout),
      encoder_(encoder),
      ports_(ports),
      header_(layout.binary_header + encoder.encode(layout.header)),
      footer_(encoder.encode(layout.footer)),
      ending_(encoder.encode(layout.ending)) {
  if (layout.files.opens_at_start && !layout.files.is_named_by_rows) open(part_, layout.files.path({}, parts_++), true);
}

void TextFileSet::open(File& file, std::string path, bool is_early) {
  const FileSystem& files = ports_.run().files;
  const bool appends = layout_.files.mode.append, continues = appends && files.exists(path);
  if (continues && layout_.compression == Compression::Zip) throw invalid("cannot append to the zip file \"{}\"", path);
  const bool has_content = continues && facts_of(files, path).size > 0;
  // Kettle asks whether the file exists at the first row, by when it has made an early file itself.
  const bool is_new = !continues && (!is_early || layout_.header_without_rows);
  file.owes_header = !appends || layout_.appended_header == AppendedHeader::Always ||
                     (layout_.appended_header == AppendedHeader::IfNew && is_new);
  if (layout_.has_header_once && parts_ > 1) file.owes_header = false;
  file.path = std::move(path);
  attach(file, appends && layout_.compression == Compression::Gzip
                   ? copy_to_append(layout_.files, ports_, file.path, has_content)
                   : layout_.files.create(ports_, file.path));
  if (!has_content) file.waiting = encoder_.byte_order_mark();
  if (layout_.header_without_rows) write_header(file);
}

void TextFileSet::attach(File& file, std::unique_ptr<ByteSink> sink) {
  file.sink = std::move(sink);
  if (layout_.compression == Compression::None) return;
  std::optional<ZipMember> member;
  if (layout_.compression == Compression::Zip) member = layout_.zip_member(file.path);
  auto compressor = std::make_unique<CompressingSink>(std::move(file.sink), member, workers_of(ports_));
  file.compressor = compressor.get();
  file.sink = std::move(compressor);
}

void TextFileSet::write_header(File& file) {
  if (std::exchange(file.owes_header, false)) file.waiting += header_;
}

void TextFileSet::write_waiting(File& file) {
  if (file.waiting.empty()) return;
  if (!file.sink) attach(file, ports_.create_file(file.path, {.append = true}));
  file.sink->write(std::exchange(file.waiting, {}));
}

void TextFileSet::close(File& file) {
  write_waiting(file);
  file.compressor = nullptr;
  if (file.sink) std::exchange(file.sink, nullptr)->close();
}

void TextFileSet::write(const delimited::WrittenRows& rows) {
  for (size_t first = 0, end = rows.starts.size() - 1; first < end;) {
    if (part_rows_ > 0 && part_rows_ == part_room_) {
      part_.waiting += footer_;
      close(part_);
      part_rows_ = part_bytes_ = 0;
    }
    if (!part_.sink) open(part_, layout_.files.path({}, parts_++), false);
    if (part_rows_ == 0) {
      const uint64_t others =
          !layout_.part_counts_header ? 0 : (part_.owes_header && !header_.empty() ? 1 : 0) + (footer_.empty() ? 0 : 1);
      part_room_ = layout_.part_rows == 0 ? UINT64_MAX : std::max(layout_.part_rows, others + 1) - others;
      write_header(part_);
      write_waiting(part_);
    }
    size_t count = std::min<uint64_t>(end - first, part_room_ - part_rows_);
    for (size_t taken = 1; layout_.part_bytes > 0 && taken <= count; ++taken) {
      part_bytes_ += rows.rows(first + taken - 1, first + taken).size();
      if (part_bytes_ >= layout_.part_bytes) part_room_ = part_rows_ + (count = taken);
    }
    part_.sink->write(rows.rows(first, first + count));
    part_rows_ += count;
    first += count;
  }
}

TextFileSet::File& TextFileSet::named(std::string_view key) {
  if (const auto known = by_key_.find(key); known != by_key_.end()) return *known->second;
  const auto [entry, is_new] = by_path_.try_emplace(layout_.files.path(key, 0));
  File& file = entry->second;
  if (is_new) {
    open(file, entry->first, false);
    write_header(file);
    if (by_path_.size() > most_open_files && layout_.compression != Compression::Zip) close(file);
  }
  by_key_.emplace(key, &file);
  return file;
}

void TextFileSet::write_row(std::string_view key, std::string_view row) {
  if (last_ == nullptr || key != last_key_) {
    last_ = &named(key);
    last_key_ = key;
  }
  last_->waiting += row;
  waiting_bytes_ += row.size();
  if (waiting_bytes_ < most_waiting_bytes) return;
  waiting_bytes_ = 0;
  for (auto& [path, file] : by_path_) {
    if (!file.sink) close(file);
    write_waiting(file);
    if (file.compressor != nullptr) file.compressor->flush();
  }
}

void TextFileSet::finish() {
  if (layout_.files.is_named_by_rows) {
    if (last_ != nullptr) last_->waiting += footer_ + ending_;
    for (auto& [path, file] : by_path_) close(file);
    return;
  }
  if (!part_.sink && !ending_.empty()) open(part_, layout_.files.path({}, 0), false);
  if (!part_.sink) return;
  part_.waiting += (part_rows_ > 0 || layout_.header_without_rows ? footer_ : "") + ending_;
  close(part_);
}

}  // namespace samovar
