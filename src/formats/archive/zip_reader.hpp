#pragma once

#include <map>
#include <vector>

#include "base/local_file.hpp"
#include "formats/archive/zip_writer.hpp"

namespace samovar {

// Reads the members of a zip file in any order. Damaged data throws, at the latest at a member's end.
class ZipReader {
 public:
  // `file` must outlive this and what it opens.
  explicit ZipReader(const LocalFile& file);

  const std::vector<ZipMember>& members() const { return members_; }
  // Ignores case. Null if there is none.
  const ZipMember* find(std::string_view name) const;
  // Refuses a large member that is packed more tightly than real data is.
  std::unique_ptr<ByteSource> open(const ZipMember& member) const;
  // Adds a member to another archive without unpacking it.
  void copy(const ZipMember& member, ZipWriter& to) const;

 private:
  std::string bytes_at(uint64_t offset, uint64_t size) const;
  uint64_t data_offset(const ZipMember& member) const;

  const LocalFile& file_;
  std::vector<ZipMember> members_;
  std::map<std::string, size_t> by_name_;
};

}  // namespace samovar
