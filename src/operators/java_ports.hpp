#pragma once

#include "connect/java/services.hpp"
#include "engine/operator.hpp"

namespace samovar {

// What samovar.bridge.Ports needs to read and emit a stage's rows, and the log under the name `subject`. In both
// directions a batch has its origins as one more column.
void define_ports(java::Services& services, Ports& ports, const std::string& subject);

Batch with_origins_as_column(Batch batch);
// The reverse, of a samovar.bridge.Batch.
Batch batch_with_origins(const java::Object& batch);

}  // namespace samovar
