#include "connect/unpack.hpp"

#include <isa-l/igzip_lib.h>
#include <unzip.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <chrono>
#include <climits>

#include "base/buffer.hpp"
#include "base/error.hpp"

namespace samovar {
namespace {

class Unpacker : public ByteSource {
 public:
  Unpacker(const FileSystem& files, std::string path, std::string_view format)
      : path_(std::move(path)), format_(format), source_(files.open(path_)) {}

  size_t read(char* out, size_t capacity) final {
    constexpr uint64_t free_bytes = uint64_t{256} << 20, most_growth = 2000;
    const size_t count = inflate_into(out, std::min<size_t>(capacity, INT_MAX));
    unpacked_ += count;
    if (unpacked_ > free_bytes + (most_growth * stored_size().value_or(stored_position()))) {
      throw invalid("\"{}\" unpacks to more than the limit of {} times its size", path_, most_growth);
    }
    return count;
  }
  std::optional<uint64_t> stored_size() const final { return source_->stored_size(); }
  uint64_t stored_position() const override { return source_->stored_position(); }

 protected:
  virtual size_t inflate_into(char* out, size_t capacity) = 0;

  Error damaged(std::string_view reason) const {
    return invalid("\"{}\" is damaged or not a {} file: {}", path_, format_, reason);
  }
  // Empty at the end.
  std::string_view more_input() { return {input_.data(), source_->read(input_.data(), input_.size())}; }

 private:
  std::string path_;
  std::string_view format_;
  std::unique_ptr<ByteSource> source_;
  Buffer input_{size_t{128} << 10};
  uint64_t unpacked_ = 0;
};

// Several streams may follow each other. ISA-L inflates three times as fast as zlib, but loses its place in a header
// that arrives in pieces, so zlib reads those.
class Gzip final : public Unpacker {
 public:
  Gzip(const FileSystem& files, const std::string& path) : Unpacker(files, path, "gzip") {
    constexpr int with_gzip_header = 16;
    if (inflateInit2(&header_, MAX_WBITS + with_gzip_header) != Z_OK) throw std::bad_alloc();
  }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;
  ~Gzip() override { inflateEnd(&header_); }

 private:
  enum class Place { Between, InHeader, InBody };

  size_t inflate_into(char* out, size_t capacity) override {
    while (true) {
      if (place_ == Place::Between) {
        // Tapes and some tools pad a file with zeros.
        input_.remove_prefix(std::min(input_.find_first_not_of('\0'), input_.size()));
        if (!input_.empty()) place_ = Place::InHeader;
      }
      if (place_ == Place::InHeader && !input_.empty()) read_header(out);
      if (const size_t count = place_ == Place::InBody ? read_body(out, capacity) : 0; count > 0) return count;
      if (!input_.empty()) continue;
      input_ = more_input();
      if (input_.empty() && place_ != Place::Between) throw damaged("it is cut short");
      if (input_.empty()) return 0;
    }
  }

  uint8_t* next_input() const { return reinterpret_cast<uint8_t*>(const_cast<char*>(input_.data())); }

  void read_header(char* out) {
    constexpr int before_first_block = 128;
    header_.next_in = next_input();
    header_.avail_in = input_.size();
    header_.next_out = reinterpret_cast<Bytef*>(out);
    if (inflate(&header_, Z_BLOCK) != Z_OK) throw damaged(header_.msg == nullptr ? "bad data" : header_.msg);
    input_.remove_prefix(input_.size() - header_.avail_in);
    if ((header_.data_type & before_first_block) == 0) return;
    inflateReset(&header_);
    isal_inflate_init(&body_);
    body_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    place_ = Place::InBody;
  }

  size_t read_body(char* out, size_t capacity) {
    body_.next_in = next_input();
    body_.avail_in = input_.size();
    body_.next_out = reinterpret_cast<uint8_t*>(out);
    body_.avail_out = capacity;
    const int status = isal_inflate(&body_);
    if (status != ISAL_DECOMP_OK)
      throw damaged(status == ISAL_INCORRECT_CHECKSUM ? "incorrect data check" : "bad data");
    input_.remove_prefix(input_.size() - body_.avail_in);
    if (body_.block_state == ISAL_BLOCK_FINISH) place_ = Place::Between;
    return capacity - body_.avail_out;
  }

  std::string_view input_;
  Place place_ = Place::Between;
  z_stream header_{};
  inflate_state body_{};
};

class Zstd final : public Unpacker {
 public:
  Zstd(const FileSystem& files, const std::string& path) : Unpacker(files, path, "zstd") {
    if (!stream_) throw std::bad_alloc();
  }

 private:
  size_t inflate_into(char* out, size_t capacity) override {
    ZSTD_outBuffer output{out, capacity, 0};
    while (true) {
      if (is_inside_ || input_.pos < input_.size) {
        const size_t awaited = ZSTD_decompressStream(stream_.get(), &output, &input_);
        if (ZSTD_isError(awaited) != 0) throw damaged(ZSTD_getErrorName(awaited));
        is_inside_ = awaited > 0;
      }
      if (output.pos > 0) return output.pos;
      if (input_.pos < input_.size) continue;
      const std::string_view input = more_input();
      if (input.empty() && is_inside_) throw damaged("it is cut short");
      if (input.empty()) return 0;
      input_ = {input.data(), input.size(), 0};
    }
  }

