#include "kettle/job_journal.hpp"

#include <algorithm>

namespace samovar::kettle {
namespace {

void add_changes(const Variables& before, const Variables& now, NamedValues& changes) {
  if (&before == &now) return;
  for (const auto& [name, value] : now.own()) {
    const std::string* first_value = before.find(name);
    if (first_value == nullptr || *first_value != value) changes.emplace_back(name, value);
  }
}

}  // namespace

JobJournal::Id JobJournal::add(RestartPoint point) {
  if (!is_kept()) return 0;
  const std::lock_guard lock(mutex_);
  open_.emplace(next_id_, std::move(point));
  return next_id_++;
}

void JobJournal::add_failed(const RestartPoint& point) {
  const std::lock_guard lock(mutex_);
  const auto is_same = [&](const RestartPoint& other) { return other.task.entry == point.task.entry; };
  if (is_kept() && std::ranges::none_of(failed_, is_same)) failed_.push_back(point);
}

void JobJournal::finish(Id id) {
  if (!is_kept()) return;
  const std::lock_guard lock(mutex_);
  open_.erase(id);
  if (!open_.empty() || !failed_.empty()) hooks_.save(checkpoint());
}

void JobJournal::forget_failures() {
  const std::lock_guard lock(mutex_);
  failed_.clear();
}

Checkpoint JobJournal::checkpoint() const {
  std::vector<const RestartPoint*> points;
  points.reserve(failed_.size() + open_.size());
  for (const RestartPoint& point : failed_) points.push_back(&point);
  for (const auto& [id, point] : open_) {
    // The paths that tell of one failure all lead back to the same entry.
    const auto is_same = [&point = point](const RestartPoint* other) {
      return point.variables && other->variables == point.variables && other->task.entry == point.task.entry;
    };
    if (std::ranges::none_of(points, is_same)) points.push_back(&point);
  }
  Checkpoint checkpoint;
  for (auto point = points.rbegin(); point != points.rend(); ++point) {
    checkpoint.tasks.insert(checkpoint.tasks.begin(), (*point)->task);
    add_changes(*initial_, *((*point)->variables ? (*point)->variables : job_.variables()), checkpoint.variables);
  }
  add_changes(*initial_system_, *job_.family().system.get(), checkpoint.system_variables);
  return checkpoint;
}

}  // namespace samovar::kettle
