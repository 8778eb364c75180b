#include <condition_variable>
#include <thread>

#include "base/strings.hpp"
#include "runner/report_file.hpp"
#include "runner/root_run.hpp"
#include "runner/worker/task.hpp"

namespace samovar::worker {
namespace {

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

}  // namespace

void run(const Task& task) {
  const Request request = task.request();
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
  std::jthread sender = send_progress(task, progress);
  const RunReport report = run_document(task.session, request,
                                        {.logs_steps = true,
                                         .stop = task.stop,
                                         .progress = &progress,
                                         .resumes = member_or(task.input, "resumes", false)});
  sender = {};
  // A job and a transformation that started have logged theirs.
  if (report.status == RunStatus::NotStarted || report.dialect != Dialect::KettleJob) {
    for (const Error& error : report.errors) {
      task.session.resources().log.write(
          LogLevel::Error, error.place.step.empty() ? base_name(request.path) : error.place.step, error.describe());
    }
  }
  task.send({{"result", parse_json(report_json(report).finish())},
             {"error", report.errors.empty() ? Json() : Json(report.errors.front().describe())}});
}

}  // namespace samovar::worker
