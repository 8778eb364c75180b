#include "base/strings.hpp"
#include "expr/convert.hpp"
#include "formats/little_endian.hpp"
#include "formats/row_collector.hpp"
#include "formats/utf8_check.hpp"
#include "kettle/child_step.hpp"
#include "kettle/kafka_cluster.hpp"
#include "kettle/kept_rows.hpp"
#include "kettle/stopped_input.hpp"

namespace samovar::kettle {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

struct Options : KafkaCluster {
  std::vector<std::string> topics;
  std::string group;
  FilePath file;
  StepName returning;
  int64_t batch_size = 0, batch_millis = 0;
  static void describe(OptionSet<Options>& set) {
    KafkaCluster::describe(set);
    set.add("topics", &Options::topics).tag("topic").variables().required().doc("The topics.");
    set.add("group", &Options::group)
        .tag("consumerGroup")
        .variables()
        .required()
        .doc("The group, which remembers what was read.");
    set.add("transformation", &Options::file)
        .tag("transformationPath")
        .required()
        .doc("Runs for each batch of messages.");
    set.add("retrieve_step", &Options::returning).tag("SUB_STEP").variables().doc("Its step whose rows come back.");
    set.add("batch_size", &Options::batch_size).tag("batchSize").variables().doc("The most messages of a batch.");
    set.add("batch_time", &Options::batch_millis)
        .tag("batchDuration")
        .variables()
        .doc("The milliseconds after which a batch ends anyway.");
  }
};

enum Part : size_t { Key, Value, Topic, Partition, Offset, Time };

Schema message_fields(const StepContext& step) {
  std::vector<Field> fields = {{"Key"},
                               {"Message"},
                               {"Topic"},
                               {"Partition", Type::Integer},
                               {"Offset", Type::Integer},
                               {"Timestamp", Type::Integer}};
  const std::vector<Field> usual = fields;
  for (const XmlElement* listed : element_of(step).all("OutputField")) {
    for (size_t part = 0; part < fields.size(); ++part) {
      if (!equals_ignoring_case(usual[part].name, attribute_of(*listed, "kafkaName"))) continue;
      if (!listed->text.empty()) fields[part].name = step.expand(listed->text);
      for (const Type type : {Type::Integer, Type::Number, Type::Binary}) {
        if (part <= Value && equals_ignoring_case(type_name(type), attribute_of(*listed, "type")))
          fields[part].type = type;
      }
    }
  }
  return Schema(std::move(fields));
}

struct Subscription {
  Options options;
  kafka::Settings settings;
  std::shared_ptr<const XmlDocument> child;
  Invocation invocation;
  std::string returning;
  Schema messages, returned;
};

class Consume final : public Stage {
 public:
  Consume(DocumentRun& caller, Subscription subscription) : caller_(caller), own_(std::move(subscription)) {}

  std::string describe() const override { return fmt::format("run {} for messages", own_.child->path); }
  Effects effects() const override { return {.writes = true}; }

  // Messages count as read only once the child has succeeded with them.
  void run(Ports& ports) override {
    kafka::Consumer consumer(own_.settings, own_.options.topics);
    for (bool goes_on = true; goes_on;) {
      Invocation invocation = own_.invocation;
      invocation.previous.rows = next_batch(consumer, ports);
      DocumentRun child(caller_.family(), &caller_, own_.child, std::move(invocation));
      const ResultRows rows = run_between(child, "", {}, {}, own_.returning);
      if (!consumer.commit())
        ports.run().log.write(LogLevel::Minimal, caller_.name(), "The group has changed, so messages may come again");
      for_each_batch(rows, [&](const Schema& schema, const Batch& batch) {
        if (schema.storage_types() != own_.returned.storage_types())
          throw invalid("the fields of the step {} have changed since the start", shown(own_.returning));
        ports.emit(batch);
      });
      goes_on = !has_stopped_input(child);
    }
  }

 private:
  ResultRows next_batch(kafka::Consumer& consumer, Ports& ports) const {
    const Options& options = own_.options;
    const auto part = std::make_shared<ResultRows::Part>(own_.messages, ports.run());
    std::vector<Type> types;
    for (const Field& field : own_.messages) types.push_back(is_numeric(field.type) ? Type::Integer : Type::String);
    RowCollector collector(types);
    const auto keep = [&] {
      Batch batch = collector.take();
      for (size_t i = 0; i < types.size(); ++i) batch.columns[i] = batch.columns[i].as_type(own_.messages[i].type);
      part->append({batch.rows, batch.columns});
    };
    auto end = Clock::time_point::max();
    for (int64_t count = 0; (options.batch_size <= 0 || count < options.batch_size) && Clock::now() < end;) {
      const std::optional<kafka::Message> message = consumer.next(50ms);
      if (!message) ports.sleep(0ms);  // Ends here if the run is stopped.
      if (!message) continue;
      if (count++ == 0 && options.batch_millis > 0)
        end = Clock::now() + std::chrono::milliseconds(options.batch_millis);
      add(*message, collector);
      ++ports.counters().input;
      if (collector.rows() == ports.run().batch_rows) keep();
    }
    if (collector.rows() > 0) keep();
    return ResultRows(part);
  }

  void add(const kafka::Message& message, RowCollector& collector) const {
    collector.add_row(0);
    for (const auto& [part, bytes] : {std::pair(Key, message.key), std::pair(Value, message.value)}) {
      if (!bytes) continue;
      const Field& field = own_.messages[part];
      if (is_numeric(field.type) ? bytes->size() != sizeof(int64_t)
                                 : field.type == Type::String && valid_utf8_size(*bytes) < bytes->size()) {
        throw invalid("field {} of message {} in partition {} of {} is no {}; read it as binary", shown(field.name),
                      message.offset, message.partition, shown(message.topic), type_name(field.type));
      }
      is_numeric(field.type)
          ? collector.set_integer(part, static_cast<int64_t>(__builtin_bswap64(load<uint64_t>(bytes->data()))))
          : collector.set(part, *bytes);
    }
    collector.set(Topic, message.topic);
    collector.set_integer(Partition, message.partition);
    collector.set_integer(Offset, message.offset);
    collector.set_integer(Time, message.millis);
  }

  DocumentRun& caller_;
  const Subscription own_;
};

void bind(const Options& options, StepContext& step) {
  if (options.batch_size <= 0 && options.batch_millis <= 0) throw invalid("a batch needs a size or a time");
  require_no_variables(options.group + join(options.topics, ","));
  Subscription subscription{options,
                            options.settings(step, {{"group.id", options.group}, {"enable.auto.commit", "false"}}),
                            load_child({.file = options.file}, DocumentKind::Transformation, step.transformation())};
  subscription.invocation = invocation_for(*subscription.child, {}, step);
  subscription.messages = message_fields(step);
  if (!options.returning.empty()) {
    subscription.returning = step_in(*subscription.child, options.returning);
    subscription.returned = fields_inside(step, subscription.child, {}, {}, subscription.returning);
  }
  const Schema returned = subscription.returned;
  Stream rows = step.add(std::make_unique<Consume>(step.transformation(), std::move(subscription)), {}, returned);
  rows.endless = true;
  step.emit(rows);
}

const Step registration =
    define_step("KafkaConsumerInput", bind).doc("Runs a transformation for each batch of messages from Kafka topics.");

}  // namespace
}  // namespace samovar::kettle
