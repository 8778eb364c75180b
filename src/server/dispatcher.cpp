#include "server/dispatcher.hpp"

#include <fcntl.h>

#include <csignal>

#include "base/local_file.hpp"
#include "server/run_recorder.hpp"

namespace samovar::server {
namespace {

using namespace std::chrono_literals;

constexpr int64_t flush_interval = 200;

std::string output_path(const std::filesystem::path& folder, const Json& run) {
  return folder / (text_member(run, "uuid") + ".output");
}

}  // namespace

// One run, from the start of its worker to its end.
class Dispatcher::Supervision {
 public:
  Supervision(Dispatcher& owner, const Json& run, const SparkLink::Lease& spark, std::stop_token shutdown)
      : owner_(owner),
        run_(run),
        id_(run["id"]),
        shutdown_(std::move(shutdown)),
        request_(request(spark)),
        recorder_(owner.store_, id_, secret_values()) {}

  Json outcome() {
    std::optional<LocalFile> output;
    if (member_or(run_["options"], "keeps_output", false)) {
      output.emplace(output_path(owner_.state_folder_, run_), O_WRONLY | O_CREAT, "the run's output");
    }
    worker_ = owner_.workers_.start(request_, output ? output->descriptor() : -1);
    for (int64_t flushed = now(); !worker_->has_ended();) {
      if (const std::optional<std::string> line = worker_->read(50ms)) take(parse_json(*line));
      steer();
      if (now() - flushed < flush_interval) continue;
      recorder_.flush();
      owner_.queue_.announce(id_);
      flushed = now();
    }
    const std::string ending = worker_->wait();
    recorder_.flush();
    if (outcome_.is_null()) outcome_ = {{"status", "failed"}, {"error", "the engine ended with " + ending}};
    // A run that succeeded before it could be stopped has had its effects.
    if (!reason_.is_null() && outcome_["status"] != "succeeded") outcome_.update(reason_);
    return outcome_;
  }

 private:
  Json request(const SparkLink::Lease& spark) const {
    Json request = run_["options"];
    if (!spark.options.is_null()) request["spark"] = spark.options;
    request.update({{"action", "run"}, {"document", run_["document"]}, {"parameters", run_["parameters"]}});
    for (Json& value : request["parameters"]) value = owner_.secrets_.unseal(value);
    if (request.contains("source")) request["source"] = owner_.secrets_.unseal(request["source"]);
    return request;
  }

  std::vector<std::string> secret_values() const {
    constexpr size_t shortest = 4;  // Blanking less would garble the log, and give the secret away.
    std::vector<std::string> values;
    for (const auto& [name, value] : request_["parameters"].items()) {
      if (value != run_["parameters"][name] && value.get<std::string>().size() >= shortest) values.push_back(value);
    }
    return values;
  }

  void take(Json message) {
    if (message.contains("log")) return recorder_.add_line(std::move(message["log"]));
    if (message.contains("entry")) return recorder_.add_entry_event(std::move(message["entry"]));
    if (message.contains("steps")) {
      const std::lock_guard lock(owner_.mutex_);
      owner_.live_[id_].steps = std::move(message["steps"]);
      return;
    }
    outcome_ = {{"status", "failed"}, {"error", message["error"]}, {"report", message["result"]}};
    if (Json& report = outcome_["report"]; !report.is_null()) {
      recorder_.blank_secrets(report["errors"]);
      if (report["status"] == "succeeded") outcome_["status"] = "succeeded";
      outcome_["row_count"] = message["rows"];
    }
    recorder_.blank_secrets(outcome_["error"]);
  }

