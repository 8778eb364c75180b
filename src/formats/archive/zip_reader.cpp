#include "formats/archive/zip_reader.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "base/buffer.hpp"
#include "base/strings.hpp"
#include "formats/little_endian.hpp"

namespace samovar {
namespace {

constexpr uint64_t piece_size = 256 << 10, largest_directory = 256 << 20;
constexpr uint64_t always_allowed_size = 64 << 20, most_packing = 200;

class MemberSource final : public ByteSource {
 public:
  MemberSource(const LocalFile& file, const ZipMember& member, uint64_t offset)
      : file_(file), member_(member), offset_(offset), piece_(std::min(piece_size, member.totals.compressed_size)) {
    isal_inflate_init(&state_);
  }

  size_t read(char* out, size_t capacity) override {
    const size_t count = member_.method == 0 ? fetch(out, capacity) : inflate(out, std::min<size_t>(capacity, 1 << 30));
    crc_ = crc32_gzip_refl(crc_, reinterpret_cast<uint8_t*>(out), count);
    size_ += count;
    if (size_ > member_.totals.size || (count == 0 && crc_ != member_.totals.crc)) throw damaged_file();
    return count;
  }
  std::optional<uint64_t> stored_size() const override { return member_.totals.compressed_size; }
  uint64_t stored_position() const override { return position_; }

 private:
  size_t fetch(char* out, size_t capacity) {
    const size_t count = std::min(capacity, member_.totals.compressed_size - position_);
    file_.read_at(offset_ + position_, out, count);
    position_ += count;
    return count;
  }

  size_t inflate(char* out, size_t capacity) {
    state_.next_out = reinterpret_cast<uint8_t*>(out);
    state_.avail_out = capacity;
    while (state_.avail_out == capacity && state_.block_state != ISAL_BLOCK_FINISH) {
      if (state_.avail_in == 0) {
        state_.next_in = piece_.as<uint8_t>();
        state_.avail_in = fetch(piece_.data(), piece_.size());
      }
      const bool had_input = state_.avail_in > 0;
      if (isal_inflate(&state_) != ISAL_DECOMP_OK) throw damaged_file();
      if (!had_input && state_.avail_out == capacity && state_.block_state != ISAL_BLOCK_FINISH) throw damaged_file();
    }
    return capacity - state_.avail_out;
  }

  const LocalFile& file_;
  const ZipMember& member_;
  uint64_t offset_, position_ = 0, size_ = 0;
  uint32_t crc_ = 0;
  Buffer piece_;
  inflate_state state_{};
};

void read_wide_fields(Unpacker extra, ZipMember& member) {
  while (extra.rest.size() >= 4) {
    const uint16_t id = extra.u16();
    Unpacker field{extra.raw(std::min<size_t>(extra.u16(), extra.rest.size()))};
    if (id != 1) continue;
    for (uint64_t* value : {&member.totals.size, &member.totals.compressed_size, &member.offset}) {
      if (*value == UINT32_MAX) *value = field.u64();
    }
  }
}

}  // namespace

ZipReader::ZipReader(const LocalFile& file) : file_(file) {
  const uint64_t file_size = file.stored_size().value_or(0), tail_size = std::min<uint64_t>(file_size, 66'000);
  const std::string tail = bytes_at(file_size - tail_size, tail_size);
  const size_t end = tail.rfind("PK\5\6");
  if (end == std::string::npos) throw damaged_file();
  uint64_t size = Unpacker{tail}.skip(end + 12).u32(), start = Unpacker{tail}.skip(end + 16).u32();
  if (end >= 20 && tail.compare(end - 20, 4, "PK\6\7") == 0) {
    const std::string wide_end = bytes_at(Unpacker{tail}.skip(end - 12).u64(), 56);
    size = Unpacker{wide_end}.skip(40).u64();
    start = Unpacker{wide_end}.skip(48).u64();
  }
  if (size > largest_directory) throw invalid("its directory is larger than {} MiB", largest_directory >> 20);
  const std::string directory = bytes_at(start, size);
  for (Unpacker entry{directory}; entry.rest.starts_with("PK\1\2");) {
    ZipMember& member = members_.emplace_back();
    member.flags = entry.skip(8).u16();
    member.method = entry.u16();
    member.dos_time = entry.u32();
    member.totals.crc = entry.u32();
    member.totals.compressed_size = entry.u32();
    member.totals.size = entry.u32();
    const size_t name_size = entry.u16(), extra_size = entry.u16(), comment_size = entry.u16();
    member.offset = entry.skip(8).u32();
    member.name = entry.raw(name_size);
    read_wide_fields({entry.raw(extra_size)}, member);
    entry.skip(comment_size);
    by_name_[fold_case(replace_all(member.name, "\\", "/"))] = members_.size() - 1;
  }
}

std::string ZipReader::bytes_at(uint64_t offset, uint64_t size) const {
  const uint64_t file_size = file_.stored_size().value_or(0);
  if (offset > file_size || size > file_size - offset) throw damaged_file();
  std::string bytes(size, '\0');
  file_.read_at(offset, bytes.data(), size);
  return bytes;
}

const ZipMember* ZipReader::find(std::string_view name) const {
  const auto found = by_name_.find(fold_case(name));
  return found == by_name_.end() ? nullptr : &members_[found->second];
}

uint64_t ZipReader::data_offset(const ZipMember& member) const {
  if ((member.flags & 1) != 0) throw unsupported("its member {} is encrypted", shown(member.name));
  if (member.totals.compressed_size > file_.stored_size()) throw damaged_file();
  const std::string header = bytes_at(member.offset, 30);
  return member.offset + header.size() + Unpacker{header}.skip(26).u16() + Unpacker{header}.skip(28).u16();
}

std::unique_ptr<ByteSource> ZipReader::open(const ZipMember& member) const {
  if (member.method != 0 && member.method != 8) throw unsupported("zip method {} is not supported", member.method);
  if (member.totals.size > always_allowed_size && member.totals.size / most_packing > member.totals.compressed_size) {
    throw invalid("its part {} would unpack to {} MiB, past the limit of {} times its size", shown(member.name),
                  member.totals.size >> 20, most_packing);
  }
  return std::make_unique<MemberSource>(file_, member, data_offset(member));
}

void ZipReader::copy(const ZipMember& member, ZipWriter& to) const {
  const uint64_t start = data_offset(member), size = member.totals.compressed_size;
  to.add_stored(member, [&](ByteSink& out) {
    for (uint64_t done = 0; done < size; done += piece_size) {
      out.write(bytes_at(start + done, std::min(piece_size, size - done)));
    }
  });
}

}  // namespace samovar
