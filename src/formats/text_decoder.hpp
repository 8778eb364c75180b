#pragma once

#include "base/byte_stream.hpp"
#include "base/charset.hpp"
#include "base/error.hpp"

namespace samovar {

// A text file as UTF-8, without its byte order mark. Such a mark overrules `charset`. A file that is UTF-8 already is
// passed on unchecked, so that its reader can check it in parallel.
class TextDecoder {
 public:
  // `name` and `first_line` are for errors.
  TextDecoder(ByteSource& source, std::string name, std::string charset, uint64_t first_line = 1);

  // As ByteSource::read.
  size_t read(char* out, size_t capacity);

 private:
  void start();
  void decode_more();

  ByteSource& source_;
  std::string name_, charset_;
  std::optional<Transcoder> transcoder_;
  std::string raw_, decoded_;
  size_t taken_ = 0;  // Of `decoded_`.
  uint64_t line_;
  bool has_failed_ = false, has_ended_ = false;
};

// A whole file, up to `limit` bytes. `name` is for errors.
std::string read_whole(ByteSource& source, const std::string& name, size_t limit);
// The same decoding for a whole file, and checked.
std::string decode_text(std::string_view bytes, const std::string& name, std::string charset);

// For bytes that do not fit a file's encoding.
Error wrong_encoding(std::string_view file, uint64_t line, std::string_view charset);

// LF, CRLF and a lone CR count once each.
size_t count_line_ends(std::string_view text);

}  // namespace samovar
