#include "operators/read_text_files.hpp"

#include <algorithm>

#include "data/column_builder.hpp"
#include "formats/delimited/heading.hpp"
#include "formats/delimited/split.hpp"

namespace samovar {
namespace {

// What the chunks of one file share.
struct OpenFile {
  size_t number;
  std::vector<Column> constants;
  bool has_other_separator;
};

Column numbers_from(int64_t first, size_t rows) {
  ColumnBuilder<int64_t> numbers(rows);
  for (size_t row = 0; row < rows; ++row) numbers.set(row, first++);
  return numbers.finish();
}

// Large enough to pay for its handing over, and small enough that all those on their way stay in the caches.
size_t read_size(size_t threads) {
  return std::clamp<size_t>((size_t{4} << 20) / (threads + 2), size_t{64} << 10, size_t{512} << 10);
}

class ReadTextFiles final : public Stage {
 public:
  ReadTextFiles(TextFiles input, const Fields& fields, std::string step)
      : input_(std::move(input)),
        step_(std::move(step)),
        values_(fields.stored()),
        types_(fields.schema().storage_types()) {
    for (const Field& field : input_.columns) columns_.names.push_back(field.name);
    columns_.empty_is_null = input_.empty_is_null;
  }

  std::string describe() const override { return "read " + input_.files.description; }
  Effects effects() const override { return {.files_read = input_.files.required}; }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    Stage::prune(wanted, needed);
    for (size_t i = 0; i < values_.size(); ++i) {
      if (!wanted[0][i] && !values_[i]->may_fail) values_[i] = nullptr;
    }
    columns_.wanted.resize(input_.raw_schema().size());
    mark_columns(values_, columns_.wanted);
    wants_numbers_ = columns_.wanted.back();
    columns_.wanted.resize(input_.columns.size());
  }

  void run(Ports& ports) override {
    for_each_file(ports, input_.files, [&](const InputFile& file) {
      read(ports, file, *ports.run().files.open(file.path));
      return true;
    });
  }

 private:
  void read(Ports& ports, const InputFile& file, ByteSource& source) const {
    RunContext& run = ports.run();
    delimited::RecordReader reader(source, file.path, input_.charset, input_.syntax, read_size(run.threads));
    const auto surprises = delimited::read_heading(reader, columns_.names, input_.header_records);
    report(run.log, file, surprises);
    auto open = std::make_shared<OpenFile>(OpenFile{run.origins.add_file(file.path), {}, !surprises.separator.empty()});
    for (const FileField& field : input_.file_fields) open->constants.push_back(field.value(file));

    const auto [share, shares] = input_.share;
    const uint64_t part = source.stored_size().value_or(0) / shares;
    const uint64_t begin = share * part, end = share + 1 == shares ? INT64_MAX : begin + part;
    while (reader.position() < begin && reader.next(SIZE_MAX, begin - reader.position())) ports.throw_if_cancelled();

    Counters& counters = ports.counters();
    const uint64_t bytes_before = counters.bytes_done;
    for (int64_t number = 1; reader.position() < end;) {
      std::optional<delimited::Chunk> chunk = reader.next(run.batch_rows, end - reader.position());
      if (!chunk) break;
      const size_t records = chunk->records;
      counters.input += records;
      counters.bytes_done = bytes_before + source.stored_position();
      ports.emit_later(
          [this, open, number, chunk = *std::move(chunk)](Output& output) { make_rows(chunk, *open, number, output); });
      number += static_cast<int64_t>(records);
    }
  }

  void report(Log& log, const InputFile& file, const delimited::Surprises& surprises) const {
    if (!surprises.separator.empty()) {
      log.write(
          LogLevel::Basic, step_,
          fmt::format("Reading \"{}\" with the separator that it has, {}", file.path, shown(surprises.separator)));
    }
    if (surprises.title_lines > 0) {
      log.write(LogLevel::Basic, step_,
                fmt::format("Skipping to the header of \"{}\" in line {}", file.path, surprises.title_lines + 1));
    }
  }

  // A file that was saved with another separator may have another decimal symbol too, and 1,5 must not become 15.
  void refuse_grouped_numbers(const Batch& raw, RowErrors& errors) const {
    for (size_t i = 0; i < input_.columns.size(); ++i) {
      const Field& field = input_.columns[i];
      if (!is_numeric(field.type)) continue;
      const char other = field.format.decimal == "," ? '.' : ',';
      const ColumnView<Text> cells = raw.columns[i].view<Text>();
      for (size_t row = 0; row < raw.rows; ++row) {
        if (cells[row].view().find(other) == std::string_view::npos) continue;
        errors.add(row,
                   fmt::format("{} is ambiguous, as the file does not have the declared separator: the \"{}\" may be "
                               "its decimal symbol. Set the step's separator and decimal symbol to the file's",
                               shown(cells[row].view()), other),
                   field.name);
      }
    }
  }

  void make_rows(const delimited::Chunk& chunk, const OpenFile& file, int64_t first_number, Output& output) const {
    Batch raw = delimited::split(chunk, columns_, file.number, output.errors);
    if (file.has_other_separator) refuse_grouped_numbers(raw, output.errors);
    raw.columns.insert(raw.columns.end(), file.constants.begin(), file.constants.end());
    raw.columns.push_back(wants_numbers_ ? numbers_from(first_number, raw.rows) : Column(Type::Integer));
    Batch rows{raw.rows, {}, raw.origins};
    rows.columns.reserve(values_.size());
    for (size_t i = 0; i < values_.size(); ++i) {
      rows.columns.push_back(values_[i] ? Evaluation(raw, output.errors)(values_[i]) : Column(types_[i]));
    }
    if (output.errors.empty()) {
      output.ports[0] = std::move(rows);
    } else {
      output.ports[0] = rows.select(output.errors.survivors(rows.rows));
      output.subject = std::move(rows);
    }
  }

  TextFiles input_;
  std::string step_;
  std::vector<Expr> values_;
  std::vector<Type> types_;
  delimited::TextColumns columns_;
  bool wants_numbers_ = true;
};

}  // namespace

Schema TextFiles::raw_schema() const {
  std::vector<Field> fields;
  fields.reserve(columns.size() + file_fields.size() + 1);
  for (const Field& column : columns) fields.push_back({column.name});
  for (const FileField& constant : file_fields) fields.push_back(constant.field);
  fields.push_back({"record", Type::Integer});
  return Schema(std::move(fields));
}

Stream read_text_files(Builder& builder, TextFiles input, const Fields& fields) {
  if (!is_utf8(input.charset)) transcode("", input.charset, "UTF-8");  // An unknown one is found before the run.
  const std::vector<Stream> inputs = input.files.inputs;
  auto reader = std::make_unique<ReadTextFiles>(std::move(input), fields, builder.record().place.step);
  return builder.add(std::move(reader), inputs, fields.schema());
}

}  // namespace samovar
