#include <algorithm>
#include <array>

#include "base/strings.hpp"
#include "clover/database.hpp"
#include "clover/passwords.hpp"
#include "clover/values.hpp"
#include "clover/writing.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/text.hpp"
#include "operators/message_queue.hpp"
#include "operators/project.hpp"

namespace samovar::clover {
namespace {

MessageQueue queue_of(const NodeContext& node, const Declaration& declared) {
  const Graph& graph = node.graph();
  const auto attribute = [&](std::string_view name) {
    std::string value = graph.attribute(declared.element, name);
    require_no_variables(value);
    return value;
  };
  if (!equals_ignoring_case(declared.type, "JMS")) throw invalid("its type is not JMS");
  MessageQueue queue{declared.id,
                     attribute("iniCtxFactory"),
                     attribute("providerUrl"),
                     attribute("connectionFactory"),
                     attribute("destId"),
                     attribute("username"),
                     password_of(graph, declared),
                     java::settings_of(graph.parameters.root(), node.settings())};
  if (queue.connection_factory.empty() || queue.destination.empty())
    throw invalid("it needs a connectionFactory and a destId");
  const std::vector<std::string> jars = jars_of(graph, attribute("libraries"));
  queue.java.class_path.insert(queue.java.class_path.begin(), jars.begin(), jars.end());
  require_java(queue.java);
  // Java has the factories for LDAP and RMI itself.
  if (!queue.context_factory.empty() && !queue.context_factory.starts_with("com.sun.jndi."))
    require_class(queue.java, queue.context_factory, "the jars of the JMS provider");
  return queue;
}

struct Options {
  std::string connection, body, processor_class, processor;

  template <class T>
  static void describe(OptionSet<T>& set) {
    set.add("connection", &Options::connection).required().doc("Id of the JMS connection.");
    set.add("bodyField", &Options::body).doc("The field that is the message's body. The others are its properties.");
    set.add("processorClass", &Options::processor_class).doc("Only Clover's own class is supported.");
    set.add("processorCode", &Options::processor).tag("processorCode").tag("processorURL").doc("Not supported.");
  }

  MessageQueue queue(const NodeContext& node) const {
    const Declaration declared(node.graph(), "Connection", connection, "config");
    try {
      return queue_of(node, declared);
    } catch (Error& error) {
      error.message = fmt::format("connection \"{}\": {}", declared.id, error.message);
      throw;
    }
  }

  MessageLayout layout(const NodeContext& node, const Metadata& metadata, std::string_view usual_class) const {
    if (!processor.empty() || (!processor_class.empty() && processor_class != usual_class))
      throw unsupported("a processor in Java is not supported")
          .at({.option = processor.empty() ? "processorClass" : "processorCode"});
    MessageLayout made;
    for (const FieldMetadata& field : metadata.fields) {
      if (field.container != Container::Single)
        throw unsupported("the list or map {} is not supported here", shown(field.name));
      if (field.name == "bodyField" && node.version() == Version::V4) made.body = made.names.size();
      made.names.push_back(field.name);
    }
    if (!body.empty()) made.body = at_place({.option = "bodyField"}, [&] { return metadata.require(body); });
    return made;
  }
};

struct ReadOptions : Options {
  std::string selector, charset;
  int64_t most_messages = 0, timeout = 0;

  static void describe(OptionSet<ReadOptions>& set) {
    Options::describe(set);
    set.add("selector", &ReadOptions::selector).doc("A condition on the properties of the messages to take.");
    set.add("maxMsgCount", &ReadOptions::most_messages).doc("Most messages to take. 0 is no limit.");
    set.add("timeout", &ReadOptions::timeout)
        .doc("Ends when none has come for so many milliseconds. 0 waits for ever.");
    set.add("msgCharset", &ReadOptions::charset).doc("Encoding of a body of bytes, by default ISO-8859-1.");
  }
};

bool holds_no_rows(const StepRecord& step) {
  static constexpr std::array types{"DBJOIN",     "EXT_FILTER", "FILTER",   "KEY_GEN",     "LOOKUP_JOIN",
                                    "NORMALIZER", "PARTITION",  "REFORMAT", "SIMPLE_COPY", "TRASH"};
  return std::ranges::count(types, step.type) > 0;
}

void bind_reader(const ReadOptions& options, NodeContext& node) {
  const Metadata& metadata = node.output();
  MessageReading reading{options.layout(node, metadata, "org.jetel.component.jms.JmsMsg2DataRecordProperties"),
                         options.selector, options.charset.empty() ? "ISO-8859-1" : options.charset};
  const bool keeps_bytes = reading.keeps_bytes = reading.body && metadata.fields[*reading.body].type == FieldType::Byte;
  const std::optional<ColumnIndex> body = reading.body;
  reading.most_messages = std::max<int64_t>(options.most_messages, 0);
  reading.patience = std::chrono::milliseconds(std::max<int64_t>(options.timeout, 0));
  reading.holds_no_rows = holds_no_rows;
  const Stream texts = read_messages(node, options.queue(node), std::move(reading));
  Fields fields({}, node.settings());
  for (const FieldMetadata& field : metadata.fields) {
    if (!field.auto_filling.empty())
      throw unsupported("the auto_filling of the field {} is not supported here", shown(field.name));
    const Expr raw = column_at(texts.schema, fields.size());
    const bool is_raw = keeps_bytes && fields.size() == body;
    fields.append(field.field(), for_field(field.name, is_raw ? fit_value(raw, field, node.settings())
                                                              : parse_value(raw, field, node.settings())));
  }
  node.broadcast(project(node, texts, fields));
}

void bind_writer(const Options& options, NodeContext& node) {
  const Records& input = node.input();
  MessageLayout layout = options.layout(node, input.metadata, "org.jetel.component.jms.DataRecord2JmsMsgProperties");
  std::vector<Expr> texts(layout.names.size());
  for (size_t i = 0; i < texts.size(); ++i) texts[i] = fn::if_null(written_text(node, input, i), constant_text_of(""));
  write_messages(node, input.stream, options.queue(node), std::move(layout), std::move(texts));
}

const Component reader =
    define_component("JMS_READER", bind_reader)
        .ports(0, ComponentType::any_number)
        .doc("Receives messages from a queue or topic, and acknowledges them once their records are written.");
const Component writer =
    define_component("JMS_WRITER", bind_writer).ports(1, 0).doc("Sends a message for each record.");

}  // namespace
}  // namespace samovar::clover
