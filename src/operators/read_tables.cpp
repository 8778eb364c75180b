#include "operators/read_tables.hpp"

#include "base/strings.hpp"
#include "data/column_builder.hpp"
#include "data/masks/field_masks.hpp"
#include "expr/convert.hpp"
#include "formats/arrow/import.hpp"
#include "formats/arrow/partitions.hpp"
#include "formats/naming_file.hpp"
#include "operators/file_source.hpp"
#include "operators/sequential.hpp"

namespace samovar {
namespace {

using arrow_module::FileFormat;
using arrow_module::Reader;
using arrow_module::TableFile;

template <class Work>
decltype(auto) reading(const std::string& path, const Work& work) {
  return naming_file("read", path, [&] { return arrow_module::with_errors(work); });
}

std::unique_ptr<TableFile> open_table(const RunContext& run, const std::string& path, FileFormat format) {
  return arrow_module::functions().open_file(run.files.current_location(path), format);
}

// Folder names spell values in one way, whatever the locale.
Column partition_value(const PartitionKey& key, const Field& field, const ValueSettings& settings) {
  if (!key.value || key.value->empty()) return Column(field.type);
  const std::string& text = *key.value;
  if (const auto number = is_numeric(field.type) ? Decimal::parse(text) : std::nullopt) return constant_column(*number);
  if (!is_temporal(field.type) || !field.format.mask.empty()) return constant_text(text);
  constexpr std::string_view longest = "yyyy-MM-dd HH:mm:ss.SSSSSSSSS";
  const Format format{.mask = std::string(longest.substr(0, std::max(text.size(), longest.find(' '))))};
  return evaluate_constant(for_field(field.name, convert(constant_text_of(text), field.type, format, settings)));
}

// How the wanted fields come from one file.
struct Source {
  std::string path;
  size_t origin;
  TimeZone zone;
  std::vector<int> columns;  // Those that are read, ascending.
  std::vector<Expr> values;  // One for each field, over those columns.
};

std::optional<size_t> position_of(const std::vector<std::string>& names, const std::string& name) {
  auto found = std::ranges::find(names, name);
  if (found == names.end())
    found = std::ranges::find_if(names, [&](const std::string& other) { return equals_ignoring_case(other, name); });
  return found == names.end() ? std::nullopt : std::optional<size_t>(found - names.begin());
}

Source source_of(const TableFile& table, const std::string& path, const std::vector<DeclaredField>& fields,
                 const ColumnSet& wanted, RunContext& run) {
  Source source{path, run.origins.add_file(path), zone_of({}, run.values)};
  const arrow_module::Layout layout = table.layout();
  std::vector<std::string> names = arrow_names(*layout);
  const size_t stored = names.size();
  std::vector<PartitionKey> keys = partition_keys(path);
  std::ranges::reverse(keys);
  for (const PartitionKey& key : keys) names.push_back(key.name);
  const auto value_at = [&](size_t position, ColumnIndex index, const Field& field) {
    if (position >= stored) {
      const Column value = partition_value(keys[position - stored], field, run.values);
      return as_declared({{field.name, value.type()}, constant(value)}, field, run.values);
    }
    const Field own = file_column(*layout, position).field();
    return as_declared({own, column_at(Schema(std::vector(index + 1, own)), index)}, field, run.values);
  };
  std::vector<std::optional<size_t>> positions;  // Of the fields that are wanted, or that may fail a row.
  std::set<size_t> read;
  for (const auto& [name, field] : fields) {
    const std::optional<size_t> position = position_of(names, name);
    if (!position)
      throw invalid("it has no column {}.{}\n  Its columns: {}", shown(name), suggestion(name, names),
                    join(names, ", "));
    const bool is_needed = wanted[positions.size()] || value_at(*position, 0, field)->may_fail;
    positions.push_back(is_needed ? position : std::nullopt);
    if (is_needed && *position < stored) read.insert(*position);
  }
  source.columns.assign(read.begin(), read.end());
  for (size_t i = 0; i < fields.size(); ++i) {
    const Field& field = fields[i].field;
    const ColumnIndex index =
        std::ranges::lower_bound(source.columns, static_cast<int>(positions[i].value_or(0))) - source.columns.begin();
    source.values.push_back(positions[i] ? value_at(*positions[i], index, field) : null_of(field.type));
  }
  return source;
}

// A row group that is being read, one piece ahead of its reader. The pool reads the piece's columns side by side.
class Group {
 public:
  using Layouts = std::vector<std::vector<ArrowField>>;
  struct Piece {
    std::shared_ptr<const Source> source;
    std::shared_ptr<const Layouts> layouts;
    std::vector<std::optional<ArrowRows>> parts;
  };

  Group(const TableFile& table, size_t number, std::shared_ptr<const Source> source, Ports& ports)
      : ports_(ports), source_(std::move(source)), rows_left_(table.rows_in(number)) {
    auto layouts = std::make_shared<Layouts>();
    for (std::unique_ptr<Reader>& reader : table.read(number, source_->columns)) {
      const arrow_module::Layout layout = readers_.emplace_back(std::move(reader))->layout();
      std::vector<ArrowField>& fields = layouts->emplace_back();
      for (size_t i = 0; i < arrow_names(*layout).size() && !source_->columns.empty(); ++i)
        fields.push_back(file_column(*layout, i));
    }
    layouts_ = std::move(layouts);
    start();
  }

