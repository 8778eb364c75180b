#pragma once

#include "connect/java/installation.hpp"
#include "engine/plan.hpp"
#include "expr/expression.hpp"

// Queues and topics of JMS, through the provider's own jars.
namespace samovar {

struct MessageQueue {
  std::string name;  // For errors.
  // JNDI's class and address, and the names that it knows.
  std::string context_factory, url, connection_factory, destination;
  std::string user, password;
  java::Settings java;
};

// A message has a body, and properties that are named as the other fields.
struct MessageLayout {
  std::vector<std::string> names;
  std::optional<ColumnIndex> body;
};

struct MessageReading : MessageLayout {
  std::string selector;
  std::string charset;  // Of a body of bytes.
  bool keeps_bytes = false;
  uint64_t most_messages = 0;             // 0 is no limit.
  std::chrono::milliseconds patience{0};  // It ends when no message has come for so long. 0 waits for ever.
  std::function<bool(const StepRecord&)> holds_no_rows;  // See AcknowledgingStage.
};

// A row of texts for each message. A message is acknowledged once its rows are safely written. See engine/receipts.hpp.
Stream read_messages(Builder& builder, MessageQueue queue, MessageReading reading);
// A persistent text message for each row. `texts` has one for each name.
void write_messages(Builder& builder, const Stream& input, MessageQueue queue, MessageLayout layout,
                    std::vector<Expr> texts);

}  // namespace samovar
