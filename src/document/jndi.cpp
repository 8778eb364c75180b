#include "document/jndi.hpp"

#include "base/error.hpp"
#include "document/variables.hpp"

namespace samovar {

JndiSource jndi_source(const std::string& folder, const std::string& name) {
  const std::string path = folder + "/jdbc.properties";
  Variables entries;
  for (auto& [key, value] : load_properties(path)) entries.set(key, std::move(value));
  if (entries.find(name + "/url") == nullptr) throw environment("\"{}\" has no line for {}/url", path, name);
  return {entries.get(name + "/url"), entries.get(name + "/user"), entries.get(name + "/password"),
          entries.get(name + "/driver")};
}

}  // namespace samovar