  std::unique_ptr<ZSTD_DStream, decltype(&ZSTD_freeDStream)> stream_{ZSTD_createDStream(), ZSTD_freeDStream};
  ZSTD_inBuffer input_{};
  bool is_inside_ = false;
};

class Zip final : public Unpacker {
 public:
  Zip(const FileSystem& files, const std::string& path)
      : Unpacker(files, path, "zip"), archive_(unzOpen64(files.current_location(path).c_str()), unzClose) {
    unz_global_info64 info{};
    if (!archive_ || unzGetGlobalInfo64(archive_.get(), &info) != UNZ_OK) throw damaged("it has no list of members");
    members_ = info.number_entry;
  }

  // Moves to the next member, and gives its name.
  std::optional<std::string> next() {
    if (visited_ == members_) return std::nullopt;
    name_.resize(UINT16_MAX);
    if ((visited_++ > 0 && unzGoToNextFile(archive_.get()) != UNZ_OK) ||
        unzGetCurrentFileInfo64(archive_.get(), &member_, name_.data(), name_.size(), nullptr, 0, nullptr, 0) !=
            UNZ_OK) {
      throw damaged("its list of members cannot be read");
    }
    name_.resize(member_.size_filename);
    return name_;
  }

  ZipItem item() const {
    using namespace std::chrono;
    const tm_unz& time = member_.tmu_date;
    const sys_days date =
        year(static_cast<int>(time.tm_year)) / static_cast<int>(time.tm_mon + 1) / static_cast<int>(time.tm_mday);
    const milliseconds wall =
        (date + hours(time.tm_hour) + minutes(time.tm_min) + seconds(time.tm_sec)).time_since_epoch();
    return {name_, static_cast<int64_t>(member_.uncompressed_size), wall.count(), unzGetOffset64(archive_.get())};
  }

  // Instead of the first call of next().
  void go_to(const ZipItem& item) {
    if (unzSetOffset64(archive_.get(), item.position) != UNZ_OK || next() != item.name) throw damaged("it has changed");
  }

  void open_member() {
    if ((member_.flag & 1) != 0)
      throw unsupported("the zip member {} has a password, which is not supported", shown(name_));
    if (unzOpenCurrentFile(archive_.get()) != UNZ_OK) throw damaged(shown(name_) + " is neither stored nor deflated");
    is_open_ = true;
  }

  uint64_t stored_position() const override { return unzGetCurrentFileZStreamPos64(archive_.get()); }

 private:
  size_t inflate_into(char* out, size_t capacity) override {
    if (!is_open_) return 0;
    const int count = unzReadCurrentFile(archive_.get(), out, capacity);
    is_open_ = count > 0;
    if (count < 0 || (count == 0 && (unzeof(archive_.get()) == 0 || unzCloseCurrentFile(archive_.get()) != UNZ_OK))) {
      throw damaged(shown(name_) + " does not unpack to its size and checksum");
    }
    return count;
  }

  std::unique_ptr<void, decltype(&unzClose)> archive_;
  uint64_t members_ = 0, visited_ = 0;
  std::string name_;
  unz_file_info64 member_{};
  bool is_open_ = false;
};

}  // namespace

std::vector<ZipItem> zip_items(const FileSystem& files, const std::string& path) {
  std::vector<ZipItem> items;
  for (Zip archive(files, path); archive.next();) items.push_back(archive.item());
  return items;
}

void unpack_item(const FileSystem& files, const std::string& path, const ZipItem& item,
                 const std::function<bool(const std::string&, ByteSource&)>& read) {
  Zip archive(files, path);
  archive.go_to(item);
  archive.open_member();
  read(item.name, archive);
}

void unpack(const FileSystem& files, const std::string& path, Packing packing,
            const std::function<bool(const std::string&, ByteSource&)>& read,
            const std::function<bool(const std::string&)>& wants) {
  if (packing == Packing::Zip) {
    Zip archive(files, path);
    bool has_found = !wants;
    while (const std::optional<std::string> member = archive.next()) {
      // macOS adds a folder of its own notes on the files.
      if (member->ends_with('/') || member->starts_with("__MACOSX/") || (wants && !wants(*member))) continue;
      has_found = true;
      archive.open_member();
      if (!read(*member, archive)) return;
    }
    if (!has_found) throw environment("\"{}\" has no member of the given name", path);
    return;
  }
  std::unique_ptr<ByteSource> bytes;
  if (packing == Packing::Gzip) bytes = std::make_unique<Gzip>(files, path);
  if (packing == Packing::Zstd) bytes = std::make_unique<Zstd>(files, path);
  read("", bytes ? *bytes : *files.open(path));
}

}  // namespace samovar
