#pragma once

#include <optional>

#include "formats/archive/deflater.hpp"

namespace samovar {

// What a zip file's directory says of a member.
struct ZipMember {
  std::string name;
  uint32_t dos_time = 0x0021'0000;  // 1 January 1980.
  uint16_t method = 8;              // DEFLATE, or 0 for stored.
  uint16_t flags = 0x800;           // The name is UTF-8.
  Deflater::Totals totals;
  uint64_t offset = 0;  // Of its local header.
};

// For ZipMember, from milliseconds since the clock showed 1970.
uint32_t dos_time(int64_t wall_time);

// Writes a zip file of any size from start to end, so `out` may be a pipe. finish() leaves `out` open.
class ZipWriter {
 public:
  ZipWriter(ByteSink& out, Workers workers) : out_(out), workers_(std::move(workers)) {}

  // Takes the member's bytes until the next call.
  Deflater& add(ZipMember member);
  // A member of another archive, whose stored bytes `write` copies.
  void add_stored(ZipMember member, const std::function<void(ByteSink&)>& write);
  void finish();

 private:
  void start_member(ZipMember member);
  void end_member();
  void put(std::string_view bytes);

  ByteSink& out_;
  Workers workers_;
  std::optional<ZipMember> member_;
  std::optional<Deflater> deflater_;
  std::string directory_;
  uint64_t position_ = 0, members_ = 0;
};

}  // namespace samovar
