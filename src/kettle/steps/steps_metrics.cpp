#include "data/column_builder.hpp"
#include "engine/progress.hpp"
#include "kettle/new_field.hpp"
#include "kettle/watched_step.hpp"

namespace samovar::kettle {
namespace {

struct Measured {
  StepName step;
  int copy = 0;
  bool is_required = false;

  static void describe(OptionSet<Measured>& set) {
    set.add("name", &Measured::step).required().doc("The step.");
    set.add("copyNr", &Measured::copy).doc("Which of its copies, from 0.");
    set.add("stepRequired", &Measured::is_required).doc("It is an error if that step does not run.");
  }
};

struct Options {
  std::vector<Measured> steps;
  std::string name, type, input, output, read, updated, written, rejected, duration;

  static void describe(OptionSet<Options>& set) {
    set.add("steps", &Options::steps).tag("steps/step").required().doc("The steps, each of which gives a row.");
    set.add("stepnamefield", &Options::name).variables().doc("Field for the step's name.");
    set.add("stepidfield", &Options::type).variables().doc("Field for its type.");
    set.add("steplinesinputfield", &Options::input).variables().doc("Field for the rows that it got from outside.");
    set.add("steplinesoutputfield", &Options::output).variables().doc("Field for the rows that it sent outside.");
    set.add("steplinesreadfield", &Options::read).variables().doc("Field for the rows that it got from hops.");
    set.add("steplinesupdatedfield", &Options::updated).variables().doc("Field for the rows that it updated.");
    set.add("steplineswrittentfield", &Options::written).variables().doc("Field for the rows that it sent to hops.");
    set.add("steplineserrorsfield", &Options::rejected).variables().doc("Field for the rows that it rejected.");
    set.add("stepsecondsfield", &Options::duration).variables().doc("Field for how long it ran, in milliseconds.");
  }
};

class Metrics final : public Stage {
 public:
  Metrics(const Plan& plan, std::vector<WatchedStep> steps, Schema& schema, const Options& options)
      : plan_(plan), steps_(std::move(steps)) {
    const ValueSettings& settings = plan.run.values;
    std::vector<Field> all{{options.name}, {options.type, Type::String, {.length = 10}}};
    for (const auto& name :
         {options.input, options.output, options.read, options.updated, options.written, options.rejected}) {
      all.push_back(count_field(name, settings));
    }
    all.push_back(new_field(options.duration, Type::Integer, settings));
    for (size_t i = 0; i < all.size(); ++i) {
      if (all[i].name.empty()) continue;
      schema.append(all[i]);
      chosen_.push_back(i);
    }
  }

  std::string describe() const override { return "wait for steps and report their counters"; }

  void run(Ports& ports) override {
    using namespace std::chrono;
    const auto start = steady_clock::now();
    for (const WatchedStep& step : steps_) {
      const StepRecord& record = step.wait(ports);
      const std::vector<StepCounts> of_all = step_counts(plan_);
      const StepCounts& counts = *std::ranges::find_if(of_all, [&](const StepCounts& other) {
        return other.name == record.place.step && other.copy == record.copy;
      });
      std::vector<Column> all{constant_text(counts.name), constant_text(counts.type)};
      for (const uint64_t count :
           {counts.input, counts.output, counts.read, counts.updated, counts.written, counts.rejected}) {
        all.push_back(constant_column(static_cast<int64_t>(count)));
      }
      all.push_back(
          constant_column<int64_t>(duration_cast<milliseconds>(std::max(counts.last_active, start) - start).count()));
      Batch row{.rows = 1};
      for (const size_t i : chosen_) row.columns.push_back(all[i]);
      ports.emit(std::move(row));
    }
  }

 private:
  const Plan& plan_;
  std::vector<WatchedStep> steps_;
  std::vector<size_t> chosen_;
};

void bind(const Options& options, StepContext& step) {
  std::vector<WatchedStep> steps;
  for (const auto& [name, copy, is_required] : options.steps) {
    const auto found = is_required ? WatchedStep::require(step, name, copy) : WatchedStep::find(step, name, copy);
    if (found) steps.push_back(*found);
  }
  Schema schema;
  auto metrics = std::make_unique<Metrics>(step.whole_plan(), std::move(steps), schema, options);
  step.emit(step.add(std::move(metrics), {}, std::move(schema)));
}

const Step registration = define_step("StepsMetrics", bind).doc("Emits the counters of other steps when they finish.");

}  // namespace
}  // namespace samovar::kettle
