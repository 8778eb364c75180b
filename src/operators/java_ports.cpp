#include "operators/java_ports.hpp"

namespace samovar {

using Arguments = java::Services::Arguments;

void define_ports(java::Services& services, Ports& ports, const std::string& subject) {
  Log& log = ports.run().log;
  services.define("batchRows", [&ports](Arguments) { return ports.run().batch_rows; });
  services.define("read", [&ports](Arguments given) {
    const std::optional<Parcel> parcel = ports.read(given[0].integer());
    return parcel ? java::Object(with_origins_as_column(*parcel)) : java::Object();
  });
  services.define("emit", [&ports](Arguments given) { ports.emit(batch_with_origins(given[1]), given[0].integer()); });
  services.define("origin", [&ports](Arguments given) { return ports.run().origins.describe(given[0].integer()); });
  services.define("logLevel", [&log](Arguments) {
    int level = static_cast<int>(LogLevel::Rowlevel);
    while (level > 0 && !log.shows(static_cast<LogLevel>(level))) --level;
    return level;
  });
  services.define("log", [&log, subject](Arguments given) {
    log.write(static_cast<LogLevel>(given[0].integer()), subject, given[1].text());
  });
}

Batch with_origins_as_column(Batch batch) {
  batch.columns.push_back(batch.origins);
  return batch;
}

Batch batch_with_origins(const java::Object& batch) {
  Batch rows = batch.batch();
  rows.origins = rows.columns.back();
  rows.columns.pop_back();
  return rows;
}

}  // namespace samovar
