#include "operators/read_workbooks.hpp"

#include <fcntl.h>

#include <cmath>

#include "data/column_builder.hpp"
#include "data/masks/field_masks.hpp"
#include "formats/excel/shown_text.hpp"
#include "formats/naming_file.hpp"
#include "operators/output_files.hpp"

namespace samovar {
namespace {

using excel::Cell;
using excel::CellKind;
using excel::SheetRows;

constexpr std::array cell_types = {Type::String, Type::Number, Type::Date, Type::Boolean};

struct PickedRow {
  uint32_t number;
  std::span<const Cell> cells;
};

// What turns one sheet's rows into batches, on any thread.
struct SheetColumns {
  Batch make(const std::vector<PickedRow>& rows, RowErrors& errors) const {
    Batch batch{rows.size()};
    std::vector<const Cell*> cells(rows.size());
    for (size_t field = 0; field < window.columns.size(); ++field) {
      const uint32_t kinds = find_cells(rows, field, cells, errors);
      add_columns(input->fields[field], kinds, cells, batch.columns);
    }
    ColumnBuilder<int64_t> numbers(rows.size()), origins(rows.size());
    for (size_t row = 0; row < rows.size(); ++row) {
      const uint32_t number = position(rows[row].number, 0).row + 1;
      numbers.set(row, number);
      origins.set(row, make_origin(origin, number));
    }
    batch.columns.insert(batch.columns.end(), {name, numbers.finish()});
    batch.origins = origins.finish();
    return batch;
  }

  excel::Position position(uint32_t row, uint32_t column) const {
    return window.strides ? window.strides->cell(row, column) : excel::Position{row, column};
  }

  // Returns a bit for each kind of cell among them.
  uint32_t find_cells(const std::vector<PickedRow>& rows, size_t field, std::vector<const Cell*>& cells,
                      RowErrors& errors) const {
    static constexpr Cell blank;
    const uint32_t column = window.columns[field];
    uint32_t kinds = 0;
    for (size_t row = 0; row < rows.size(); ++row) {
      const std::span<const Cell> all = rows[row].cells;
      const bool is_dense = column < all.size() && all[column].column == column;
      const auto found = is_dense ? all.begin() + column : std::ranges::find(all, column, &Cell::column);
      cells[row] = found == all.end() ? &blank : &*found;
      if (cells[row]->kind == CellKind::Formula) {
        errors.add(
            row,
            fmt::format(
                "the formula in cell {} has no stored result. Open and save the workbook with Excel or LibreOffice",
                excel::cell_name(position(rows[row].number, column))),
            input->fields[field].name);
        cells[row] = &blank;
      }
      kinds |= 1U << static_cast<int>(cells[row]->kind);
    }
    return kinds;
  }

  void add_columns(const WorkbookInput::Column& field, uint32_t kinds, const std::vector<const Cell*>& cells,
                   std::vector<Column>& out) const {
    const auto has = [kinds](CellKind kind) { return (kinds >> static_cast<int>(kind) & 1) != 0; };
    const auto is = [](CellKind kind) { return [kind](const Cell& cell) { return cell.kind == kind; }; };
    const auto add = [&]<class T>(T* /*type*/, bool may_occur, const auto& takes, const auto& value) {
      if (!may_occur) return out.push_back(Column(type_of<T>));
      ColumnBuilder<T> column(cells.size());
      for (size_t row = 0; row < cells.size(); ++row)
        takes(*cells[row]) ? column.set(row, value(*cells[row])) : column.set_null(row);
      out.push_back(column.finish());
    };
    const auto is_day = [&](const Cell& cell) {
      return cell.kind == CellKind::Number && field.holds_days && excel::is_serial(cell.number);
    };
    const bool is_typed = !field.is_shown;
    excel::ShownTexts shown(field.is_unformatted ? nullptr : formats.get());
    add(
        static_cast<Text*>(nullptr), !is_typed || has(CellKind::Text),
        [&](const Cell& cell) { return is_typed ? cell.kind == CellKind::Text : cell.kind != CellKind::Blank; },
        [&](const Cell& cell) { return is_typed ? cell.text : shown(cell); });
    add(
        static_cast<double*>(nullptr), is_typed && has(CellKind::Number),
        [&](const Cell& cell) { return cell.kind == CellKind::Number && !is_day(cell); },
        [](const Cell& cell) { return cell.number; });
    add(
        static_cast<Date*>(nullptr), is_typed && (has(CellKind::Date) || (field.holds_days && has(CellKind::Number))),
        [&](const Cell& cell) { return cell.kind == CellKind::Date || is_day(cell); },
        [&](const Cell& cell) {
          return instant_of(is_day(cell) ? excel::wall_time_of(cell.number, is_1904) : cell.number);
        });
    add(static_cast<bool*>(nullptr), is_typed && has(CellKind::Boolean), is(CellKind::Boolean),
        [](const Cell& cell) { return cell.number != 0; });
  }

