#pragma once

#include "kettle/entry.hpp"

namespace samovar::kettle {

// An entry where it stands on the canvas. Shadow copies share the settings of the first, and have their own hops.
struct EntryCopy {
  struct Hop {
    size_t to;
    std::optional<bool> follows;  // The result that it is for. Unset for any.
  };

  std::string name;
  const XmlElement* settings = nullptr;
  const EntryType* type = nullptr;  // Null if unknown.
  size_t original = 0;              // The position of the first copy.
  bool starts_in_parallel = false;
  std::vector<Hop> hops;  // The enabled ones that can be followed, in the order of the file.
};

// The shape of a .kjb.
struct Job {
  // Throws if there is no START, or a hop names a missing entry.
  explicit Job(const XmlDocument& source);

  // The originals of the entries that hops lead to from START.
  std::vector<const EntryCopy*> reachable() const;
  Place place_of(const EntryCopy& entry) const { return {document.path, entry.settings->line, entry.name}; }
  // One for each reachable entry whose type is not supported.
  std::vector<Error> unknown_types() const;

  const XmlDocument& document;
  std::vector<EntryCopy> entries;
  size_t start = 0;
};

}  // namespace samovar::kettle
