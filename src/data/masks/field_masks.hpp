#pragma once

// From a field's Format and the run's settings to what reads and writes its values. All throw Error on a bad mask
// or zone.

#include "data/field.hpp"
#include "data/masks/date_mask.hpp"
#include "data/masks/number_mask.hpp"
#include "data/value_settings.hpp"

namespace samovar {

// The mask that Kettle puts on a numeric field that a step makes with no format option, such as a count. A field that
// has it is not padded to its length, and keeps it through a change of type. Empty for other types.
std::string initial_mask(Type type, const ValueSettings& settings);

// The field's own mask, else the default of the type. A number with a length gets zeros and a place for the sign.
std::string effective_mask(Type type, const Format& format, const ValueSettings& settings);

TimeZone zone_of(const Format& format, const ValueSettings& settings);

// As in Kettle, numbers take their symbols from the run's locale: a field's locale is for dates only.
// With no mask, reading accepts group symbols.
NumberMask number_reading_mask(const Format& format, const ValueSettings& settings);
NumberMask number_writing_mask(Type type, const Format& format, const ValueSettings& settings);
DateMask date_mask(Type type, const Format& format, const ValueSettings& settings);

}  // namespace samovar
