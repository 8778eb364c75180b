#include "operators/write_text_files.hpp"

#include "engine/rejects.hpp"
#include "operators/text_file_set.hpp"

namespace samovar {
namespace {

// Of the text that padding may make of one batch at once.
constexpr size_t most_padded_bytes = size_t{2} << 20;

struct Prepared {
  delimited::WrittenRows rows;
  Column keys;
};

class WriteText final : public WritingStage {
 public:
  WriteText(TextOutput output, std::string step)
      : output_(std::move(output)),
        writer_(output_.spelling),
        encoder_(output_.charset),
        step_(std::move(step)),
        rows_at_once_((most_padded_bytes / (output_.padded_row_bytes + 1)) + 1) {
    std::string fixed_text = output_.header + output_.footer + output_.ending + output_.spelling.quote;
    for (const auto& field : output_.spelling.fields) fixed_text += field.delimiter;
    encoder_.encode(fixed_text);
  }

  std::string describe() const override { return "write text to " + output_.files.describe(); }
  Effects effects() const override { return output_.files.effects(); }

  void prepare(size_t input, Parcel& parcel, RowErrors& errors) const override {
    if (input == 0 && parcel.rows <= rows_at_once_)
      parcel.prepared = std::make_shared<Prepared>(format(parcel, errors));
  }

  void run(Ports& ports) override {
    TextFileLayout layout = static_cast<const TextFileLayout&>(output_);
    if (output_.complete) output_.complete(ports, layout);
    TextFileSet files(layout, encoder_, ports);
    while (std::optional<Parcel> parcel = ports.read()) {
      if (parcel->prepared) {
        write(parcel->prepared_as<Prepared>(), files, ports);
      } else {
        write_in_slices(*parcel, files, ports);
      }
      pass_on(ports, *parcel);
    }
    files.finish();
  }

 private:
  void mark_written(ColumnSet& columns) const override {
    mark_columns(output_.values, columns);
    if (output_.file_key) mark_columns({&output_.file_key, 1}, columns);
  }

  Prepared format(const Batch& batch, RowErrors& errors) const {
    Evaluation evaluate(batch, errors);
    const std::vector<Column> texts = evaluate(output_.values);
    Prepared prepared{writer_.write(texts, batch.rows)};
    if (output_.file_key) prepared.keys = evaluate(output_.file_key);
    for (size_t row = 0; output_.file_key && row < batch.rows; ++row) {
      if (prepared.keys.view<Text>()[row].empty()) errors.add(row, "the field that names the file is empty");
    }
    if (const std::optional<size_t> row = encoder_.encode(prepared.rows)) {
      for (size_t i = 0; i < texts.size(); ++i) {
        const auto problem = encoder_.problem_with(texts[i].view<Text>()[*row].view());
        if (problem) errors.add(*row, *problem, output_.names[i]);
      }
    }
    return prepared;
  }

  void write_in_slices(const Batch& batch, TextFileSet& files, Ports& ports) {
    for (size_t first = 0; first < batch.rows; first += rows_at_once_) {
      const Batch slice = batch.slice(first, std::min(rows_at_once_, batch.rows - first));
      RowErrors errors;
      const Prepared prepared = format(slice, errors);
      if (!errors.empty()) throw first_row_error(slice, errors, ports.run().origins);
      write(prepared, files, ports);
    }
  }

  void write(const Prepared& prepared, TextFileSet& files, Ports& ports) {
    const size_t rows = prepared.rows.starts.size() - 1;
    if (const auto& cell = prepared.rows.bare_line_break; cell && !std::exchange(has_warned_, true)) {
      ports.run().log.write(LogLevel::Minimal, step_,
                            fmt::format("warning: row {} has a line break in the field {}, which is written without "
                                        "an enclosure, so the row takes several lines of the file",
                                        rows_written_ + cell->row + 1, shown(output_.names[cell->field])));
    }
    rows_written_ += rows;
    if (!output_.file_key) return files.write(prepared.rows);
    const ColumnView<Text> keys = prepared.keys.view<Text>();
    for (size_t row = 0; row < rows; ++row) files.write_row(keys[row].view(), prepared.rows.rows(row, row + 1));
  }

  const TextOutput output_;
  const delimited::RowWriter writer_;
  const TextEncoder encoder_;
  const std::string step_;
  const size_t rows_at_once_;
  uint64_t rows_written_ = 0;
  bool has_warned_ = false;
};

}  // namespace

Stream write_text_files(Builder& builder, const Stream& input, TextOutput output) {
  std::vector<Stream> inputs = output.more_inputs;
  inputs.insert(inputs.begin(), input);
  auto writer = std::make_unique<WriteText>(std::move(output), builder.record().place.step);
  return inputs.size() == 1 ? builder.add_passing(std::move(writer), input)
                            : builder.add(std::move(writer), inputs, input.schema);
}

}  // namespace samovar
