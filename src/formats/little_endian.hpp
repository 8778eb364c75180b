#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace samovar {

static_assert(std::endian::native == std::endian::little);

// Builds a record of a binary file format: `Packed().u16(row).f64(value).bytes`.
struct Packed {
  std::string bytes;

  Packed& u8(uint8_t value) { return add(value); }
  Packed& u16(uint16_t value) { return add(value); }
  Packed& u32(uint32_t value) { return add(value); }
  Packed& u64(uint64_t value) { return add(value); }
  Packed& f64(double value) { return add(value); }
  Packed& raw(std::string_view more) {
    bytes += more;
    return *this;
  }
  Packed& zeros(size_t count) {
    bytes.append(count, '\0');
    return *this;
  }

 private:
  template <class T>
  Packed& add(T value) {
    return raw({reinterpret_cast<const char*>(&value), sizeof value});
  }
};

}  // namespace samovar
