#pragma once

#include "kettle/child_document.hpp"
#include "kettle/child_parameters.hpp"
#include "kettle/transformation.hpp"

// What the steps that call another document have in common.
namespace samovar::kettle {

// What the child gets when no parameter comes from a field.
Invocation invocation_for(const XmlDocument& child, const PassedParameters& passed, const StepContext& step);

// For a step that binds in another way for the run, or may connect then. See connected_binding.hpp.
void ask_for_second_binding(const StepContext& step);

// The streams that leave the steps of a child.
struct StreamsInside {
  // Throws FieldsUnknown if the step was left unbound for want of a database.
  const Stream& at(const std::string& step) const;

  std::map<std::string, Stream> by_step;
};

// Binds a transformation into `plan`. Throws its first problem.
StreamsInside bind_inside(Plan& plan, StepContext& step, std::shared_ptr<const XmlDocument> child,
                          const PassedParameters& passed, MappingLink link);

// The fields that leave the child's step `from` when the step's input goes to its step `into`, which may be "". They
// are from a plan that never runs.
Schema fields_inside(StepContext& step, const std::shared_ptr<const XmlDocument>& child, const PassedParameters& passed,
                     const std::string& into, const std::string& from);

// The step's name as the child spells it. Throws if it has no such step that runs.
std::string step_in(const XmlDocument& child, const StepName& step);

// Whether an enabled hop leads to the step.
bool has_hop_to(const StepContext& step, const StepName& target);

// Runs the child with `rows` for its step `into`, and gives the rows that leave its step `from`. Either may be "".
// Throws what made it fail.
ResultRows run_between(DocumentRun& child, const std::string& into, const ResultRows& rows, const Schema& schema,
                       const std::string& from);

// Rows that come back from a child while the step runs.
class ReturnedRows {
 public:
  enum class Naming {
    Own,     // They keep their fields, whatever the step lists. In a mapping, which cannot wait for them, as ByName.
    ByName,  // They must have the listed fields, and no others.
    ByPosition,  // Their first fields get the listed names.
  };

  ReturnedRows(const StepContext& step, Schema listed, Naming naming);

  // Of the stage's port.
  const Schema& schema() const { return listed_; }
  // For the hops, from that port.
  Stream stream(StepContext& step, const Stream& port) const;
  void add(const ResultRows& rows, Ports& ports, size_t port);

 private:
  Batch as_listed(const Schema& schema, const Batch& batch, const ValueSettings& settings) const;

  Schema listed_;
  Naming naming_;
  bool is_run_;
  std::shared_ptr<ResultRows> late_;
  std::shared_ptr<ResultRows::Part> last_part_;
};

}  // namespace samovar::kettle
