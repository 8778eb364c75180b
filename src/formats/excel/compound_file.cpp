#include "formats/excel/compound_file.hpp"

#include "base/strings.hpp"
#include "formats/little_endian.hpp"

namespace samovar::excel {
namespace {

constexpr uint32_t unused = 0xFFFF'FFFF, end_of_chain = 0xFFFF'FFFE, table_sector = 0xFFFF'FFFD,
                   master_sector = 0xFFFF'FFFC;
constexpr size_t entry_size = 128, ids_in_header = 109, smallest_large_stream = 4096;

// Sectors of one size, and the table that links them.
struct Sectors {
  std::string_view bytes;
  size_t size;
  std::string table;

  // Some writers cut the last sector short.
  std::string_view at(uint32_t id) const { return Unpacker{bytes}.skip(id * size).rest.substr(0, size); }

  std::string chain(uint32_t id) const {
    std::string joined;
    for (size_t count = 0; id < master_sector; id = Unpacker{table}.skip(size_t{4} * id).u32()) {
      if (count++ > bytes.size() / size) throw damaged_file();
      joined += at(id);
    }
    return joined;
  }
};

std::string directory_entry(std::string_view name, uint8_t type, uint32_t child, uint32_t start, uint64_t size) {
  Packed entry;
  for (const char letter : name) entry.u16(letter);
  entry.zeros(64 - entry.bytes.size()).u16(name.empty() ? 0 : 2 * (name.size() + 1)).u8(type).u8(type == 0 ? 0 : 1);
  return entry.u32(unused).u32(unused).u32(child).zeros(36).u32(start).u64(size).bytes;
}

}  // namespace

std::optional<std::string> read_compound_stream(std::string_view file, std::string_view name) {
  const auto header = [file](size_t offset) { return Unpacker{file}.skip(offset).u32(); };
  const size_t size = (header(30) & 0xFFFF) == 12 ? 4096 : 512;
  Sectors large{Unpacker{file}.skip(size).rest, size};
  if (header(44) > file.size() / size) throw damaged_file();
  Unpacker ids{file.substr(76, 4 * ids_in_header)};
  for (uint32_t i = 0, next_master = header(68); i < header(44); ++i) {
    if (ids.rest.empty()) {
      Unpacker master{large.at(next_master)};
      ids.rest = master.raw(size - 4);
      next_master = master.u32();
    }
    large.table += large.at(ids.u32());
  }

  const std::string directory = large.chain(header(48));
  const auto field = [&](uint32_t entry, size_t offset) {
    return Unpacker{directory}.skip((entry * entry_size) + offset);
  };
  std::vector<uint32_t> siblings = {field(0, 76).u32()};
  for (size_t i = 0; i < siblings.size() && i <= 2 * directory.size() / entry_size; ++i) {
    const uint32_t entry = siblings[i];
    if (entry == unused) continue;
    siblings.insert(siblings.end(), {field(entry, 68).u32(), field(entry, 72).u32()});
    std::string entry_name;
    for (size_t at = 0; at < 64 && field(entry, at).u16() != 0; at += 2) entry_name += field(entry, at).raw(1);
    if (!equals_ignoring_case(entry_name, name)) continue;
    const uint32_t start = field(entry, 116).u32(), stream_size = field(entry, 120).u32();
    std::string stream = large.chain(stream_size >= header(56) ? start : field(0, 116).u32());
    if (stream_size < header(56)) stream = Sectors{stream, 64, large.chain(header(60))}.chain(start);
    if (stream.size() < stream_size) throw damaged_file();
    stream.resize(stream_size);
    return stream;
  }
  return std::nullopt;
}

void write_compound_file(std::string_view name, const std::vector<std::string_view>& pieces, ByteSink& out) {
  constexpr size_t sector = 512, ids = sector / 4;
  size_t size = 0;
  for (const std::string_view piece : pieces) size += piece.size();
  if (size > INT32_MAX) throw invalid("an .xls file cannot hold more than 2 GiB");
  // The sectors are those of the stream, the directory, the table, and the list of the table's sectors.
  const size_t data = (std::max(size, smallest_large_stream) + sector - 1) / sector;
  size_t tables = 1, masters = 0;
  while (tables * ids < data + 1 + tables + masters) {
    ++tables;
    masters = tables > ids_in_header ? (tables - ids_in_header + ids - 2) / (ids - 1) : 0;
  }
  const size_t first_master = data + 1 + tables;
  const auto table_id = [&](size_t i) { return i < tables ? data + 1 + i : unused; };

  Packed head;
  head.raw(compound_signature).zeros(16).u16(0x3E).u16(3).u16(0xFFFE).u16(9).u16(6).zeros(10).u32(tables).u32(data);
  head.u32(0).u32(smallest_large_stream).u32(end_of_chain).u32(0);
  head.u32(masters > 0 ? first_master : end_of_chain).u32(masters);
  for (size_t i = 0; i < ids_in_header; ++i) head.u32(table_id(i));
  out.write(head.bytes);
  for (const std::string_view piece : pieces) out.write(piece);

  Packed tail;
  tail.zeros((data * sector) - size).raw(directory_entry("Root Entry", 5, 1, end_of_chain, 0));
  tail.raw(directory_entry(name, 2, unused, 0, std::max(size, smallest_large_stream)));
  for (int i = 0; i < 2; ++i) tail.raw(directory_entry("", 0, unused, 0, 0));
  for (size_t id = 1; id < data; ++id) tail.u32(id);
  tail.u32(end_of_chain).u32(end_of_chain);
  for (size_t id = data + 1; id < tables * ids; ++id) {
    tail.u32(id < first_master ? table_sector : id < first_master + masters ? master_sector : unused);
  }
  for (size_t master = 0; master < masters; ++master) {
    for (size_t i = 0; i < ids - 1; ++i) tail.u32(table_id(ids_in_header + (master * (ids - 1)) + i));
    tail.u32(master + 1 < masters ? first_master + master + 1 : end_of_chain);
  }
  out.write(tail.bytes);
}

}  // namespace samovar::excel
