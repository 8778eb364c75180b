#pragma once

#include "engine/operator.hpp"
#include "formats/archive/deflater.hpp"

namespace samovar {

// Which files a writing stage writes.
struct OutputFiles {
  // The resolved path of a part, counted from 0. `key` is the text that a row gave for the name, if rows do.
  std::function<std::string(std::string_view key, size_t part)> path;
  bool is_named_by_rows = false;
  WriteMode mode;
  bool opens_at_start = true;                              // Otherwise there is no file without rows.
  std::function<void(const std::string& path)> on_create;  // May be unset.
  // If set, it gives what each part is written to, and `path` is only for messages.
  std::function<std::unique_ptr<ByteSink>(Ports&)> open;

  std::unique_ptr<ByteSink> create(Ports& ports, const std::string& resolved) const;
  Effects effects() const;
  std::string describe() const;
};

// The pool, for compressing.
Workers workers_of(Ports& ports);

// A stage that writes its input and passes it on.
class WritingStage : public Stage {
 public:
  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) final;

 protected:
  // Marks the columns that are written.
  virtual void mark_written(ColumnSet& columns) const = 0;
  // For prepare(): frees the columns that no later step reads, while their memory is still in this core's cache.
  void drop_unwanted(Parcel& parcel) const;
  // Passes on rows that were written.
  static void pass_on(Ports& ports, Parcel& parcel);

 private:
  ColumnSet wanted_;
};

}  // namespace samovar
