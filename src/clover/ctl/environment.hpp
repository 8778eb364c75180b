#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "clover/ctl/value.hpp"
#include "data/value_settings.hpp"

namespace samovar {
class Log;
struct XmlElement;
}  // namespace samovar

namespace samovar::clover {
struct Graph;
}

namespace samovar::clover::ctl {

// What a script's functions know of their surroundings. Thread-safe.
class Environment {
 public:
  Environment(Language language, Version version, ValueSettings settings);

  bool is_tl() const { return language == Language::Tl; }
  void append_text(std::string& out, const Value& value) const {
    ctl::append_text(out, value, language, is_tl() && version == Version::V4 ? "<null>" : "null", zone);
  }
  // What `make` gave for this key, such as a compiled pattern.
  std::shared_ptr<const void> cached(const std::string& key,
                                     const std::function<std::shared_ptr<const void>()>& make) const;

  const Language language;
  const Version version;
  const ValueSettings settings;
  const TimeZone zone;
  // These may be null outside a component.
  const Parameters* parameters = nullptr;
  Log* log = nullptr;
  const Graph* graph = nullptr;
  const XmlElement* element = nullptr;
  std::string node_id;

 private:
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<const void>> cache_;
};

}  // namespace samovar::clover::ctl
