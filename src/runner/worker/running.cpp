#include <condition_variable>
#include <set>
#include <thread>

#include "base/strings.hpp"
#include "runner/report_file.hpp"
#include "runner/root_run.hpp"
#include "runner/worker/task.hpp"

namespace samovar::worker {
namespace {

// With paths as the server's users know them.
std::string described(const Error& error) {
  const std::string folder = std::filesystem::current_path();
  return folder == "/" ? error.describe() : replace_all(error.describe(), folder + "/", "");
}

void drop_start_schedule(const Session& session, const std::string& path) {
  XmlDocument job = *session.documents().load(path);
  const std::function<void(XmlElement&)> drop = [&](XmlElement& element) {
    if (element.name == "entry" && is_yes(element.text_at("start"))) {
      std::erase_if(element.children,
                    [](const XmlElement& child) { return child.name == "repeat" || child.name == "schedulerType"; });
    }
    std::ranges::for_each(element.children, drop);
  };
  drop(job.root);
  session.documents().put(std::move(job));
}

std::jthread send_progress(const Task& task, const Progress& progress) {
  return std::jthread([&](const std::stop_token& stop) {
    std::mutex idle;
    std::unique_lock lock(idle);
    std::condition_variable_any never;
    while (!never.wait_for(lock, stop, std::chrono::milliseconds(200), [&] { return stop.stop_requested(); })) {
      const auto [start, steps] = progress.root_steps();
      if (!steps.empty())
        task.send(
            {{"steps", parse_json(report_json({.steps = steps, .phases = {{.start = start}}}).finish())["steps"]}});
    }
  });
}

std::vector<StepPath> step_paths(const Task& task, const char* name) {
  std::vector<StepPath> paths;
  for (const Json& item : member_or(task.input, name, Json::array())) {
    paths.push_back({item.at("step"),
                     item.at("path"),
                     {parse_arrow_form(member_or(item, "form", std::string("natural"))),
                      member_or(item, "formats", std::map<std::string, std::string>())}});
  }
  return paths;
}

// Of a transformation, or of all those that a job runs. Thread-safe.
class Totals {
 public:
  void add(const Plan& plan) {
    constexpr size_t most_files = 10'000;
    uint64_t most_rows = 0;
    for (const StepCounts& step : step_counts(plan)) most_rows = std::max({most_rows, step.read, step.written});
    const std::lock_guard lock(mutex_);
    rows += most_rows;
    for (std::string& path : plan.run.files.written()) {
      if (files.size() < most_files) files.insert(std::move(path));
    }
  }

  uint64_t rows = 0;
  std::set<std::string> files;

 private:
  std::mutex mutex_;
};

}  // namespace

void run(const Task& task) {
  Request request = task.request();
  request.feeds = arrow_feeds(step_paths(task, "feeds"), task.stop);
  if (member_or(task.input, "replaces_start", false)) drop_start_schedule(task.session, request.path);
  Progress progress;
  std::atomic<int64_t> entries = 0;
  progress.on_entry = [&](const Progress::Entry& entry) {
    const int64_t id = entries++;
    task.send({{"entry",
                {{"id", id},
                 {"name", entry.name},
                 {"type", entry.type},
                 {"document", entry.document},
                 {"depth", entry.depth},
                 {"start", kettle::current_time().millis}}}});
    return [&task, id](bool is_true) {
      task.send({{"entry", {{"id", id}, {"end", kettle::current_time().millis}, {"result", is_true}}}});
    };
  };
  Totals totals;
  progress.on_plan_end = [&](const Plan& plan) { totals.add(plan); };
  std::jthread sender = send_progress(task, progress);
  const RunReport report = run_document(task.session, request,
                                        {.logs_steps = true,
                                         .stop = task.stop,
                                         .progress = &progress,
                                         .resumes = member_or(task.input, "resumes", false),
                                         .emits = step_paths(task, "emits")});
  sender = {};
  // A job and a transformation that started have logged theirs.
  if (report.status == RunStatus::NotStarted || report.dialect != Dialect::KettleJob) {
    for (const Error& error : report.errors) {
      task.session.resources().log.write(
          LogLevel::Error, error.place.step.empty() ? base_name(request.path) : error.place.step, described(error));
    }
  }
  Json result = parse_json(report_json(report).finish());
  result["files_written"] = totals.files;
  task.send({{"result", result},
             {"rows", totals.rows},
             {"error", report.errors.empty() ? Json() : Json(described(report.errors.front()))}});
}

}  // namespace samovar::worker
