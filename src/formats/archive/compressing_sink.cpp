#include "formats/archive/compressing_sink.hpp"

#include "formats/little_endian.hpp"

namespace samovar {

CompressingSink::CompressingSink(std::unique_ptr<ByteSink> file, const std::optional<ZipMember>& member,
                                 const Workers& workers)
    : file_(std::move(file)),
      stream_(member ? &zip_.emplace(*file_, workers).add(*member) : &gzip_.emplace(*file_, workers)) {
  if (gzip_) file_->write(Packed().raw("\x1F\x8B\x08").zeros(6).u8(0xFF).bytes);
}

void CompressingSink::close() {
  if (zip_) {
    zip_->finish();
  } else {
    gzip_->close();
    file_->write(Packed().u32(gzip_->totals().crc).u32(gzip_->totals().size).bytes);
  }
  file_->close();
}

}  // namespace samovar
