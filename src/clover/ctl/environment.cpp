#include "clover/ctl/environment.hpp"

#include "data/masks/field_masks.hpp"

namespace samovar::clover::ctl {

Environment::Environment(Language language, Version version, ValueSettings settings)
    : language(language), version(version), settings(std::move(settings)), zone(zone_of({}, this->settings)) {}

std::shared_ptr<const void> Environment::cached(const std::string& key,
                                                const std::function<std::shared_ptr<const void>()>& make) const {
  constexpr size_t most_entries = 1000;
  const std::scoped_lock lock(mutex_);
  if (const auto found = cache_.find(key); found != cache_.end()) return found->second;
  if (cache_.size() == most_entries) cache_.clear();
  return cache_.emplace(key, make()).first->second;
}

}  // namespace samovar::clover::ctl
