#include "base/table_decoder.hpp"

#include <cstring>
#include <utility>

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

TableDecoder::TableDecoder(Decode decode) : decode_(std::move(decode)), entries_(nothing + 1) {
  entries_[nothing] = is_known;
  for (uint32_t byte = 0; byte < masks_.size(); ++byte) {
    masks_[byte] = 0xFF;
    if (learn(byte) == 0) masks_[byte] = 0xFFFF;
    keeps_ascii_ &= byte >= 0x80 || entries_[byte] == (is_known | 1 << 24 | byte);
  }
}

uint32_t TableDecoder::learn(uint32_t index) {
  const std::lock_guard lock(mutex_);
  const std::array bytes{static_cast<char>(index), static_cast<char>(index >> 8)};
  const std::optional<std::string> text = decode_({bytes.data(), masks_[index & 0xFF] == 0xFF ? size_t{1} : size_t{2}});
  if (!text || text->size() > 3) return 0;
  uint32_t entry = is_known | text->size() << 24;
  text->copy(reinterpret_cast<char*>(&entry), text->size());
  return entries_[index] = entry;
}

// It takes a step for every byte, as the size of the next character cannot be predicted.
size_t TableDecoder::convert(std::string_view bytes, std::string& out) {
  const std::atomic<uint32_t>* const entries = entries_.data();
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
      uint32_t entry = entries[index].load(std::memory_order_relaxed);
      if (entry == 0) [[unlikely]]
        entry = learn(index);
      if (entry == 0) break;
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
