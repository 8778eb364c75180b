#include "operators/message_queue.hpp"

#include "connect/java/jvm.hpp"
#include "engine/receipts.hpp"

namespace samovar {
namespace {

// See java/bridge/samovar/jms/Channel.java. What is not committed when it is closed is undone.
class Channel {
 public:
  Channel(const MessageQueue& queue, const MessageLayout& layout) : name_(queue.name) {
    const int64_t body = layout.body ? static_cast<int64_t>(*layout.body) : -1;
    const std::vector address{queue.context_factory, queue.url,  queue.connection_factory,
                              queue.destination,     queue.user, queue.password};
    object_ = java::Classes(queue.java).make("samovar.jms.Channel", {address, layout.names, body});
    call("open");
  }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() {
    try {
      object_.call("close");
    } catch (...) {  // NOLINT(bugprone-empty-catch): the broker undoes it by itself
    }
  }

  java::Object call(std::string_view method, std::initializer_list<java::Object> arguments = {}) const {
    try {
      return object_.call(method, arguments);
    } catch (const Error& error) {
      throw Error(error.kind, fmt::format("connection \"{}\": {}", name_, error.message));
    }
  }

 private:
  std::string name_;
  java::Object object_;
};

class ReadMessages final : public AcknowledgingStage {
 public:
  ReadMessages(MessageQueue queue, MessageReading reading) : queue_(std::move(queue)), reading_(std::move(reading)) {}

  std::string describe() const override { return "receive messages from " + queue_.name; }

  void run(Ports& ports) override {
    const java::StopWhen stop(ports.run().cancelled);
    channel_.emplace(queue_, reading_);
    channel_->call("subscribe", {reading_.selector, reading_.charset, reading_.keeps_bytes});
    uint64_t left = reading_.most_messages == 0 ? UINT64_MAX : reading_.most_messages;
    // After a failure, the messages since the last acknowledgement are written again.
    constexpr uint64_t most_open = 1000;
    uint64_t open = 0;
    for (std::chrono::milliseconds idle(0); left > 0;) {
      constexpr std::chrono::milliseconds nap(200);
      const bool is_patient = reading_.patience.count() == 0;
      const std::chrono::milliseconds wait = is_patient ? nap : std::min(nap, reading_.patience - idle);
      if (wait.count() <= 0) break;
      const uint64_t wanted = std::min({left, most_open, uint64_t{ports.run().batch_rows}});
      Batch batch = channel_->call("receive", {wanted, wait.count()}).batch();
      const size_t rows = batch.rows;
      idle = rows > 0 ? std::chrono::milliseconds(0) : idle + wait;
      left -= rows;
      open += rows;
      ports.counters().input += rows;
      if (rows > 0) ports.emit(std::move(batch));
      ports.throw_if_cancelled();
      const bool is_due = open >= most_open || (open > 0 && rows < wanted);
      if (is_due && secure_rows_so_far(ports)) {
        channel_->call("commit");
        open = 0;
      }
    }
    channel_->call("unsubscribe");
    has_emitted_all_ = true;
  }

 private:
  void acknowledge_at_end() override {
    if (has_emitted_all_) channel_->call("commit");
    channel_.reset();
  }
  bool holds_no_rows(const StepRecord& step) const override { return reading_.holds_no_rows(step); }

  MessageQueue queue_;
  MessageReading reading_;
  bool has_emitted_all_ = false;
  std::optional<Channel> channel_;
};

class WriteMessages final : public Stage, public DurableStage {
 public:
  WriteMessages(MessageQueue queue, MessageLayout layout, std::vector<Expr> texts)
      : queue_(std::move(queue)), layout_(std::move(layout)), texts_(std::move(texts)) {}

  std::string describe() const override { return "send messages to " + queue_.name; }
  Effects effects() const override { return {.writes = true}; }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& errors) const override {
    parcel.prepared = std::make_shared<Batch>(parcel.rows, Evaluation(parcel, errors)(texts_));
  }

  void run(Ports& ports) override {
    const java::StopWhen stop(ports.run().cancelled);
    const Channel channel(queue_, layout_);
    while (std::optional<Parcel> parcel = ports.read()) {
      channel.call("send", {parcel->prepared_as<Batch>()});
      channel.call("commit");
      ports.counters().output += parcel->rows;
      ports.emit(*std::move(parcel));
    }
  }

  bool secure_rows() override { return true; }

 private:
  MessageQueue queue_;
  MessageLayout layout_;
  std::vector<Expr> texts_;
};

}  // namespace

Stream read_messages(Builder& builder, MessageQueue queue, MessageReading reading) {
  Schema schema;
  for (ColumnIndex i = 0; i < reading.names.size(); ++i)
    schema.append({reading.names[i], reading.keeps_bytes && i == reading.body ? Type::Binary : Type::String});
  const bool is_endless = reading.most_messages == 0 && reading.patience.count() == 0;
  Stream stream =
      builder.add(std::make_unique<ReadMessages>(std::move(queue), std::move(reading)), {}, std::move(schema));
  stream.endless = is_endless;
  return stream;
}

void write_messages(Builder& builder, const Stream& input, MessageQueue queue, MessageLayout layout,
                    std::vector<Expr> texts) {
  builder.add_passing(std::make_unique<WriteMessages>(std::move(queue), std::move(layout), std::move(texts)), input);
}

}  // namespace samovar
