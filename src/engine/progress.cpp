#include "engine/progress.hpp"

#include <algorithm>
#include <unordered_map>

namespace samovar {
namespace {

uint64_t count_ports(const Plan& plan, const std::vector<StepRecord::Port>& ports, std::vector<StepCounts::Port>& out) {
  uint64_t total = 0;
  for (const auto& [number, stream] : ports) {
    out.push_back({number, plan.port(stream).rows, plan.port(stream).bytes});
    total += out.back().rows;
  }
  return total;
}

}  // namespace

std::vector<StepCounts> step_counts(const Plan& plan) {
  std::unordered_map<const StepRecord*, std::chrono::steady_clock::time_point> last_active;
  std::unordered_map<const StepRecord*, std::chrono::steady_clock::rep> busy_time;
  for (const Node& node : plan.nodes) {
    last_active[node.step] = std::max(last_active[node.step], node.last_active.load());
    busy_time[node.step] += node.busy_time;
  }
  std::vector<StepCounts> all;
  for (const StepRecord& step : plan.steps) {
    if (step.place.step.empty()) continue;
    StepCounts& counts = all.emplace_back(StepCounts{step.place.step, step.type, step.copy, step.phase});
    counts.read = count_ports(plan, step.inputs, counts.inputs);
    counts.written = count_ports(plan, step.outputs, counts.outputs);
    if (step.rejects) counts.rejected = plan.port(*step.rejects).rows;
    counts.input = step.counters.input;
    counts.output = step.counters.output;
    counts.updated = step.counters.updated;
    counts.last_active = last_active[&step];
    counts.busy_time = std::chrono::steady_clock::duration(busy_time[&step]);
  }
  return all;
}

Progress::Activity::Activity(Progress* progress, std::string name, const Plan* plan) : progress_(progress) {
  if (progress_ == nullptr) return;
  const std::lock_guard lock(progress_->mutex_);
  item_ = progress_->items_.insert(progress_->items_.end(), {std::move(name), plan, std::chrono::steady_clock::now()});
}

Progress::Activity::~Activity() {
  if (progress_ == nullptr) return;
  const std::lock_guard lock(progress_->mutex_);
  progress_->items_.erase(item_);
}

std::pair<std::chrono::steady_clock::time_point, std::vector<StepCounts>> Progress::root_steps() const {
  const std::lock_guard lock(mutex_);
  if (items_.empty() || items_.front().plan == nullptr) return {};
  return {items_.front().start, step_counts(*items_.front().plan)};
}

std::optional<Progress::State> Progress::current() const {
  const std::lock_guard lock(mutex_);
  if (items_.empty()) return std::nullopt;
  const auto running = std::ranges::find_if(items_, [](const Item& item) { return item.plan != nullptr; });
  const Item& item = running == items_.end() ? items_.back() : *running;
  State state{item.name, std::chrono::duration<double>(std::chrono::steady_clock::now() - item.start).count()};
  if (item.plan == nullptr) return state;
  for (const Node& node : item.plan->nodes) {
    if (node.inputs.empty() && !node.outputs.empty()) state.rows_in += node.outputs.front().rows;
  }
  for (const StepRecord& step : item.plan->steps) {
    state.rows_out += step.counters.output + step.counters.updated;
    state.bytes_done += step.counters.bytes_done;
    state.bytes_total += step.counters.bytes_total;
  }
  return state;
}

}  // namespace samovar