  Date instant_of(double wall_time) const {
    if (has_jexcel_times) {
      const bool has_day = wall_time >= excel::wall_time_of(1, false);
      wall_time = (std::round(wall_time / 1000) * 1000) - (has_day ? 0 : millis_per_day);
    }
    return zone.from_wall(static_cast<int64_t>(wall_time));
  }

  std::shared_ptr<const WorkbookInput> input;
  SheetWindow window;
  TimeZone zone;
  std::shared_ptr<const excel::NumberFormats> formats;
  bool is_1904, has_jexcel_times;
  Column name;
  size_t origin;
};

// Picks the rows of one window, with those that the file leaves out.
class RowPicker {
 public:
  RowPicker(std::shared_ptr<const SheetColumns> columns, RowSink& sink)
      : columns_(std::move(columns)),
        sink_(sink),
        next_(std::max<int64_t>(columns_->window.first_row, 0)),
        end_(columns_->window.end_row) {}

  bool take(std::shared_ptr<const SheetRows> rows) {
    rows_ = std::move(rows);
    room_ = sink_.room();
    for (const SheetRows::Row& row : rows_->rows) {
      pick(row.number, {});
      pick(int64_t{row.number} + row.count, rows_->cells_of(row));
    }
    flush();
    return next_ < end_ && room_ > 0;
  }

 private:
  // The rows up to `end` all have these cells.
  void pick(int64_t end, std::span<const Cell> cells) {
    if (next_ >= std::min(end, end_)) return;
    if (std::ranges::all_of(cells, [](const Cell& cell) { return cell.kind == CellKind::Text && cell.text.empty(); })) {
      if (columns_->input->stops_at_empty_row) end_ = next_ + 1;
      if (columns_->input->skips_empty_rows) next_ = end;
    }
    for (; next_ < std::min(end, end_) && room_ > 0; ++next_) {
      picked_.push_back({static_cast<uint32_t>(next_), cells});
      if (picked_.size() == room_) flush();
    }
  }

  void flush() {
    if (picked_.empty()) return;
    const size_t count = picked_.size();
    sink_.emit_later(count, [columns = columns_, owner = rows_, picked = std::exchange(picked_, {})](
                                RowErrors& errors) { return columns->make(picked, errors); });
    room_ = sink_.room();
  }

