#include "formats/archive/deflater.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <stdexcept>
#include <utility>

#include "base/buffer.hpp"

namespace samovar {
namespace {

constexpr size_t block_size = size_t{512} << 10;

// A block that is not the last ends on a whole byte, so that the next can follow it.
void compress(std::string& bytes, bool is_last) {
  const Buffer tables(ISAL_DEF_LVL3_DEFAULT), out(bytes.size() + (bytes.size() / 8) + 1024);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = 3;
  stream->level_buf = tables.as<uint8_t>();
  stream->level_buf_size = tables.size();
  stream->flush = is_last ? NO_FLUSH : FULL_FLUSH;
  stream->end_of_stream = is_last ? 1 : 0;
  stream->next_in = reinterpret_cast<uint8_t*>(bytes.data());
  stream->avail_in = bytes.size();
  stream->next_out = out.as<uint8_t>();
  stream->avail_out = out.size();
  if (isal_deflate_stateless(stream.get()) != COMP_OK) throw std::logic_error("a block could not be compressed");
  bytes.assign(out.data(), stream->total_out);
}

}  // namespace

void Deflater::write(std::string_view bytes) {
  totals_.crc = crc32_gzip_refl(totals_.crc, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  totals_.size += bytes.size();
  while (!bytes.empty()) {
    const std::string_view part = bytes.substr(0, block_size - filling_.size());
    filling_ += part;
    bytes.remove_prefix(part.size());
    if (filling_.size() < block_size) break;
    submit(false, 2 * workers_.count);
    filling_.reserve(block_size);
  }
}

void Deflater::flush() { submit(false, 0); }
void Deflater::close() { submit(true, 0); }

void Deflater::submit(bool is_last, size_t may_wait) {
  if (is_last || !filling_.empty()) {
    Block& block = blocks_.emplace_back(Block{std::make_shared<std::string>(std::exchange(filling_, {}))});
    block.wait = [bytes = block.bytes, is_last] { compress(*bytes, is_last); };
    if (may_wait > 0) block.wait = workers_.start(block.wait);
  }
  for (; blocks_.size() > may_wait; blocks_.pop_front()) {
    blocks_.front().wait();
    out_.write(*blocks_.front().bytes);
    totals_.compressed_size += blocks_.front().bytes->size();
  }
}

}  // namespace samovar
