#include "operators/write_workbooks.hpp"

#include <fcntl.h>

#include <cmath>

#include "data/column_builder.hpp"
#include "data/value_text.hpp"
#include "formats/excel/workbook_file.hpp"

namespace samovar {
namespace {

using excel::Cell;
using excel::CellKind;

// A cell's number has no room for more digits before the point, nor for a day outside 1900 to 9999.
constexpr double largest_exact = 0x1p53, first_time = -2'209'075'200'000, end_of_time = 253'402'300'800'000;

// One file, from its creation to its end.
class OpenWorkbook {
 public:
  OpenWorkbook(const WorkbookOutput& output, size_t part, Ports& ports)
      : output_(output), path_(output.files.path({}, part)) {
    const RunContext& run = ports.run();
    const bool is_earlier_output = output.reuses_file && run.files.exists(path_);
    const std::string& source = is_earlier_output ? path_ : output.template_path;
    sink_ = output.files.create(ports, path_);
    excel::naming_file(source.empty() ? "write" : "use", source.empty() ? path_ : source, [&] {
      LocalFile* old = source.empty() ? nullptr : &old_.emplace(run.files.current_location(source), O_RDONLY, source);
      if (old != nullptr && (excel::container_of(*old) == excel::Container::Zip) != output.is_xlsx) {
        throw invalid("it is not an .{} file, as the output is to be", output.is_xlsx ? "xlsx" : "xls");
      }
      const bool waits = output.layout.fits_widths || output.layout.pushes_down;
      editor_ = output.is_xlsx ? excel::edit_xlsx(old, *sink_, workers_of(ports),
                                                  waits ? std::optional(run.spill_folder) : std::nullopt)
                               : excel::edit_xls(old, *sink_);
      writer_.emplace(*editor_, output.layout, !is_earlier_output);
    });
    owes_header_ = writer_->is_new_sheet() ? output.header_on_new_sheet
                   : is_earlier_output     ? output.header_on_earlier_output
                                           : output.header_on_template;
  }

  void write(std::span<const Column> columns, size_t first, size_t end) {
    std::vector<Cell> cells(columns.size());
    std::vector<std::string> texts(columns.size());
    excel::naming_file("write", path_, [&] {
      if (std::exchange(owes_header_, false)) writer_->write_titles();
      for (size_t row = first; row < end; ++row) {
        for (size_t i = 0; i < cells.size(); ++i)
          cells[i] = cell_of(columns[i], row, output_.values[i].is_formula, texts[i]);
        writer_->write_row(cells);
      }
    });
  }

  void close() {
    excel::naming_file("write", path_, [&] {
      if (owes_header_ && output_.header_without_rows) writer_->write_titles();
      if (output_.footer) writer_->write_titles();
      writer_->finish();
    });
    sink_->close();
  }

 private:
  // A value that a cell's number cannot hold becomes text, which `text` keeps.
  Cell cell_of(const Column& column, size_t row, bool is_formula, std::string& text) const {
    if (column.is_null(row)) return {output_.writes_null_as_text ? CellKind::Text : CellKind::Blank};
    double number = 0;
    switch (column.type()) {
      case Type::String: {
        const std::string_view value = column.view<Text>()[row].view();
        return {.kind = !is_formula     ? CellKind::Text
                        : value.empty() ? CellKind::Blank
                                        : CellKind::Formula,
                .text = value};
      }
      case Type::Boolean:
        return {.kind = CellKind::Boolean, .number = column.view<bool>()[row] ? 1.0 : 0.0};
      case Type::Number:
        return {.kind = CellKind::Number, .number = column.view<double>()[row]};
      case Type::Date:
        number = static_cast<double>(output_.zone.to_wall(column.view<Date>()[row]));
        if (number >= first_time && number < end_of_time) return {.kind = CellKind::Date, .number = number};
        text = plain_text(constant_column(Date{static_cast<int64_t>(number)}), 0);
        text.pop_back();
        return {.kind = CellKind::Text, .text = text};
      default:
        number = column.type() == Type::Integer ? static_cast<double>(column.view<int64_t>()[row])
                                                : column.view<Decimal>()[row].to_double();
        if (std::fabs(number) < largest_exact) return {.kind = CellKind::Number, .number = number};
        return {.kind = CellKind::Text, .text = text = plain_text(column, row)};
    }
  }

  const WorkbookOutput& output_;
  std::string path_;
  std::optional<LocalFile> old_;
  std::unique_ptr<ByteSink> sink_;
  std::unique_ptr<excel::WorkbookEditor> editor_;
  std::optional<excel::SheetWriter> writer_;
  bool owes_header_ = false;
};

class WriteWorkbooks final : public WritingStage {
 public:
  explicit WriteWorkbooks(WorkbookOutput output) : output_(std::move(output)) {
    for (const WorkbookOutput::Value& value : output_.values) values_.push_back(value.value);
  }

  std::string describe() const override { return "write a workbook to " + output_.files.describe(); }
  Effects effects() const override {
    Effects effects = output_.files.effects();
    if (!output_.template_path.empty() && !output_.reuses_file) effects.files_read = {output_.template_path};
    return effects;
  }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& errors) const override {
    parcel.prepared = std::make_shared<std::vector<Column>>(Evaluation(parcel, errors)(values_));
  }

  void run(Ports& ports) override {
    const uint64_t part_rows = output_.part_rows == 0 ? UINT64_MAX : output_.part_rows;
    std::optional<OpenWorkbook> file;
    uint64_t rows = 0;
    while (std::optional<Parcel> parcel = ports.read()) {
      for (size_t first = 0, count = 0; first < parcel->rows; first += count, rows += count) {
        if (rows % part_rows == 0) {
          if (file) file->close();
          file.emplace(output_, rows / part_rows, ports);
        }
        count = std::min<uint64_t>(parcel->rows - first, part_rows - (rows % part_rows));
        file->write(parcel->prepared_as<std::vector<Column>>(), first, first + count);
      }
      pass_on(ports, *parcel);
    }
    if (!file && output_.files.opens_at_start) file.emplace(output_, 0, ports);
    if (file) file->close();
  }

 private:
  void mark_written(ColumnSet& columns) const override { mark_columns(values_, columns); }

  const WorkbookOutput output_;
  std::vector<Expr> values_;
};

}  // namespace

Stream write_workbooks(Builder& builder, const Stream& input, WorkbookOutput output) {
  excel::check_sheet_name(output.layout.name);
  return builder.add_passing(std::make_unique<WriteWorkbooks>(std::move(output)), input);
}

}  // namespace samovar