  // The piece and its number of rows, or nothing at the end.
  std::optional<std::pair<std::shared_ptr<const Piece>, size_t>> next() {
    if (rows_left_ == 0) return std::nullopt;
    for (const std::function<void()>& wait : std::exchange(waits_, {})) wait();
    const std::shared_ptr<const Piece> piece = piece_;
    if (!rows_left_ && !piece->parts.front()) return std::nullopt;
    const auto size_of = [](const std::optional<ArrowRows>& part) { return part ? part->size() : SIZE_MAX; };
    const size_t rows = readers_.empty() ? *rows_left_ : size_of(piece->parts.front());
    const auto agrees = [&](const auto& part) { return size_of(part) == rows; };
    if (rows > rows_left_.value_or(rows) || !std::ranges::all_of(piece->parts, agrees))
      throw invalid("it is damaged: its columns have different numbers of rows");
    if (rows_left_) *rows_left_ -= rows;
    start();
    return std::pair(piece, rows);
  }

 private:
  void start() {
    if (rows_left_ == 0) return;
    piece_ = std::make_shared<Piece>(Piece{source_, layouts_});
    piece_->parts.resize(readers_.size());
    for (size_t i = 0; i < readers_.size(); ++i) {
      waits_.push_back(ports_.start([piece = piece_, reader = readers_[i], i] {
        if (arrow_module::Array array = arrow_module::with_errors([&] { return reader->next(); }))
          piece->parts[i].emplace(std::move(array), (*piece->layouts)[i], piece->source->zone);
      }));
    }
  }

  Ports& ports_;
  std::shared_ptr<const Source> source_;
  std::optional<uint64_t> rows_left_;
  std::vector<std::shared_ptr<Reader>> readers_;
  std::shared_ptr<const Layouts> layouts_;
  std::shared_ptr<Piece> piece_;
  std::vector<std::function<void()>> waits_;
};

Batch batch_of(const Group::Piece& piece, size_t first, size_t rows, uint64_t rows_before, RowErrors& errors) {
  const Source& source = *piece.source;
  Batch stored{rows, {}, numbers_from(make_origin(source.origin, rows_before + 1), rows)};
  naming_file("read", source.path, [&] {
    for (size_t part = 0; part < piece.parts.size(); ++part) {
      for (size_t i = 0; i < (*piece.layouts)[part].size(); ++i)
        stored.columns.push_back(piece.parts[part]->column(i, first, rows));
    }
  });
  return {rows, Evaluation(stored, errors)(source.values), stored.origins};
}

class Tables final : public DividedFormat {
 public:
  Tables(std::vector<DeclaredField> fields, FileFormat format) : fields_(std::move(fields)), format_(format) {}

  void read(const InputFile& file, RowSink& sink) override {
    reading(file.path, [&] {
      Ports& ports = sink.ports();
      RunContext& run = ports.run();
      const std::unique_ptr<TableFile> table = open_table(run, file.path, format_);
      const auto source = std::make_shared<const Source>(source_of(*table, file.path, fields_, sink.wanted(), run));
      constexpr size_t memory_for_a_group = size_t{128} << 20;
      const size_t most_open = std::clamp<size_t>(run.memory.limit() / memory_for_a_group, 1, run.threads);
      std::deque<Group> open;
      uint64_t rows_before = 0;
      for (size_t done = 0; done < table->groups(); ++done, open.pop_front()) {
        while (open.size() < std::min(most_open, table->groups() - done))
          open.emplace_back(*table, done + open.size(), source, ports);
        while (const auto next = open.front().next()) {
          for (size_t first = 0, rows = 0; (rows = std::min(sink.room(), next->second - first)) > 0; first += rows) {
            sink.emit_later(rows, [piece = next->first, first, rows, rows_before](RowErrors& errors) {
              return batch_of(*piece, first, rows, rows_before, errors);
            });
            rows_before += rows;
          }
        }
        ports.counters().bytes_done += file.facts.size / table->groups();
      }
    });
  }

 private:
  std::vector<DeclaredField> fields_;
  FileFormat format_;
};

}  // namespace

std::vector<DeclaredField> fields_of_table(const RunContext& run, const std::string& path, std::string_view folders,
                                           FileFormat format) {
  return reading(path, [&] {
    const arrow_module::Layout layout = open_table(run, path, format)->layout();
    const std::vector<std::string> names = arrow_names(*layout);
    std::vector<DeclaredField> fields;
    for (size_t i = 0; i < names.size(); ++i) fields.push_back({names[i], file_column(*layout, i).field()});
    for (const PartitionKey& key : partition_keys(folders)) {
      if (!position_of(names, key.name)) fields.push_back({key.name, {key.name}});
    }
    return fields;
  });
}

Stream read_tables(Builder& builder, InputFiles files, std::vector<DeclaredField> fields, FileFormat format) {
  Schema schema;
  for (const DeclaredField& declared : fields) schema.append(declared.field);
  return read_files(builder, {std::move(files), {schema.begin(), schema.end()}}, Fields(schema, builder.settings()),
                    DividedRead{std::make_shared<Tables>(std::move(fields), format)})
      .rows;
}

}  // namespace samovar
