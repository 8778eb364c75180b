#include "kettle/name_stamp.hpp"

#include "data/masks/field_masks.hpp"
#include "kettle/document_run.hpp"

namespace samovar::kettle {

void StampOptions::describe(OptionSet<StampOptions>& set) {
  using T = StampOptions;
  set.add("date", &T::date).tag("add_date").tag("adddate").doc("Adds `_yyyyMMdd` to the new name; also `adddate`.");
  set.add("time", &T::time).tag("add_time").tag("addtime").doc("Adds `_HHmmssSSS`; also `addtime`.");
  set.add("SpecifyFormat", &T::uses_mask).doc("Adds the time by `date_time_format` instead.");
  set.add("date_time_format", &T::mask).doc("That mask.");
  set.add("AddDateBeforeExtension", &T::before_extension)
      .doc("Adds it before the extension, as zip entries always do.");
}

std::string StampOptions::applied_to(const std::string& path, const ValueSettings& settings,
                                     std::optional<Date> when) const {
  const std::string whole =
      uses_mask && !mask.empty() ? mask : std::string(date ? "_yyyyMMdd" : "") + (time ? "_HHmmssSSS" : "");
  if (whole.empty()) return path;
  const size_t dot = path.find_last_of("./");
  const bool has_extension = dot != std::string::npos && path[dot] == '.';
  return std::string(path).insert(before_extension && has_extension ? dot : path.size(),
                                  date_text(when.value_or(current_time()), whole, settings));
}

std::string date_text(Date time, const std::string& mask, const ValueSettings& settings) {
  std::string text;
  date_mask(Type::Date, {.mask = mask}, settings).write({time}, text);
  return text;
}

}  // namespace samovar::kettle
