#include "kettle/step.hpp"

#include <stdexcept>

#include "kettle/document_run.hpp"
#include "operators/hops.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {

StepContext::StepContext(Plan& plan, StepRecord& record, DocumentRun& transformation, const Variables& variables,
                         Copy copy, std::vector<HopInput> hops)
    : Builder(plan, record),
      whole_plan_(plan),
      transformation_(transformation),
      variables_(variables),
      copy_(copy),
      hops_(std::move(hops)) {}

std::function<void(const std::string&)> StepContext::result_file_adder() const {
  return [&run = transformation_, order = transformation_.next_order(), origin = name()](const std::string& path) {
    run.add_file(order, {.path = path, .origin = origin});
  };
}

std::string StepContext::path(const FilePath& option) const {
  return at_place(option.place, [&] {
    require_no_variables(option.text);
    return run().files.resolve(option.text);
  });
}

std::vector<std::string> StepContext::input_steps() const {
  std::vector<std::string> names;
  names.reserve(hops_.size());
  for (const HopInput& hop : hops_) names.push_back(hop.from);
  return names;
}

Stream StepContext::input_from(const StepName& step) {
  if (input_) throw std::logic_error("input_from was called after input");
  const auto hop =
      std::ranges::find_if(hops_, [&](const HopInput& h) { return equals_ignoring_case(h.from, step.text); });
  if (hop == hops_.end()) {
    throw invalid("no enabled hop comes from the step {}.{}", shown(step.text), suggestion(step.text, input_steps()))
        .at(step.place);
  }
  Stream stream = concatenate(*this, std::move(hop->streams));
  hops_.erase(hop);
  return stream;
}

const Stream& StepContext::input() {
  if (!input_) {
    std::vector<Stream> streams;
    for (const HopInput& hop : hops_) streams.insert(streams.end(), hop.streams.begin(), hop.streams.end());
    input_ = concatenate(*this, std::move(streams));
  }
  return *input_;
}

void StepContext::emit(const Fields& fields) { emit(project(*this, input(), fields)); }

ColumnIndex require(const Schema& schema, const InputField& field) {
  return at_place(field.place, [&] { return schema.require(field.text); });
}

StepType& StepType::doc(std::string_view text) {
  description = text;
  return *this;
}

StepType& StepType::also(std::string_view id) {
  ids.push_back(id);
  return *this;
}

StepType& StepType::stateless(std::string_view if_tag) {
  stateless_if = if_tag;
  return *this;
}

StepType& StepType::rejects_without_field(std::string_view code) {
  reject_format = {.code = std::string(code), .first_error_only = true, .without_fields = true};
  return *this;
}

StepType& StepType::rejects(std::string_view code, bool all_errors) {
  reject_format = {.code = std::string(code), .first_error_only = !all_errors};
  return *this;
}

}  // namespace samovar::kettle
