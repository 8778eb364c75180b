#include "operators/read_documents.hpp"

#include "data/column_builder.hpp"
#include "operators/sequential.hpp"

namespace samovar {
namespace {

std::vector<Field> format_fields(const Documents& documents) {
  std::vector<Field> fields;
  for (const Type type : documents.format->column_types())
    fields.push_back({fmt::format("value{}", fields.size() + 1), type});
  fields.push_back({"fault"});
  return fields;
}

Column origins_of(const Batch& rows, int64_t before) {
  const ColumnView<int64_t> lines = rows.origins.view<int64_t>();
  ColumnBuilder<int64_t> origins(rows.rows);
  for (size_t row = 0; row < rows.rows; ++row) origins.set(row, before + lines[row]);
  return origins.finish();
}

void read_file(const Documents& documents, const InputFile& file, RowSink& sink) {
  try {
    read_document(file, sink, [&](DocumentFile& document) {
      if (document.bytes.stored_size() == 0 && documents.skips_empty_files) return;
      if (document.bytes.stored_size() == 0) throw BadDocument{0, "the file is empty"};
      document.emit = [emit = std::move(document.emit)](Batch rows, uint64_t lines_before) {
        rows.columns.emplace_back(Type::String);
        emit(rows, lines_before);
      };
      documents.format->read(document);
    });
  } catch (const BadDocument& fault) {
    const std::string message = fault.at(file_place(file.path));
    if (!documents.faults_are_rows) throw invalid("{}", message);
    Batch row{1};
    for (const Type type : documents.format->column_types()) row.columns.emplace_back(type);
    row.columns.push_back(constant_text(message));
    sink.emit(row);
  }
}

Stream read_from_files(Builder& builder, const Documents& documents) {
  FileRows rows{documents.files, format_fields(documents), {}, documents.most_rows};
  if (!documents.files.inputs.empty()) rows.file_fields = passed_fields(documents.files.inputs.front().schema);
  const size_t own = rows.columns.size(), passed = rows.file_fields.size();
  rows.file_fields.insert(rows.file_fields.end(), documents.file_fields.begin(), documents.file_fields.end());
  const Schema raw = rows.raw_schema();
  Fields fields(raw, builder.settings());
  std::vector<ColumnIndex> order(own + rows.file_fields.size());
  for (size_t i = 0; i < order.size(); ++i) order[i] = i < passed ? own + i : i < passed + own ? i - passed : i;
  fields.select(order);
  for (size_t i = 0; i < passed; ++i) fields.edit(i).name = rows.file_fields[i].field.name;
  const auto read = [documents, has_enough = false](const InputFile& file, RowSink& sink) mutable {
    try {
      if (!has_enough) read_file(documents, file, sink);
    } catch (const EnoughRows&) {
      has_enough = true;
    }
  };
  return read_files(builder, std::move(rows), fields, read).rows;
}

class ReadTexts final : public Stage {
 public:
  explicit ReadTexts(Documents documents) : documents_(std::move(documents)) {}

  std::string describe() const override { return "read the documents in " + documents_.text_name; }
  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    std::copy_n(wanted[0].begin(), needed[0].size(), needed[0].begin());
    mark_columns({&documents_.text, 1}, needed[0]);
  }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& errors) const override {
    const Column texts = Evaluation(parcel, errors)(documents_.text);
    const DocumentFormat::TextReader read = documents_.format->text_reader();
    RowCollector rows(documents_.format->column_types());
    const auto result = std::make_shared<Result>();
    std::vector<std::pair<size_t, std::string>> faults;
    for (RowIndex row = 0; row < parcel.rows && !result->is_last; ++row) {
      try {
        read(texts.view<Text>()[row].view(), rows);
      } catch (const EnoughRows&) {
        result->is_last = true;
      } catch (const BadDocument& fault) {
        rows.truncate(result->sources.size());
        std::string message = fault.at(field_place(documents_.text_name));
        if (!documents_.faults_are_rows) return errors.add(row, std::move(message));
        faults.emplace_back(rows.rows(), std::move(message));
        rows.add_row(0);
      }
      result->sources.resize(rows.rows(), row);
    }
    result->rows = rows.take();
    result->rows.columns.push_back(fault_column(faults, result->rows.rows));
    for (const FileField& field : documents_.file_fields) result->rows.columns.emplace_back(field.field.type);
    parcel.prepared = result;
  }

  void run(Ports& ports) override {
    const size_t batch_rows = ports.run().batch_rows;
    while (std::optional<Parcel> parcel = ports.read()) {
      const Result& result = parcel->prepared_as<Result>();
      for (size_t first = 0; first < result.rows.rows; first += batch_rows) {
        ports.emit_later([input = *parcel, &result, first, batch_rows](Output& output) {
          const Batch own = result.rows.slice(first, std::min(batch_rows, result.rows.rows - first));
          Batch& batch = output.ports[0] = input.select(std::span(result.sources).subspan(first, own.rows));
          batch.columns.insert(batch.columns.end(), own.columns.begin(), own.columns.end());
        });
      }
      ports.counters().input += result.rows.rows;
      if (result.is_last) return;
    }
  }

 private:
  struct Result {
    Batch rows;
    Selection sources;  // The input row of each.
    bool is_last = false;
  };

  static Column fault_column(const std::vector<std::pair<size_t, std::string>>& faults, size_t rows) {
    if (faults.empty()) return Column(Type::String);
    TextBuilder column(rows);
    auto next = faults.begin();
    for (size_t row = 0; row < rows; ++row) {
      if (next != faults.end() && next->first == row) {
        column.set(row, (next++)->second);
      } else {
        column.set_null(row);
      }
    }
    return column.finish();
  }

  Documents documents_;
};

}  // namespace

void read_document(const InputFile& file, RowSink& sink, const std::function<void(DocumentFile&)>& read) {
  Ports& ports = sink.ports();
  RunContext& run = ports.run();
  read_members(run.files, file, [&](const std::string& name, ByteSource& bytes) {
    const auto emit = [&, number = run.origins.add_file(name)](const Batch& rows, uint64_t lines_before) {
      sink.emit({rows.rows, rows.columns, origins_of(rows, make_origin(number, lines_before))});
      sink.report_progress(bytes);
      if (sink.room() == 0) throw EnoughRows();
    };
    const auto start = [&](std::function<void()> work) { return ports.start(std::move(work)); };
    DocumentFile document{bytes, name, run.batch_rows, run.threads, emit, start, [&] { ports.throw_if_cancelled(); }};
    read(document);
    return true;
  });
}

Stream read_documents(Builder& builder, Documents documents) {
  if (!documents.text) return read_from_files(builder, documents);
  const Stream input = documents.files.inputs.front();
  Schema schema = input.schema;
  for (Field& field : format_fields(documents)) schema.append(std::move(field));
  for (const FileField& field : documents.file_fields) schema.append(field.field);
  const uint64_t most_rows = documents.most_rows;
  const Stream rows = builder.add(std::make_unique<ReadTexts>(std::move(documents)), {input}, std::move(schema));
  return most_rows == INT64_MAX ? rows : slice_rows(builder, rows, 0, most_rows);
}

}  // namespace samovar
