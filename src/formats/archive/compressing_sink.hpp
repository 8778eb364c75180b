#pragma once

#include "formats/archive/zip_writer.hpp"

namespace samovar {

// A gzip file, or a zip file of one member, in `file`. close() closes that too.
class CompressingSink final : public ByteSink {
 public:
  // Without a member it is gzip, which may be appended to an older one.
  CompressingSink(std::unique_ptr<ByteSink> file, const std::optional<ZipMember>& member, const Workers& workers);

  void write(std::string_view bytes) override { stream_->write(bytes); }
  void close() override;
  void flush() { stream_->flush(); }

 private:
  std::unique_ptr<ByteSink> file_;
  std::optional<ZipWriter> zip_;
  std::optional<Deflater> gzip_;
  Deflater* stream_;
};

}  // namespace samovar
