#include "kettle/kafka_cluster.hpp"

#include <set>

#include "base/local_file.hpp"
#include "base/strings.hpp"
#include "formats/key_store.hpp"
#include "kettle/document_run.hpp"
#include "kettle/password.hpp"

namespace samovar::kettle {
namespace {

bool only_tunes_java(std::string_view name) {
  static const std::set<std::string_view> names = {
      "auto.commit.interval.ms", "batch.size",        "buffer.memory",           "default.api.timeout.ms",
      "enable.auto.commit",      "max.block.ms",      "max.poll.records",        "receive.buffer.bytes",
      "send.buffer.bytes",       "ssl.keystore.type", "ssl.truststore.password", "ssl.truststore.type"};
  return names.contains(name);
}

// From `... required username="etl" password="secret";`.
std::string login_setting(std::string_view text, const std::string& name) {
  const size_t start = text.find_first_of("\"'", text.find(name + "="));
  if (start == std::string_view::npos) throw unsupported("sasl.jaas.config must hold a username and a password");
  return std::string(text.substr(start + 1, text.find(text[start], start + 1) - start - 1));
}

}  // namespace

kafka::Settings KafkaCluster::settings(const StepContext& step, kafka::Settings defaults) const {
  if (connection_type == "CLUSTER")
    throw unsupported("a named cluster is not supported; list its servers").at({.option = "connection_type"});
  if (servers.empty()) throw invalid("it needs a value").at({.option = "servers"});
  require_no_variables(servers);
  kafka::Settings all = std::move(defaults);
  all.emplace_back("bootstrap.servers", servers);
  for (const XmlElement* option : element_of(step).all("advancedConfig/option")) {
    const std::string name = attribute_of(*option, "property");
    const std::string value = password_from(attribute_of(*option, "value"), step.variables());
    if (value.empty() || only_tunes_java(name)) continue;
    if (name == "sasl.jaas.config") {
      for (const std::string part : {"username", "password"})
        all.emplace_back("sasl." + part, login_setting(value, part));
    } else if (name == "ssl.truststore.location") {
      all.emplace_back("ssl.ca.pem", certificates_as_pem(read_small_file(step.path({value}))));
    } else {
      all.emplace_back(name == "max.request.size"    ? "message.max.bytes"
                       : name == "fetch.max.wait.ms" ? "fetch.wait.max.ms"
                                                     : name,
                       name == "ssl.keystore.location" ? step.path({value}) : value);
    }
  }
  return all;
}

const XmlElement& element_of(const StepContext& step) {
  const std::vector<const XmlElement*> steps = step.transformation().document().root.all("step");
  return **std::find_if(steps.rbegin(), steps.rend(),
                        [&](const XmlElement* element) { return element->text_at("name") == step.name(); });
}

std::string attribute_of(const XmlElement& element, std::string_view name) {
  const std::string* value = element.attribute(name);
  return value == nullptr ? "" : *value;
}

}  // namespace samovar::kettle
