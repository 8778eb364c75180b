#pragma once

#include "clover/lookups/lookup_table.hpp"
#include "clover/text_reading.hpp"

namespace samovar::clover {

// A lookup table that holds its records, numbered as they come. It reads its file or its `data` at first use. A derived
// class adds the index, and its functions are called one at a time.
class MemoryTable : public LookupTable {
 public:
  MemoryTable(const NodeContext& node, const Declaration& declared);

  const Metadata& metadata() const final { return metadata_; }
  std::vector<Type> key_types() const final;
  Batch find(std::span<const Column> key) final;
  Matches find_all(const Batch& keys) final;
  void put(const Batch& records) final;
  Batch all() final;
  void clear() final;

 protected:
  // The places of the fields that an attribute lists.
  std::vector<size_t> fields_in(const InputField& list) const;
  // The records of its file, if it has one.
  std::optional<Stream> file_records(NodeContext& node) const;
  // For a kernel that never fails.
  static Column computed(const Expr& value, const Batch& batch);

  virtual void index(const Batch& records, RowIndex first) = 0;
  // Calls `take` with each key's row and its records in turn, until it returns false.
  using Take = std::function<bool(RowIndex key, const Selection& records)>;
  virtual void search(const Batch& keys, const Take& take) = 0;
  virtual Selection listed() = 0;
  virtual void forget() = 0;

  std::vector<size_t> key_fields_;

 private:
  void load();
  void drop_records();
  void add(const Batch& records);
  Batch select(const Selection& records, bool is_bulk);

  const Metadata& metadata_;
  RunContext& run_;
  TextReaderOptions reader_;
  std::optional<InputFile> file_;
  std::mutex mutex_;
  std::vector<Batch> parts_;
  std::vector<RowIndex> ends_;  // The number after each part's last record.
  bool is_loaded_ = false;
};

}  // namespace samovar::clover
