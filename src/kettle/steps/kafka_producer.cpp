#include <bit>

#include "expr/convert.hpp"
#include "expr/lift.hpp"
#include "kettle/kafka_cluster.hpp"
#include "operators/row_actions.hpp"

namespace samovar::kettle {
namespace {

struct Options : KafkaCluster {
  std::string topic, client;
  InputField key, message;
  static void describe(OptionSet<Options>& set) {
    KafkaCluster::describe(set);
    set.add("topic", &Options::topic).variables().required().doc("The topic.");
    set.add("client_id", &Options::client).tag("clientId").variables().doc("How the brokers call this client.");
    set.add("key_field", &Options::key)
        .tag("keyField")
        .variables()
        .doc("Field with the key, which picks the partition.");
    set.add("message_field", &Options::message)
        .tag("messageField")
        .variables()
        .required()
        .doc("Field with the message.");
  }
};

// As Kafka's own serializers: a number is eight bytes, the highest first.
Expr bytes_of(const Fields& fields, const InputField& field) {
  const Operand operand = require(fields, field);
  const Type type = operand.field.type;
  if (type == Type::Binary) return reinterpreted(operand.value, Type::String);
  if (type != Type::Integer && type != Type::Number) return fields.as(Type::String, operand);
  const auto write = [](std::string& out, int64_t bits) {
    out.append(std::bit_cast<std::array<char, sizeof bits>>(__builtin_bswap64(bits)).data(), sizeof bits);
  };
  return lift("to_bytes", Purity::Total, write, reinterpreted(operand.value, Type::Integer));
}

class Produce final : public RowAction {
 public:
  Produce(kafka::Settings settings, std::string topic) : settings_(std::move(settings)), topic_(std::move(topic)) {}

  bool act(Ports& ports, const std::vector<std::string>& texts) override {
    if (!producer_) producer_.emplace(settings_, topic_, [&ports] { ports.throw_if_cancelled(); });
    producer_->send(texts[0], texts[1]);
    ++ports.counters().output;
    return true;
  }

  void settle(Ports& /*ports*/) override {
    if (producer_) producer_->flush();
  }

 private:
  const kafka::Settings settings_;
  const std::string topic_;
  std::optional<kafka::Producer> producer_;
};

void bind(const Options& options, StepContext& step) {
  require_no_variables(options.topic);
  const Fields fields = step.fields();
  // A key must go to the partition that Java's client picks, and a retry must keep the order.
  const kafka::Settings defaults = {{"partitioner", "murmur2_random"},
                                    {"max.in.flight", "1"},
                                    {"delivery.timeout.ms", "120000"},
                                    {"client.id", options.client.empty() ? "Samovar" : options.client}};
  const Expr key = options.key.empty() ? constant_text_of("") : bytes_of(fields, options.key);
  step.emit(act_on_rows(step, step.input(), "send to the topic " + options.topic,
                        {key, bytes_of(fields, options.message)},
                        std::make_unique<Produce>(options.settings(step, defaults), options.topic)));
}

const Step registration =
    define_step("KafkaProducerOutput", bind).doc("Sends a message to a Kafka topic for each row.");

}  // namespace
}  // namespace samovar::kettle
