#pragma once

namespace samovar {

// Points libraries to the time zones and database plugins that come with the program, where the machine has none.
// Call it before any thread starts.
void use_bundled_data();

}  // namespace samovar