  std::shared_ptr<const SheetColumns> columns_;
  RowSink& sink_;
  int64_t next_, end_;
  size_t room_ = 0;
  std::shared_ptr<const SheetRows> rows_;
  std::vector<PickedRow> picked_;
};

Expr raw_column(const WorkbookInput& input, size_t index) { return column_at(Schema(input.columns()), index); }

}  // namespace

std::vector<std::vector<std::string>> OpenedWorkbook::peek(size_t sheet, int64_t first_row, size_t count) const {
  std::vector<std::vector<std::string>> texts(count);
  const int64_t end = first_row + static_cast<int64_t>(count);
  excel::ShownTexts shown(reader_.formats.get());
  reader_.read(sheet, [&](const std::shared_ptr<const SheetRows>& rows) {
    for (const SheetRows::Row& row : rows->rows) {
      const int64_t row_end = int64_t{row.number} + row.count;
      for (int64_t number = std::max<int64_t>(row.number, first_row); number < std::min(row_end, end); ++number) {
        std::vector<std::string>& line = texts[number - first_row];
        for (const Cell& cell : rows->cells_of(row)) {
          if (cell.column >= line.size()) line.resize(cell.column + 1);
          line[cell.column] = shown(cell);
        }
      }
      if (row_end >= end) return false;
    }
    return true;
  });
  return texts;
}

std::vector<Field> WorkbookInput::columns() const {
  std::vector<Field> all;
  for (const Column& field : fields) {
    for (const Type type : cell_types) all.push_back({field.name, type});
  }
  all.insert(all.end(), {{"sheet"}, {"row", Type::Integer}});
  return all;
}

WorkbookInput::Cells WorkbookInput::cells(size_t field) const {
  const Schema schema(columns());
  const size_t first = field * cell_types.size();
  return {column_at(schema, first), column_at(schema, first + 1), column_at(schema, first + 2),
          column_at(schema, first + 3)};
}

Expr WorkbookInput::sheet_name() const { return raw_column(*this, fields.size() * cell_types.size()); }
Expr WorkbookInput::row_number() const { return raw_column(*this, (fields.size() * cell_types.size()) + 1); }

ReadFile read_workbooks(const Builder& builder, WorkbookInput input) {
  return [input = std::make_shared<const WorkbookInput>(std::move(input)), zone = zone_of({}, builder.settings())](
             const InputFile& file, RowSink& sink) {
    if (file.packing != Packing::None || file.content)
      throw unsupported("a workbook must be a file of its own, and not inside \"{}\"", file.path);
    RunContext& run = sink.ports().run();
    LocalFile bytes(run.files.current_location(file.path), O_RDONLY, file.path);
    naming_file("read", file.path, [&] {
      const auto reader = excel::open_workbook(bytes, workers_of(sink.ports()), input->charset);
      for (SheetWindow& window : input->windows(OpenedWorkbook(*reader, file))) {
        const size_t sheet = window.sheet;
        const auto records = window.strides ? excel::strided_records(*reader, sheet, *window.strides) : nullptr;
        const std::string& name = reader->sheet_names[sheet];
        // Messages put quotes round the name of a row's origin.
        const size_t origin = run.origins.add_file(fmt::format("{}\", sheet \"{}", file.path, name));
        RowPicker picker(std::make_shared<SheetColumns>(
                             SheetColumns{input, std::move(window), zone, reader->formats, reader->is_1904,
                                          input->has_jexcel_times && reader->is_xls, constant_text(name), origin}),
                         sink);
        if (records) {
          picker.take(records);
          continue;
        }
        reader->read(sheet, [&](std::shared_ptr<const SheetRows> rows) {
          sink.ports().throw_if_cancelled();
          return picker.take(std::move(rows));
        });
      }
    });
  };
}

Expr any_of(WorkbookInput::Cells values) {
  const Type type = values.text->type;
  const auto merge = [type](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
    std::optional<Column> merged;
    for (const Column& column : arguments) {
      if (column.is_constant() && column.is_null(0)) continue;
      if (merged) {
        Selection own(rows), earlier(rows);
        for (RowIndex row = 0; row < rows; ++row) {
          own[row] = column.is_null(row) ? no_row : row;
          earlier[row] = row;
        }
        merged = gather_either(column, own, *merged, earlier);
      } else {
        merged = column;
      }
    }
    return merged.value_or(Column(type));
  };
  return call("cell", type, Purity::Total,
              {std::move(values.text), std::move(values.number), std::move(values.date), std::move(values.boolean)},
              merge);
}

}  // namespace samovar
