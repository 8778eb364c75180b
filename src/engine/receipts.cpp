#include "engine/receipts.hpp"

#include <algorithm>

#include "base/disk_sync.hpp"

namespace samovar {
namespace {

void sync_files(const RunContext& run) {
  for (const std::string& path : run.files.written()) sync_to_disk(path);
}

}  // namespace

void AcknowledgingStage::prepare_all(Plan& plan) {
  for (size_t i = 0; i < plan.nodes.size(); ++i) {
    if (auto* source = dynamic_cast<AcknowledgingStage*>(plan.nodes[i].op.get())) source->find_writers(plan, i);
  }
}

void AcknowledgingStage::withhold_all(Plan& plan) {
  for (const Node& node : plan.nodes) {
    if (auto* source = dynamic_cast<AcknowledgingStage*>(node.op.get())) source->is_withheld_ = true;
  }
}

void AcknowledgingStage::acknowledge_all(Plan& plan) {
  for (const Node& node : plan.nodes) {
    auto* source = dynamic_cast<AcknowledgingStage*>(node.op.get());
    if (source == nullptr || source->is_withheld_) continue;
    sync_files(plan.run);
    at_place(node.step->place, [&] { source->acknowledge_at_end(); });
  }
}

void AcknowledgingStage::find_writers(Plan& plan, size_t own) {
  std::vector<DurableStage*> writers;
  std::vector<bool> is_reached(plan.nodes.size());
  is_reached[own] = true;
  for (size_t i = own + 1; i < plan.nodes.size(); ++i) {
    const Node& node = plan.nodes[i];
    is_reached[i] = std::ranges::any_of(node.inputs, [&](PortId input) { return is_reached[input.node]; });
    if (!is_reached[i]) continue;
    // With two inputs, the rows of one may wait in a spool.
    if (node.step->phase != plan.nodes[own].step->phase || node.inputs.size() > 1) return;
    if (auto* writer = dynamic_cast<DurableStage*>(node.op.get())) {
      writers.push_back(writer);
    } else if (node.op->effects().writes ||
               (dynamic_cast<Stage*>(node.op.get()) != nullptr && !holds_no_rows(*node.step))) {
      return;
    }
  }
  writers_ = std::move(writers);
}

bool AcknowledgingStage::secure_rows_so_far(Ports& ports) const {
  if (!writers_ || is_withheld_) return false;
  ports.wait_for_downstream();
  if (!std::ranges::all_of(*writers_, &DurableStage::secure_rows)) return false;
  sync_files(ports.run());
  ports.throw_if_cancelled();
  return true;
}

}  // namespace samovar
