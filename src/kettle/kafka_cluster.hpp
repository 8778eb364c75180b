#pragma once

#include "connect/kafka.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {

// The options that the two Kafka steps share.
struct KafkaCluster {
  std::string connection_type, servers;

  template <class T>
  static void describe(OptionSet<T>& set) {
    set.add("connection_type", &T::connection_type)
        .tag("connectionType")
        .doc("DIRECT. A named CLUSTER is not supported.");
    set.add("servers", &T::servers)
        .tag("directBootstrapServers")
        .variables()
        .doc("The servers, with commas between them.");
  }

  // `defaults`, then the step's advanced options, which have the names of Kafka's Java client.
  kafka::Settings settings(const StepContext& step, kafka::Settings defaults) const;
};

// These steps keep some of their options in attributes.
const XmlElement& element_of(const StepContext& step);
std::string attribute_of(const XmlElement& element, std::string_view name);

}  // namespace samovar::kettle
