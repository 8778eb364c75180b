#pragma once

#include <chrono>
#include <functional>

#include "data/batch.hpp"
#include "data/row_errors.hpp"
#include "data/schema.hpp"
#include "engine/run_context.hpp"

// An operator has one of two shapes.
//
// A Transform has no state. The pool carries one batch through a whole chain of them on one thread, and many batches
// at once.
//
// A Stage is a source, a sink or anything with state. It is plain sequential code on a thread of its own, where it may
// wait: it reads its inputs' batches in order, and emits batches in order. It stays thin by leaving the heavy work to
// the pool, with prepare() before a batch reaches it and emit_later() after.
namespace samovar {

// What one piece of work gives.
struct Output {
  std::vector<Batch> ports;  // One for each output; empty at first.
  std::vector<bool> wanted;  // Whether anything reads a port. Only its `rows` matter otherwise.
  // Rows that failed must be left out of the ports. The engine sends these rows of `subject` to the error hop, or ends
  // the run. For a Transform the subject is its input.
  RowErrors errors;
  Batch subject;
};

// What an operator touches outside the run. Paths are resolved.
struct Effects {
  bool writes = false;                      // Preview skips such an operator, and passes its input on.
  std::vector<std::string> files_read;      // These must exist, unless the run writes them.
  std::vector<std::string> files_written;   // Where known beforehand.
  std::vector<std::string> folders_needed;  // These must exist.
};

class Operator {
 public:
  virtual ~Operator() = default;

  // For `explain`: a verb, then what it acts on.
  virtual std::string describe() const = 0;
  virtual Effects effects() const { return {}; }
  // Called once before the run with the columns of each output that something reads. Marks the columns of each input
  // that it needs; by default, all. Columns that are not wanted may be left as constant nulls, but a row that would
  // have failed must still fail.
  virtual void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed);
};

// The columns that any of several outputs with the same fields wants.
ColumnSet union_of(std::span<const ColumnSet> sets);

class Transform : public Operator {
 public:
  // The input has at least one row.
  virtual void process(const Batch& input, Output& output) const = 0;
};

// A batch as a stage reads it.
struct Parcel : Batch {
  std::shared_ptr<void> prepared;

  template <class T>
  T& prepared_as() const {
    return *static_cast<T*>(prepared.get());
  }
};

// What only an operator can count. The engine counts the rows on hops.
struct Counters {
  std::atomic<uint64_t> input = 0, output = 0, updated = 0;  // Rows from and to the outside.
  std::atomic<uint64_t> bytes_done = 0, bytes_total = 0;     // Of input files, for the time left.
};

// A stage's side of the engine. Any call may throw Cancelled, which the stage lets pass.
class Ports {
 public:
  using Work = std::function<void(Output&)>;

  // The next batch of an input, never empty, or nothing at its end. A stage may read its inputs in any order, and
  // need not read them to the end.
  virtual std::optional<Parcel> read(size_t input = 0) = 0;
  // The next batch of whichever input has one.
  virtual std::optional<Parcel> read_any() = 0;
  // Whether a batch of this input is waiting to be read.
  virtual bool has_batch(size_t input = 0) const = 0;

  // Waits while the steps downstream are behind.
  virtual void emit(Batch batch, size_t port = 0) = 0;
  // The same, for batches that the pool makes; they keep their place in the order. `work` may run after the stage has
  // returned, so it owns or shares all that it uses, apart from the operator's own members.
  virtual void emit_later(Work work) = 0;
  // Waits until the steps downstream have done all that they can with the rows so far.
  virtual void wait_for_downstream() = 0;

  // Starts `work` on the pool, under the same rule. The function that is returned waits for it and throws what it
  // threw.
  virtual std::function<void()> start(std::function<void()> work) = 0;
  // Runs `work(0)` to `work(count - 1)` on the pool, and waits for all.
  virtual void parallel(size_t count, const std::function<void(size_t)>& work) = 0;
  virtual void sleep(std::chrono::milliseconds time) = 0;
  // Waits until these nodes of the plan have done all their work. Throws if one of them waits for this stage.
  virtual void wait_for(std::span<const size_t> nodes) = 0;
  // For long stretches without another call.
  virtual void throw_if_cancelled() const = 0;
  // Ends the sources, lets the rows on their way arrive, and so ends the run with success.
  virtual void stop_sources() = 0;

  // As FileSystem::create, and knows whether this stage gets only rejected rows.
  virtual std::unique_ptr<ByteSink> create_file(const std::string& path, WriteMode mode) = 0;
  virtual RunContext& run() = 0;
  virtual Counters& counters() = 0;

 protected:
  ~Ports() = default;
};

class Stage : public Operator {
 public:
  // Runs on the pool for each batch, in any order and beside run(). It may change the batch's columns, but not its
  // rows, and leave anything in `prepared`. A row that fails here ends the run.
  virtual void prepare(size_t input, Parcel& parcel, RowErrors& errors) const;
  virtual void run(Ports& ports) = 0;
  // Whether the rows that it fails have the fields of its first input, as a Transform's do.
  virtual bool rejects_input_rows() const { return false; }
};

}  // namespace samovar
