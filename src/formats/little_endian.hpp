#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "base/error.hpp"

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

inline Error damaged_file() { return invalid("it is damaged or cut short"); }

// Takes values from the start of a record. Throws at its end.
struct Unpacker {
  std::string_view rest;

  uint8_t u8() { return take<uint8_t>(); }
  uint16_t u16() { return take<uint16_t>(); }
  uint32_t u32() { return take<uint32_t>(); }
  uint64_t u64() { return take<uint64_t>(); }
  double f64() { return take<double>(); }
  std::string_view raw(size_t size) {
    if (size > rest.size()) throw damaged_file();
    const std::string_view bytes = rest.substr(0, size);
    rest.remove_prefix(size);
    return bytes;
  }
  Unpacker& skip(size_t size) {
    raw(size);
    return *this;
  }

 private:
  template <class T>
  T take() {
    T value;
    std::memcpy(&value, raw(sizeof value).data(), sizeof value);
    return value;
  }
};

}  // namespace samovar
