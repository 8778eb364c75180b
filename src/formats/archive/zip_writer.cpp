#include "formats/archive/zip_writer.hpp"

#include <algorithm>
#include <chrono>

#include "base/error.hpp"
#include "formats/little_endian.hpp"

namespace samovar {
namespace {

constexpr uint64_t most32 = UINT32_MAX, most16 = UINT16_MAX;
constexpr uint16_t sizes_follow = 8;

}  // namespace

uint32_t dos_time(int64_t wall_time) {
  using namespace std::chrono;
  const sys_time<milliseconds> time{milliseconds(wall_time)};
  const year_month_day day(floor<days>(time));
  const hh_mm_ss clock(time - floor<days>(time));
  const uint32_t year = std::clamp(static_cast<int>(day.year()) - 1980, 0, 127);
  return year << 25 | unsigned{day.month()} << 21 | unsigned{day.day()} << 16 | clock.hours().count() << 11 |
         clock.minutes().count() << 5 | clock.seconds().count() / 2;
}

void ZipWriter::put(std::string_view bytes) {
  out_.write(bytes);
  position_ += bytes.size();
}

void ZipWriter::start_member(ZipMember member) {
  if (member.name.size() > most16) throw invalid("the name {} is too long for a zip file", shown(member.name));
  end_member();
  member.offset = position_;
  member.flags |= sizes_follow;
  Packed header;
  header.raw("PK\3\4").u16(20).u16(member.flags).u16(member.method).u32(member.dos_time).zeros(12);
  put(header.u16(member.name.size()).u16(0).raw(member.name).bytes);
  member_ = std::move(member);
}

Deflater& ZipWriter::add(ZipMember member) {
  start_member(std::move(member));
  return deflater_.emplace(out_, workers_);
}

void ZipWriter::add_stored(ZipMember member, const std::function<void(ByteSink&)>& write) {
  start_member(std::move(member));
  write(out_);
}

void ZipWriter::end_member() {
  if (!member_) return;
  if (deflater_) {
    deflater_->close();
    member_->totals = deflater_->totals();
    deflater_.reset();
  }
  const auto [crc, size, compressed_size] = member_->totals;
  position_ += compressed_size;
  const bool is_large = std::max(size, compressed_size) >= most32, is_wide = is_large || member_->offset >= most32;
  Packed sizes;
  sizes.raw("PK\7\x08").u32(crc);
  put((is_large ? sizes.u64(compressed_size).u64(size) : sizes.u32(compressed_size).u32(size)).bytes);

  Packed entry, extra;
  if (is_wide) extra.u16(1).u16(24).u64(size).u64(compressed_size).u64(member_->offset);
  const auto narrow = [is_wide](uint64_t value) { return is_wide ? most32 : value; };
  const uint16_t version = is_wide ? 45 : 20;
  entry.raw("PK\1\2").u16(version).u16(version).u16(member_->flags).u16(member_->method).u32(member_->dos_time);
  entry.u32(crc).u32(narrow(compressed_size)).u32(narrow(size)).u16(member_->name.size()).u16(extra.bytes.size());
  directory_ += entry.zeros(10).u32(narrow(member_->offset)).raw(member_->name).raw(extra.bytes).bytes;
  ++members_;
  member_.reset();
}

void ZipWriter::finish() {
  end_member();
  const uint64_t start = position_, size = directory_.size();
  put(directory_);
  Packed end;
  if (members_ >= most16 || position_ >= most32) {
    end.raw("PK\6\6").u64(44).u16(45).u16(45).zeros(8).u64(members_).u64(members_).u64(size).u64(start);
    end.raw("PK\6\7").u32(0).u64(position_).u32(1);
  }
  const uint16_t count = std::min(members_, most16);
  end.raw("PK\5\6").zeros(4).u16(count).u16(count).u32(std::min(size, most32)).u32(std::min(start, most32));
  put(end.u16(0).bytes);
}

}  // namespace samovar
