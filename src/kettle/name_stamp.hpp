#pragma once

#include "data/scalars.hpp"
#include "data/value_settings.hpp"
#include "document/options.hpp"

namespace samovar::kettle {

// The date and time that an entry adds to a file's name.
struct StampOptions {
  bool date = false, time = false, uses_mask = false, before_extension = false;
  std::string mask;

  static void describe(OptionSet<StampOptions>& set);
  // For now, unless `when` is given.
  std::string applied_to(const std::string& path, const ValueSettings& settings, std::optional<Date> when = {}) const;
};

std::string date_text(Date time, const std::string& mask, const ValueSettings& settings);

}  // namespace samovar::kettle
