#include "base/charset.hpp"

#include <gtest/gtest.h>

#include "random_text.hpp"

namespace samovar {
namespace {

// What was converted, and whether that was all.
std::pair<std::string, bool> in_pieces(std::string_view bytes, const std::string& charset, size_t size) {
  Transcoder transcoder(charset, "UTF-8");
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += size) {
    if (!transcoder.convert(bytes.substr(at, size), at + size >= bytes.size(), text)) return {text, false};
  }
  return {text, true};
}

TEST(Transcoder, LargePiecesGiveWhatSmallOnesDo) {
  std::mt19937 random(6);
  for (const char* charset : {"GBK", "GB18030", "Shift_JIS", "EUC-JP", "EUC-KR", "Big5-HKSCS", "windows-1252",
                              "ISO-8859-1", "IBM037", "IBM930"}) {
    std::vector<std::string> characters(5, std::string(70, 'a'));
    while (characters.size() < 500) {
      std::string bytes(1 + (random() % 2), ' ');
      for (char& byte : bytes) byte = static_cast<char>(random());
      if (in_pieces(bytes, charset, 2).second) characters.push_back(bytes);
    }
    // Nothing, a character of four bytes or of three, and faults.
    for (const std::string odd : {"", "\x81\x30\x81\x30", "\x8F\xB0\xA1", "\x81\n", "\xFF\xFF"}) {
      const std::string bytes = random_text(random, characters, 30'000) + odd + random_text(random, characters, 30'000);
      ASSERT_TRUE(in_pieces(bytes, charset, 65'536 + (random() % 9)) == in_pieces(bytes, charset, 999)) << charset;
    }
  }
}

}  // namespace
}  // namespace samovar
