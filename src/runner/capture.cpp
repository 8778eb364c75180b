#include "runner/capture.hpp"

#include <fcntl.h>

#include <filesystem>

#include "base/local_file.hpp"
#include "base/strings.hpp"
#include "data/value_text.hpp"
#include "expr/fields.hpp"
#include "operators/hops.hpp"

namespace samovar {
namespace {

std::string heading(const std::string& name, const Schema& schema) {
  std::string line = R"({"stream":)";
  append_json_string(line, name);
  line += R"(,"fields":[)";
  for (const Field& field : schema) {
    line += &field == &schema[0] ? R"({"name":)" : R"(,{"name":)";
    append_json_string(line, field.name);
    line += fmt::format(R"(,"type":"{}"}})", type_name(field.type));
  }
  return line + "]}\n";
}

// Written in place, since a capture is most wanted of a run that fails.
class Capture final : public Stage {
 public:
  Capture(std::string path, const std::string& name, const Fields& fields)
      : path_(std::move(path)), heading_(heading(name, fields.schema())) {
    for (ColumnIndex i = 0; i < fields.size(); ++i) values_.push_back(fields[i].value);
  }

  std::string describe() const override { return "capture to " + path_; }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& /*errors*/) const override {
    // Looking must not fail the run: lazy text that does not convert is shown as it is.
    RowErrors ignored;
    const std::vector<Column> columns = Evaluation(parcel, ignored)(values_);
    std::vector<bool> failed(parcel.rows);
    for (const RowError& error : ignored.all()) failed[error.row] = true;
    auto text = std::make_shared<std::string>();
    for (size_t row = 0; row < parcel.rows; ++row) {
      *text += '[';
      for (ColumnIndex i = 0; i < columns.size(); ++i) {
        if (i > 0) *text += ',';
        append_json_value(*text, failed[row] && columns[i].is_null(row) ? parcel.columns[i] : columns[i], row);
      }
      *text += "]\n";
    }
    parcel.prepared = std::move(text);
  }

  void run(Ports& ports) override {
    std::filesystem::create_directories(folder_of(path_));
    LocalFile file(path_, O_WRONLY | O_CREAT | O_TRUNC, path_);
    file.write(heading_);
    while (const auto parcel = ports.read()) file.write(parcel->prepared_as<std::string>());
    file.close();
  }

 private:
  std::string path_, heading_;
  std::vector<Expr> values_;
};

std::string file_name(size_t number, std::string_view stream) {
  constexpr size_t longest = 120;
  std::string name = fmt::format("{:03}-", number);
  while (!stream.empty() && name.size() < longest) {
    const char32_t c = take_code_point(stream);
    append_utf8(name, c < ' ' || std::u32string_view(U"/\\:*?\"<>|").find(c) != std::string_view::npos ? U'_' : c);
  }
  return name + ".jsonl";
}

}  // namespace

void add_capture(Plan& plan, const std::string& folder) {
  size_t number = 0;
  for (const auto& [name, streams] : plan.named_streams) {
    StepRecord& step = plan.add_step({}, "capture", 0, plan.nodes[streams.back().id.node].step->phase);
    Builder builder(plan, step);
    const Stream rows = concatenate(builder, streams);
    const std::string path = std::filesystem::absolute(folder) / file_name(++number, name);
    builder.add(std::make_unique<Capture>(path, name, Fields(rows.schema, plan.run.values)), {rows},
                std::vector<Schema>());
  }
}

}  // namespace samovar