  void steer() {
    std::unique_lock lock(owner_.mutex_);
    const Live& live = owner_.live_[id_];
    const bool wants_stop = live.wants_stop, pauses = live.is_paused && reason_.is_null();
    lock.unlock();
    if (pauses != std::exchange(is_paused_, pauses)) worker_->signal(pauses ? SIGSTOP : SIGCONT);
    if (!reason_.is_null()) {
      if (now() > kill_time_) worker_->signal(SIGKILL);
      return;
    }
    const int64_t limit = member_or(run_["options"], "time_limit", int64_t{0});
    if (wants_stop) {
      reason_ = {{"status", "stopped"}, {"error", nullptr}};
    } else if (shutdown_.stop_requested()) {
      reason_ = {{"status", "interrupted"}, {"error", "the server ended while it ran"}};
    } else if (limit > 0 && (now() - run_["started"].get<int64_t>()) / 1000 >= limit) {
      reason_ = {{"status", "failed"}, {"error", fmt::format("it passed its time limit of {} seconds", limit)}};
    } else {
      return;
    }
    worker_->stop_writing();
    kill_time_ = now() + std::chrono::milliseconds(Workers::grace).count();
  }

  Dispatcher& owner_;
  const Json& run_;
  const int64_t id_;
  const std::stop_token shutdown_;
  const Json request_;
  RunRecorder recorder_;
  std::unique_ptr<ChildChannel> worker_;
  Json outcome_, reason_;  // The reason is why it was asked to stop.
  int64_t kill_time_ = 0;
  bool is_paused_ = false;
};

void Dispatcher::start(size_t concurrency) {
  queue_.mark_interrupted();
  while (threads_.size() < concurrency) threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

void Dispatcher::shut_down() {
  for (std::jthread& thread : threads_) thread.request_stop();
  queue_.announce(0);
  threads_.clear();
}

void Dispatcher::work(const std::stop_token& stop) {
  Json run, outcome;
  SparkLink::Lease spark;  // Kept from one run to the next.
  for (uint64_t seen = 0; !stop.stop_requested();) {
    try {
      if (run.is_null()) run = queue_.claim();
      if (run.is_null()) {
        spark = {};
        queue_.wait_for_change(0, seen, 250ms);
        continue;
      }
      if (outcome.is_null()) {
        spark = spark_.lease_for(run["options"], stop);
        outcome = Supervision(*this, run, spark, stop).outcome();
      }
      queue_.finish(run["id"], outcome);
      const std::lock_guard lock(mutex_);
      live_.erase(run["id"].get<int64_t>());
      ++ended_[outcome["status"]];
      run = outcome = nullptr;
    } catch (const std::exception&) {
      // If the store failed, as on a full disk, the outcome is kept until it can be stored.
      const std::string message = current_error().describe();
      if (!run.is_null() && outcome.is_null()) {
        outcome = {{"status", "failed"}, {"error", message}};
      } else {
        fmt::print(stderr, "error: {}\n", message);
        std::this_thread::sleep_for(1s);
      }
    }
  }
}

void Dispatcher::stop(int64_t id) {
  // Inside a transaction none of them can end, so none is left in `live_`.
  store_.transaction(Store::Commit::Synced, [&] {
    const std::vector<int64_t> running = queue_.withdraw(id);
    const std::lock_guard lock(mutex_);
    for (const int64_t one : running) live_[one].wants_stop = true;
  });
}

bool Dispatcher::toggle_pause(int64_t id) {
  const std::lock_guard lock(mutex_);
  const auto found = live_.find(id);
  if (found != live_.end()) found->second.is_paused = !found->second.is_paused;
  return found != live_.end();
}

Json Dispatcher::progress(int64_t id) const {
  const std::lock_guard lock(mutex_);
  const auto found = live_.find(id);
  return found == live_.end() ? Json() : Json{{"steps", found->second.steps}, {"paused", found->second.is_paused}};
}

std::string Dispatcher::take_output(const Json& run) const {
  const std::string path = output_path(state_folder_, run);
  std::string output = std::filesystem::exists(path) ? read_small_file(path) : "";
  std::filesystem::remove(path);
  return output;
}

std::map<std::string, uint64_t> Dispatcher::ended_counts() const {
  const std::lock_guard lock(mutex_);
  return ended_;
}

}  // namespace samovar::server
