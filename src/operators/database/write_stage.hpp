#pragma once

#include "engine/receipts.hpp"
#include "operators/database/chunk_stage.hpp"

namespace samovar {

struct WritingStep : DatabaseStep {
  db::TableName table;  // Empty where the rows decide.
  // After a failure, whole blocks of this many rows stay. With 0, none does.
  uint64_t commit_rows = 0;
  bool wants_prompt_commits = false;  // See Use::commits_each_row.
};

// The table as these values would have it, with an index for the keys.
db::TableDesign design_for(const WritingStep& step, const std::vector<db::Assignment>& assignments,
                           const db::Conditions& keys = {});
// For the SQL that makes a document's tables.
void declare_design(const Builder& builder, const WritingStep& step, db::TableDesign design);

// Applies rows to a database in the session that a run's writers share, and passes them on afterwards.
class WriteStage : public ChunkStage, public DurableStage {
 public:
  explicit WriteStage(const WritingStep& step, db::Use::Kind kind = db::Use::Kind::Write);

  Effects effects() const override { return {.writes = true}; }
  void run(Ports& ports) override;
  bool secure_rows() override;

 protected:
  // Returns the columns that it adds, with a value for each row. It may get rows again that were rolled back.
  virtual std::vector<Column> apply(db::Connection& connection, const Batch& values, db::Refusals& refusals) = 0;
  // Whether the statements for these rows may run in a transaction. Otherwise none is begun for them.
  virtual bool fits_transaction(const Batch& /*values*/) const { return true; }

  // The parts of run().
  void start(Ports& ports);
  void write(Ports& ports, const Batch& gathered);
  void finish(Ports& ports);

  // Opened on first use.
  const db::Target& target(db::Connection& connection);
  // Empties the table if a step of the run refills it and none has emptied it yet. The transaction is then held open
  // for each such step, which must release it.
  void empty_if_due(const db::Session::Turn& turn);

  db::TableName table_;
  std::optional<db::Target> target_;
  std::shared_ptr<db::Session> session_;
  Counters* counters_ = nullptr;
  uint64_t commit_rows_;
  bool is_holding_ = false;

 private:
  std::vector<Column> apply_in_blocks(const db::Session::Turn& turn, const Batch& values, db::Refusals& refusals);
  std::vector<Column> apply_rows(const db::Session::Turn& turn, const Batch& values, db::Refusals& refusals);

  uint64_t open_rows_ = 0;
};

}  // namespace samovar
