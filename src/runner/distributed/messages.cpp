#include "runner/distributed/messages.hpp"

#include <fcntl.h>

#include <bit>

#include "connect/file_operations.hpp"
#include "runner/record_file.hpp"

namespace samovar::distributed {
namespace {

using Clock = std::chrono::steady_clock;

// Writes or reads, as its record does.
class Carrier {
 public:
  explicit Carrier(Record& record) : record_(record) {}

  template <class... Values>
  void operator()(Values&... values) {
    (carry(values), ...);
  }

 private:
  template <class T>
    requires std::is_integral_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string>
  void carry(T& value) {
    record_(value);
  }
  template <class T>
  void carry(std::vector<T>& items) {
    record_.list(items, [this](T& item) { carry(item); });
  }
  template <class T>
  void carry(std::optional<T>& item) {
    record_.optional(item, [this](T& value) { carry(value); });
  }
  template <class First, class Second>
  void carry(std::pair<First, Second>& pair) {
    (*this)(pair.first, pair.second);
  }

  void carry(double& value) {
    auto bits = std::bit_cast<uint64_t>(value);
    carry(bits);
    value = std::bit_cast<double>(bits);
  }
  void carry(Clock::duration& time) {
    Clock::rep ticks = time.count();
    carry(ticks);
    time = Clock::duration(ticks);
  }
  // Machines share no steady clock, so a time travels as its age.
  void carry(Clock::time_point& time) {
    Clock::duration age = now_ - time;
    carry(age);
    time = now_ - age;
  }
  void carry(std::vector<Error>& errors) {
    size_t count = errors.size();
    carry(count);
    errors.resize(count, Error(ErrorKind::Invalid, ""));
    for (Error& it : errors)
      (*this)(it.kind, it.message, it.place.document, it.place.line, it.place.step, it.place.option);
  }

  void carry(StepCounts::Port& it) { (*this)(it.number, it.rows, it.bytes); }
  void carry(StepCounts& it) {
    (*this)(it.name, it.type, it.copy, it.phase, it.inputs, it.outputs, it.read, it.written, it.rejected, it.input,
            it.output, it.updated, it.last_active, it.busy_time);
  }
  void carry(PhaseOutcome& it) { (*this)(it.number, it.succeeded, it.start, it.end); }
  void carry(kettle::EntryCounts& it) { (*this)(it.name, it.type, it.runs, it.failures, it.is_true, it.seconds); }
  void carry(RunReport& it) {
    (*this)(it.status, it.errors, it.seconds, it.steps, it.phases, it.entries, it.files_written);
  }
  void carry(RunTrace::Line& it) { (*this)(it.time.millis, it.level, it.subject, it.text); }
  void carry(RunTrace::Entry& it) {
    (*this)(it.name, it.type, it.document, it.depth, it.start.millis, it.end.millis, it.is_true);
  }
  void carry(RunTrace& it) { (*this)(it.lines, it.entries, it.rows, it.files); }

  void carry(delimited::Range& it) { (*this)(it.begin, it.end, it.first_line); }
  void carry(FilePart& it) { (*this)(it.file, it.path, it.size, it.modified, it.range); }
  void carry(Probe& it) { (*this)(it.node, it.part); }
  void carry(Sample& it) { (*this)(it.exchange, it.step, it.keys); }
  void carry(Exchange& it) {
    (*this)(it.kind, it.from.node, it.from.port, it.from_stage, it.to_stage, it.node, it.input);
  }
  void carry(StageState& it) { (*this)(it.tasks, it.shares, it.bounds, it.files, it.origin_shifts); }
  void carry(Division& it) {
    (*this)(it.cut.stage_of, it.cut.range_parts, it.cut.exchanges, it.digests, it.stages, it.origins, it.counts,
            it.writes_parts);
  }
  void carry(Request& it) { (*this)(it.path, it.parameters, it.arguments, it.repository, it.takes_only_declared); }

  void carry(Shipment& it) {
    (*this)(it.folder, it.documents, it.variables, it.environment, it.path_maps, it.batch_rows);
  }
  void carry(Assignment& it) {
    (*this)(it.kind, it.request, it.level, it.capture, it.counts_bytes, it.logs_steps, it.work_folder, it.division,
            it.stage, it.probes, it.name, it.checkpoint_key, it.unsafe_why);
  }
  void carry(Outcome& it) {
    (*this)(it.report, it.trace, it.printed, it.printed_errors, it.measured.end, it.measured.lines,
            it.measured.has_fault, it.samples, it.file, it.parts, it.origins, it.counts);
  }

  Record& record_;
  const Clock::time_point now_ = Clock::now();
};

}  // namespace

template <class Message>
void save(Message message, const std::string& path) {
  Record record;
  Carrier{record}(message);
  write_file(path, [&](ByteSink& file) { file.write(record.bytes()); });
}

template <class Message>
Message restore(const std::string& path) {
  Record record(LocalFile(path, O_RDONLY, path).read_all(INT64_MAX));
  Message message;
  Carrier{record}(message);
  return message;
}

template void save(Shipment, const std::string&);
template void save(Assignment, const std::string&);
template void save(Outcome, const std::string&);
template Shipment restore(const std::string&);
template Assignment restore(const std::string&);
template Outcome restore(const std::string&);

}  // namespace samovar::distributed
