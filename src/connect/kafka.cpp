#include "connect/kafka.hpp"

#include <librdkafka/rdkafka.h>

#include <array>

#include "base/error.hpp"
#include "base/shared_library.hpp"

namespace samovar::kafka {
namespace {

constexpr int glance_millis = 100;
constexpr std::chrono::seconds longest_first_wait{30};

struct Library {
  SharedLibrary library{"librdkafka.so.1", "librdkafka1"};
  SAMOVAR_IMPORT(rd_kafka_commit);
  SAMOVAR_IMPORT(rd_kafka_conf_destroy);
  SAMOVAR_IMPORT(rd_kafka_conf_new);
  SAMOVAR_IMPORT(rd_kafka_conf_set);
  SAMOVAR_IMPORT(rd_kafka_conf_set_dr_msg_cb);
  SAMOVAR_IMPORT(rd_kafka_conf_set_error_cb);
  SAMOVAR_IMPORT(rd_kafka_conf_set_log_cb);
  SAMOVAR_IMPORT(rd_kafka_conf_set_opaque);
  SAMOVAR_IMPORT(rd_kafka_consumer_poll);
  SAMOVAR_IMPORT(rd_kafka_controllerid);
  SAMOVAR_IMPORT(rd_kafka_destroy);
  SAMOVAR_IMPORT(rd_kafka_err2str);
  SAMOVAR_IMPORT(rd_kafka_flush);
  SAMOVAR_IMPORT(rd_kafka_message_destroy);
  SAMOVAR_IMPORT(rd_kafka_message_errstr);
  SAMOVAR_IMPORT(rd_kafka_message_timestamp);
  SAMOVAR_IMPORT(rd_kafka_new);
  SAMOVAR_IMPORT(rd_kafka_poll);
  SAMOVAR_IMPORT(rd_kafka_poll_set_consumer);
  SAMOVAR_IMPORT(rd_kafka_producev);
  SAMOVAR_IMPORT(rd_kafka_subscribe);
  SAMOVAR_IMPORT(rd_kafka_topic_name);
  SAMOVAR_IMPORT(rd_kafka_topic_partition_list_add);
  SAMOVAR_IMPORT(rd_kafka_topic_partition_list_destroy);
  SAMOVAR_IMPORT(rd_kafka_topic_partition_list_new);
};

const Library& rd() {
  static const Library loaded;
  return loaded;
}

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

void require(rd_kafka_resp_err_t code) {
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) throw environment("Kafka: {}", rd().rd_kafka_err2str(code));
}

std::optional<std::string_view> bytes_at(const void* bytes, size_t size) {
  return bytes == nullptr ? std::nullopt : std::optional(std::string_view(static_cast<const char*>(bytes), size));
}

}  // namespace

class Client {
 public:
  Client(rd_kafka_type_t type, const Settings& settings) {
    std::array<char, 512> reason{};
    Owned<rd_kafka_conf_t> setup(rd().rd_kafka_conf_new(), rd().rd_kafka_conf_destroy);
    for (const auto& [name, value] : settings) {
      const auto outcome = rd().rd_kafka_conf_set(setup.get(), name.c_str(), value.c_str(), nullptr, 0);
      if (outcome == RD_KAFKA_CONF_UNKNOWN) throw unsupported("the Kafka setting {} is not supported", shown(name));
      if (outcome != RD_KAFKA_CONF_OK) throw invalid("the Kafka setting {} cannot have that value", shown(name));
    }
    rd().rd_kafka_conf_set_opaque(setup.get(), this);
    rd().rd_kafka_conf_set_log_cb(setup.get(), [](const rd_kafka_t*, int, const char*, const char*) {});
    rd().rd_kafka_conf_set_error_cb(setup.get(), [](rd_kafka_t*, int code, const char* text, void* self) {
      static_cast<Client*>(self)->note(static_cast<rd_kafka_resp_err_t>(code), text);
    });
    if (type == RD_KAFKA_PRODUCER) {
      rd().rd_kafka_conf_set_dr_msg_cb(setup.get(), [](rd_kafka_t*, const rd_kafka_message_t* sent, void* self) {
        if (sent->err != RD_KAFKA_RESP_ERR_NO_ERROR)
          static_cast<Client*>(self)->failure_ = rd().rd_kafka_err2str(sent->err);
      });
    }
    handle.reset(rd().rd_kafka_new(type, setup.get(), reason.data(), reason.size()));
    if (!handle) throw invalid("Kafka: {}", reason.data());
    std::ignore = setup.release();
    connect();
  }

  void throw_if_failed() const {
    if (!failure_.empty()) throw environment("Kafka: {}", failure_);
  }

  std::string topic;

