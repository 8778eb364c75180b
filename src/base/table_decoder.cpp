#include "base/table_decoder.hpp"

#include <cstring>

namespace samovar {
namespace {

constexpr uint32_t is_known = uint32_t{1} << 31;
constexpr size_t piece = 32;
// The entry of a second byte, which gives nothing.
constexpr uint32_t nothing = 0x10000;

bool is_ascii(const char* bytes) {
  std::array<uint64_t, piece / 8> words;
  std::memcpy(words.data(), bytes, piece);
  return ((words[0] | words[1] | words[2] | words[3]) & 0x8080'8080'8080'8080) == 0;
}

}  // namespace

TableDecoder::TableDecoder(Decode decode)
    : decode_(std::move(decode)), entries_(Buffer::zeroed((nothing + 1) * sizeof(uint32_t))) {
  entries_.as<uint32_t>()[nothing] = is_known;
  for (uint32_t byte = 0; byte < masks_.size(); ++byte) {
    masks_[byte] = 0xFF;
    if (!learn(byte)) masks_[byte] = 0xFFFF;
    keeps_ascii_ &= byte >= 0x80 || entries_.as<uint32_t>()[byte] == (is_known | 1 << 24 | byte);
  }
}

bool TableDecoder::learn(uint32_t index) {
  const std::array bytes{static_cast<char>(index), static_cast<char>(index >> 8)};
  const std::optional<std::string> text = decode_({bytes.data(), masks_[index & 0xFF] == 0xFF ? size_t{1} : size_t{2}});
  if (!text || text->size() > 3) return false;
  uint32_t entry = is_known | text->size() << 24;
  text->copy(reinterpret_cast<char*>(&entry), text->size());
  entries_.as<uint32_t>()[index] = entry;
  return true;
}

// It takes a step for every byte, as the size of the next character cannot be predicted.
size_t TableDecoder::convert(std::string_view bytes, std::string& out) {
  const uint32_t* const entries = entries_.as<uint32_t>();
  const uint16_t* const masks = masks_.data();
  std::array<char, 16 << 10> text;
  char* end = text.data();
  size_t at = 0;
  uint32_t is_second = 0;
  for (size_t stop = piece; at + piece == stop && stop < bytes.size(); stop += piece) {
    if (keeps_ascii_ && is_ascii(&bytes[at]) && is_second == 0) {
      std::memcpy(end, &bytes[at], piece);
      end += piece;
      at = stop;
    }
    for (; at < stop; ++at) {
      uint16_t pair = 0;
      std::memcpy(&pair, &bytes[at], sizeof pair);
      const uint32_t mask = masks[pair & 0xFF], index = (pair & mask & (is_second - 1)) | (is_second * nothing);
      if (entries[index] == 0 && !learn(index)) [[unlikely]]
        break;
      const uint32_t entry = entries[index];
      std::memcpy(end, &entry, sizeof entry);
      end += entry >> 24 & 3;
      is_second = mask >> 15 & ~is_second;
    }
    if (text.data() + text.size() - end < static_cast<ptrdiff_t>(4 * piece))
      out.append(text.data(), std::exchange(end, text.data()));
  }
  out.append(text.data(), end);
  return at + is_second;
}

}  // namespace samovar
