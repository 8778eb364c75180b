#pragma once

#include "engine/plan.hpp"

// A source such as a queue gives its rows again unless it is told that they are safe. They are when the run has
// succeeded, and earlier if every stage that they reach has written them for good.
namespace samovar {

// A stage that can write its rows for good while the run goes on.
class DurableStage {
 public:
  // Called on another thread, while the stage waits for input. False if it cannot now.
  virtual bool secure_rows() = 0;

 protected:
  ~DurableStage() = default;
};

class AcknowledgingStage : public Stage {
 public:
  // Before the run, each finds the stages that its rows reach.
  static void prepare_all(Plan& plan);
  // For a preview, which leaves the rows where they are.
  static void withhold_all(Plan& plan);
  // After tables are committed and files are published.
  static void acknowledge_all(Plan& plan);

 protected:
  // For all rows so far. The stage has returned.
  virtual void acknowledge_at_end() = 0;
  // Whether the stages of a step pass on or drop each row as it comes, and write nothing.
  virtual bool holds_no_rows(const StepRecord& step) const = 0;
  // True if all rows that it has emitted are safe now.
  bool secure_rows_so_far(Ports& ports) const;

 private:
  void find_writers(Plan& plan, size_t own);

  std::optional<std::vector<DurableStage*>> writers_;  // Unset if a stage may hold rows.
  bool is_withheld_ = false;
};

}  // namespace samovar
