#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// Kafka, through librdkafka. Each object is for one thread, and throws Error.
namespace samovar::kafka {

// By librdkafka's names. Of two with one name, the later counts. Errors never show the values.
using Settings = std::vector<std::pair<std::string, std::string>>;

class Client;

class Producer {
 public:
  // `between_waits` may throw to give up.
  Producer(const Settings& settings, std::string topic, std::function<void()> between_waits);
  ~Producer();

  // An empty key or value is sent as null.
  void send(std::string_view key, std::string_view value);
  // Returns once the brokers have all that was sent.
  void flush();

 private:
  std::unique_ptr<Client> client_;
  std::function<void()> between_waits_;
};

// Valid until the next call of its consumer.
struct Message {
  std::optional<std::string_view> key, value;
  std::string_view topic;
  int64_t partition, offset, millis;
};

class Consumer {
 public:
  Consumer(const Settings& settings, const std::vector<std::string>& topics);
  ~Consumer();

  std::optional<Message> next(std::chrono::milliseconds patience);
  // Marks all messages so far as done for the group. False if the group has given their partitions to another member,
  // which gets them again.
  bool commit();

 private:
  std::unique_ptr<Client> client_;
};

}  // namespace samovar::kafka
