#pragma once

#include "document/catalogue.hpp"
#include "document/variables.hpp"
#include "engine/plan.hpp"
#include "expr/fields.hpp"

// All that a Kettle step's file needs. docs/adding-a-step.md walks through one.
namespace samovar::kettle {

class DocumentRun;

// The streams on one hop: one for each copy of the step that it comes from.
struct HopInput {
  std::string from;
  std::vector<Stream> streams;
};

// One copy of a step while it is bound. Binding reads no data and changes nothing outside, so `check` and a designer
// can do it at any time. It throws Error for a problem, and the planner adds the step and its line.
class StepContext : public Builder {
 public:
  struct Copy {
    size_t number, count;
  };

  StepContext(Plan& plan, StepRecord& record, DocumentRun& transformation, const Variables& variables, Copy copy,
              std::vector<HopInput> hops);

  const std::string& name() const { return record().place.step; }
  // 0 of 1 where several copies were only a hint.
  Copy copy() const { return copy_; }
  // Lives as long as the plan.
  const Variables& variables() const { return variables_; }
  std::string expand(std::string_view text) const { return variables_.expand(text); }
  // The resolved path. Throws if it still holds a variable.
  std::string path(const FilePath& option) const;

  // See document_run.hpp: the document, the calling job, the previous result. Lives as long as the plan.
  DocumentRun& transformation() const { return transformation_; }
  // For the option "add file names to the result": a thread-safe function that adds a resolved path.
  std::function<void(const std::string&)> result_file_adder() const;
  // For a step that binds another document into the same plan.
  Plan& whole_plan() const { return whole_plan_; }

  // The steps that its hops lead to, in hop order.
  const std::vector<std::string>& output_steps() const { return output_steps_; }
  // The steps whose hops were not taken yet, in hop order.
  std::vector<std::string> input_steps() const;
  // Takes the rows of one hop, such as a lookup's. Call this before input().
  Stream input_from(const StepName& step);
  // The rows of all other hops, concatenated. Without a hop: no rows and no fields.
  const Stream& input();
  // The fields of input(), or of another stream, to read and to change.
  Fields fields() { return fields(input()); }
  Fields fields(const Stream& stream) const { return {stream.schema, settings()}; }

  // Every row that the step emits. It goes to the hops, copied or distributed, unless emit_to is called too.
  void emit(Stream stream) { output_ = std::move(stream); }
  // Emits each row of input() as `fields`.
  void emit(const Fields& fields);
  // Rows for the hop to one step. Hops that get no such call then stay empty.
  void emit_to(const StepName& step, Stream stream) { routes_.emplace_back(step, std::move(stream)); }
  // With an error hop, rows that this stream's operator fails go there. The default is the emitted stream.
  void reject_from(Stream stream) { rejecting_ = std::move(stream); }
  // For a step whose options shape its error rows. The default is what its type declares.
  void reject_as(RejectFormat format) { reject_format_ = std::move(format); }
  // Whether failed rows go to an error hop instead of ending the run.
  bool has_error_hop() const { return has_error_hop_; }

 private:
  friend class Planner;

  Plan& whole_plan_;
  DocumentRun& transformation_;
  const Variables& variables_;
  Copy copy_;
  std::vector<HopInput> hops_;
  std::vector<std::string> output_steps_;
  bool has_error_hop_ = false;
  std::optional<RejectFormat> reject_format_;
  std::optional<Stream> input_, output_, rejecting_;
  std::vector<std::pair<StepName, Stream>> routes_;
};

// The position of the field that an option names.
ColumnIndex require(const Schema& schema, const InputField& field);
inline Operand require(const Fields& fields, const InputField& field) {
  return fields[require(fields.schema(), field)];
}

// The positions of the lines' members `field`, none of which may come twice.
template <class Line>
std::vector<ColumnIndex> require_distinct(const Schema& schema, const std::vector<Line>& lines) {
  std::vector<ColumnIndex> positions;
  for (const Line& line : lines) {
    positions.push_back(require(schema, line.field));
    if (std::ranges::count(positions, positions.back()) > 1) {
      throw invalid("the field {} is listed twice", shown(line.field.text)).at(line.field.place);
    }
  }
  return positions;
}

struct StepType : TypeDescription {
  StepType& doc(std::string_view text);
  StepType& also(std::string_view id);
  // Its copies give the same rows as one would, so they are only a hint. With a tag: if that option is Y.
  StepType& stateless(std::string_view if_tag = {});
  // It supports an error hop. The code is for the error row, which holds the first error or all of them.
  StepType& rejects(std::string_view code, bool all_errors = false);
  // The same for a step whose error rows name no field.
  StepType& rejects_without_field(std::string_view code);

  // Only checks the options when there is no context.
  std::function<void(const XmlElement&, const OptionSource&, StepContext*)> bind;
  std::optional<std::string_view> stateless_if;
  std::optional<RejectFormat> reject_format;
};

using Step = Catalogue<StepType>::Entry;

template <class Options>
StepType define_step(std::string_view id, void (*bind)(const Options&, StepContext&)) {
  StepType type{{{id}, {}, option_specs<Options>}};
  type.bind = [bind](const XmlElement& element, const OptionSource& source, StepContext* context) {
    const auto options = load_options<Options>(element, source);
    if (context != nullptr) bind(options, *context);
  };
  return type;
}

}  // namespace samovar::kettle
