#include "kettle/document_rows.hpp"

#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "expr/lift.hpp"
#include "kettle/new_field.hpp"
#include "operators/project.hpp"
#include "operators/project_rejecting.hpp"
#include "operators/sequential.hpp"

namespace samovar::kettle {
namespace {

bool has_name_field(const DocumentSource& source) { return source.added.includes_name && !source.added.name.empty(); }

Documents documents_of(StepContext& step, const DocumentSource& source) {
  Documents documents{.file_fields = file_fields(step, source.file_fields), .skips_empty_files = source.skips_empty};
  if (has_name_field(source)) {
    documents.file_fields.insert(documents.file_fields.begin(),
                                 file_field(step, source.added.name, FileProperty::Path, 250));
  }
  if (!source.is_in_field) {
    documents.files = listed_files(step, source.list, {.needs_a_file = !source.allows_no_file});
  } else if (source.field_names_files || source.field_has_urls) {
    documents.files = files_in_field(step, step.input(), source.field, Pace::AsNamesArrive);
  } else {
    documents.files.inputs = {step.input()};
    documents.text = text_of(step, step.input(), source.field);
    documents.text_name = source.field.text;
  }
  if (source.adds_result) documents.files.on_read = step.result_file_adder();
  // Rejected rows do not count.
  if (!step.has_error_hop()) documents.most_rows = limit_or_all(source.added.limit);
  return documents;
}

}  // namespace

DocumentRows::DocumentRows(StepContext& step, const DocumentSource& source,
                           std::shared_ptr<const DocumentFormat> format, Rejects rejects)
    : step_(step), source_(source), rejects_(rejects), fields_({}, step.settings()) {
  Documents documents = documents_of(step, source);
  passed_ = source.is_in_field ? step.input().schema.size() : 0;
  fault_ = passed_ + format->column_types().size();
  documents.format = std::move(format);
  documents.faults_are_rows = rejects == Rejects::InputRows && step.has_error_hop();
  const bool checks_faults = documents.faults_are_rows;
  raw_ = read_documents(step, std::move(documents));
  fields_ = step.fields(raw_);
  if (checks_faults) {
    const auto fail = [](std::string_view reason) -> bool { throw invalid("{}", reason); };
    fields_.append({"", Type::Boolean}, lift("check_document", Purity::Partial, fail, column_at(raw_.schema, fault_)));
  }
  fields_.select(first_columns(passed_));
}

Expr DocumentRows::read(const Field& field, const Expr& text) const {
  return at_place({.option = "fields"}, [&] { return convert(text, field.type, field.format, step_.settings()); });
}

void DocumentRows::remove_source_field() {
  if (source_.is_in_field) fields_.remove(require(fields_.schema(), source_.field));
}

void DocumentRows::add(Field field, const Expr& value, bool repeats, const Expr& fallback) {
  field.name = step_.expand(field.name);
  const ColumnIndex index = fields_.append(std::move(field), value);
  if (repeats) repeated_.push_back(index);
  if (repeats && fallback) fallbacks_.emplace_back(index, fallback);
}

Stream DocumentRows::converted() {
  if (!step_.has_error_hop()) return project(step_, raw_, fields_);
  RejectedShape shape;
  if (rejects_ == Rejects::InputRows) shape = {passed_, source_.is_in_field ? source_.field.text : ""};
  const RejectingStreams streams = project_rejecting(step_, raw_, fields_, shape);
  step_.reject_from(streams.rejecting);
  return source_.added.limit > 0 ? slice_rows(step_, streams.rows, 0, source_.added.limit) : streams.rows;
}

void DocumentRows::emit() {
  const Field number = count_field(source_.added.row_number, step_.settings());
  std::vector<FileField> about_file = file_fields(step_, source_.file_fields);
  ColumnIndex next = fault_ + 1;
  if (has_name_field(source_)) {
    fields_.append({source_.added.name, Type::String, raw_.schema[next].format}, column_at(raw_.schema, next));
    ++next;
  }
  const ColumnIndex number_place = fields_.size();
  if (source_.added.has_row_number()) fields_.append(number, null_of(Type::Integer));
  for (FileField& field : about_file) fields_.append(std::move(field.field), column_at(raw_.schema, next++));

  Stream rows = fill_down(step_, converted(), repeated_);
  if (!source_.added.has_row_number() && fallbacks_.empty()) return step_.emit(rows);
  if (source_.added.has_row_number()) rows = number_rows(step_, rows, number);
  Fields last = step_.fields(rows);
  if (source_.added.has_row_number())
    last.replace(number_place, last.schema()[number_place], last[fields_.size()].value);
  for (const auto& [index, fallback] : fallbacks_)
    last.replace(index, last.schema()[index], fn::if_null(last[index].value, fallback));
  last.select(first_columns(fields_.size()));
  step_.emit(project(step_, rows, last));
}

}  // namespace samovar::kettle
