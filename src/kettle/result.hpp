#pragma once

#include <functional>

#include "data/spool.hpp"
#include "engine/run_context.hpp"

// What one job entry hands to the next.
namespace samovar::kettle {

struct ResultFile {
  enum class Kind { General, Log, ErrorLine, Error, Warning };

  std::string path;
  Kind kind = Kind::General;
  std::string origin_document, origin, comment;
  Date time{};
};

// One result row. Valid while the function that got it runs.
struct ResultRow {
  const Schema& schema;
  const Batch& batch;
  size_t index;

  // A value in another type, by its field's mask, as a constant column.
  Column value(ColumnIndex column, Type type, const ValueSettings& settings) const;
  // Null reads as "".
  std::string text(ColumnIndex column, const ValueSettings& settings) const;
  std::vector<std::string> texts(const ValueSettings& settings) const;
};

// Rows that need not all have the same fields. Copies share them, and they spill past the memory budget.
class ResultRows {
 public:
  struct Part {
    Part(Schema fields, const Resources& resources);
    void append(const Batch& batch);

    Schema schema;
    Spool batches;
    size_t rows = 0;
  };

  ResultRows() = default;
  explicit ResultRows(std::shared_ptr<const Part> part);
  ResultRows(const Schema& schema, const Batch& batch, const Resources& resources);

  // None is empty.
  const std::vector<std::shared_ptr<const Part>>& parts() const { return parts_; }
  bool empty() const { return parts_.empty(); }
  size_t size() const;
  void append(const ResultRows& rows);
  // Until `visit` returns false.
  void for_each(const std::function<bool(const ResultRow&)>& visit) const;

 private:
  std::vector<std::shared_ptr<const Part>> parts_;
};

struct LineCounts {
  int64_t input = 0, output = 0, read = 0, written = 0, updated = 0, rejected = 0, deleted = 0, files_retrieved = 0;

  LineCounts& operator+=(const LineCounts& other);
};

struct Result {
  // A file that is already there is replaced.
  void add_files(const std::vector<ResultFile>& more);
  // Adds up the errors, the lines, the rows and the files.
  void add(const Result& other);
  // Puts an entry's log in front. That of earlier entries is dropped once it is long.
  void add_log_text(const std::string& text);

  bool is_true = false;
  int64_t errors = 0;
  LineCounts lines;
  int exit_status = 0;   // Of the last shell command.
  int64_t entry_nr = 0;  // How many hops led to the entry.
  ResultRows rows;
  std::vector<ResultFile> files;
  std::string log_text;
};

}  // namespace samovar::kettle