 private:
  // Later, the library connects again by itself, for as long as a message may wait.
  void connect() {
    const auto deadline = std::chrono::steady_clock::now() + longest_first_wait;
    while (rd().rd_kafka_controllerid(handle.get(), glance_millis) < 0) {
      rd().rd_kafka_poll(handle.get(), 0);
      if (are_all_down_ || std::chrono::steady_clock::now() > deadline) failure_ = last_trouble_;
      throw_if_failed();
    }
  }

  void note(rd_kafka_resp_err_t code, const char* text) {
    if (code == RD_KAFKA_RESP_ERR__FATAL || code == RD_KAFKA_RESP_ERR__AUTHENTICATION) failure_ = text;
    are_all_down_ |= code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN;
    if (code != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) last_trouble_ = text;
  }

  std::string failure_, last_trouble_ = "no broker answers";
  bool are_all_down_ = false;

 public:
  // Last, as closing may still call back.
  Owned<rd_kafka_t> handle{nullptr, rd().rd_kafka_destroy};
  Owned<rd_kafka_message_t> message{nullptr, rd().rd_kafka_message_destroy};
};

Producer::Producer(const Settings& settings, std::string topic, std::function<void()> between_waits)
    : client_(std::make_unique<Client>(RD_KAFKA_PRODUCER, settings)), between_waits_(std::move(between_waits)) {
  client_->topic = std::move(topic);
}

Producer::~Producer() = default;

void Producer::send(std::string_view key, std::string_view value) {
  const auto attempt = [&] {
    return rd().rd_kafka_producev(client_->handle.get(), RD_KAFKA_VTYPE_TOPIC, client_->topic.c_str(),
                                  RD_KAFKA_VTYPE_MSGFLAGS, RD_KAFKA_MSG_F_COPY, RD_KAFKA_VTYPE_KEY,
                                  key.empty() ? nullptr : key.data(), key.size(), RD_KAFKA_VTYPE_VALUE,
                                  value.empty() ? nullptr : value.data(), value.size(), RD_KAFKA_VTYPE_END);
  };
  rd_kafka_resp_err_t code = attempt();
  if (code == RD_KAFKA_RESP_ERR__QUEUE_FULL) {
    flush();
    code = attempt();
  }
  require(code);
}

void Producer::flush() {
  while (rd().rd_kafka_flush(client_->handle.get(), glance_millis) != RD_KAFKA_RESP_ERR_NO_ERROR) {
    client_->throw_if_failed();
    between_waits_();
  }
  client_->throw_if_failed();
}

Consumer::Consumer(const Settings& settings, const std::vector<std::string>& topics)
    : client_(std::make_unique<Client>(RD_KAFKA_CONSUMER, settings)) {
  const Owned<rd_kafka_topic_partition_list_t> list(rd().rd_kafka_topic_partition_list_new(1),
                                                    rd().rd_kafka_topic_partition_list_destroy);
  for (const std::string& topic : topics) rd().rd_kafka_topic_partition_list_add(list.get(), topic.c_str(), -1);
  require(rd().rd_kafka_poll_set_consumer(client_->handle.get()));
  require(rd().rd_kafka_subscribe(client_->handle.get(), list.get()));
}

Consumer::~Consumer() = default;

std::optional<Message> Consumer::next(std::chrono::milliseconds patience) {
  client_->message.reset(rd().rd_kafka_consumer_poll(client_->handle.get(), static_cast<int>(patience.count())));
  client_->throw_if_failed();
  const rd_kafka_message_t* message = client_->message.get();
  // As in Kettle, a topic may be made later. A member that was slow joins the group again.
  if (message == nullptr || message->err == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART ||
      message->err == RD_KAFKA_RESP_ERR__MAX_POLL_EXCEEDED)
    return std::nullopt;
  if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) throw environment("Kafka: {}", rd().rd_kafka_message_errstr(message));
  return Message{bytes_at(message->key, message->key_len),
                 bytes_at(message->payload, message->len),
                 rd().rd_kafka_topic_name(message->rkt),
                 message->partition,
                 message->offset,
                 rd().rd_kafka_message_timestamp(message, nullptr)};
}

bool Consumer::commit() {
  const rd_kafka_resp_err_t code = rd().rd_kafka_commit(client_->handle.get(), nullptr, 0);
  for (const auto moved :
       {RD_KAFKA_RESP_ERR_REBALANCE_IN_PROGRESS, RD_KAFKA_RESP_ERR_ILLEGAL_GENERATION,
        RD_KAFKA_RESP_ERR_UNKNOWN_MEMBER_ID, RD_KAFKA_RESP_ERR__ASSIGNMENT_LOST, RD_KAFKA_RESP_ERR__NO_OFFSET}) {
    if (code == moved) return false;
  }
  require(code);
  return true;
}

}  // namespace samovar::kafka
