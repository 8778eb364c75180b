#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace samovar {

// Converts a stream of text from one encoding to another, in pieces cut anywhere. Used by one thread.
class Transcoder {
 public:
  // Takes Java's and ICU's names. Throws for an unknown one.
  Transcoder(const std::string& from, const std::string& to);
  ~Transcoder();

  // Appends to `out`. False at bytes that do not fit the first encoding or a character that the second lacks; all
  // before that point has been appended.
  [[nodiscard]] bool convert(std::string_view piece, bool is_last, std::string& out);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

bool is_utf8(std::string_view charset);
// A whole text. Throws where Transcoder::convert would be false.
std::string transcode(std::string_view text, const std::string& from, const std::string& to);

}  // namespace samovar
