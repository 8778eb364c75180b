#pragma once

#include <mutex>

#include "base/buffer.hpp"
#include "data/row_layout.hpp"

namespace samovar {

struct PackedRows {
  std::string_view bytes;
  size_t rows = 0;
  Owner owner;
};

// Packs batches behind their keys. The rows lie in large shared slabs, which get huge pages: they will be fetched at
// random. Thread-safe.
class RowPacker {
 public:
  RowPacker(std::vector<Type> types, ColumnSet kept, size_t memory_limit);

  PackedRows pack(const Column& keys, const Batch& batch);
  static std::string_view key_of(const char* row) { return RowLayout::leading_text(row); }
  // As RowLayout::unpack. The keys are left out, or else are the last column.
  Batch unpack(std::vector<const char*> rows, const Owner& owner, bool with_keys = false) const;

 private:
  RowLayout layout_;
  size_t largest_slab_;
  std::mutex mutex_;
  std::weak_ptr<Buffer> slab_;
  size_t used_ = 0, total_ = 0;
};

}  // namespace samovar
