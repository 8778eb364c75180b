#include "operators/write_workbooks.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/strings.hpp"
#include "connect/file_facts.hpp"
#include "data/column_builder.hpp"
#include "data/spool.hpp"
#include "data/value_text.hpp"
#include "formats/excel/workbook_file.hpp"
#include "formats/naming_file.hpp"

namespace samovar {
namespace {

using excel::Cell;
using excel::CellKind;

// A cell's number has no room for more digits before the point, nor for a day outside 1900 to 9999.
constexpr double largest_exact = 0x1p53, first_time = -2'209'075'200'000, end_of_time = 253'402'300'800'000;

// One sheet of a file, from the file's creation to its end.
class OpenWorkbook {
 public:
  // `continues` says that the file has an earlier sheet from the same step.
  OpenWorkbook(const WorkbookOutput& output, std::string path, excel::SheetLayout layout, bool continues, Ports& ports)
      : output_(output), path_(std::move(path)), layout_(std::move(layout)) {
    const RunContext& run = ports.run();
    OutputFiles files = output.files;
    files.mode.updates = output.reuses_file || continues;
    sink_ = files.create(ports, path_);
    const bool is_earlier_output = files.mode.updates && facts_of(run.files, path_).size > 0;
    const std::string& source = is_earlier_output ? path_ : output.template_path;
    naming_file(source.empty() ? "write" : "use", source.empty() ? path_ : source, [&] {
      LocalFile* old = source.empty() ? nullptr : &old_.emplace(run.files.current_location(source), O_RDONLY, source);
      if (old != nullptr && (excel::container_of(*old) == excel::Container::Zip) != output.is_xlsx) {
        throw invalid("it is not an .{} file, as the output is to be", output.is_xlsx ? "xlsx" : "xls");
      }
      const bool waits = output.layout.fits_widths || output.layout.pushes_down;
      editor_ = output.is_xlsx ? excel::edit_xlsx(old, *sink_, workers_of(ports),
                                                  waits ? std::optional(run.spill_folder) : std::nullopt)
                               : excel::edit_xls(old, *sink_);
      writer_.emplace(*editor_, layout_, !is_earlier_output);
    });
    owes_header_ = writer_->is_new_sheet() ? output.header_on_new_sheet
                   : is_earlier_output     ? output.header_on_earlier_output
                                           : output.header_on_template;
    owes_header_ |= writer_->is_empty_sheet() && output.header_on_empty_sheet;
  }

  // `columns` are the values, then the links, comments and authors that are set. Returns how many rows the sheet took.
  size_t write(std::span<const Column> columns, size_t first, size_t count) {
    std::vector<Cell> cells(output_.values.size());
    std::vector<std::string> texts(cells.size());
    naming_file("write", path_, [&] {
      if (std::exchange(owes_header_, false)) writer_->write_titles();
      if (output_.overflows) count = std::min(count, std::max<size_t>(writer_->room(), has_rows_ ? 0 : 1));
      has_rows_ = true;
      for (size_t row = first; row < first + count; ++row) {
        const Column* next_note = columns.data() + cells.size();
        const auto note = [&] { return next_note++->view<Text>()[row].view(); };
        for (size_t i = 0; i < cells.size(); ++i) {
          const WorkbookOutput::Value& value = output_.values[i];
          cells[i] = cell_of(columns[i], row, value.is_formula, texts[i]);
          if (const std::string_view link = value.link ? note() : ""; !link.empty()) writer_->add_link(i, link);
          const std::string_view comment = value.comment ? note() : "", author = value.author ? note() : "";
          if (!comment.empty()) writer_->add_comment(i, comment, author);
        }
        writer_->write_row(cells);
      }
    });
    return count;
  }

  void close() {
    naming_file("write", path_, [&] {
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
  const excel::SheetLayout layout_;
  std::optional<LocalFile> old_;
  std::unique_ptr<ByteSink> sink_;
  std::unique_ptr<excel::WorkbookEditor> editor_;
  std::optional<excel::SheetWriter> writer_;
  bool owes_header_ = false, has_rows_ = false;
};

// Deals rows out to the parts and sheets of an output, one at a time.
class Workbooks {
 public:
  Workbooks(const WorkbookOutput& output, Ports& ports) : output_(output), ports_(ports), layout_(output.layout) {}

  void choose(const std::string& file_key, const std::string& sheet) {
    close();
    file_key_ = file_key;
    if (output_.sheet_key) layout_.name = sheet;
  }

  void write(const Batch& batch) {
    const uint64_t part_rows = output_.part_rows == 0 ? UINT64_MAX : output_.part_rows;
    for (size_t first = 0, count = 0; first < batch.rows; first += count, rows_ += count) {
      if (!open_ || rows_ % part_rows == 0) open(rows_ / part_rows, layout_);
      count =
          open_->write(batch.columns, first, std::min<uint64_t>(batch.rows - first, part_rows - (rows_ % part_rows)));
      if (count > 0) continue;
      excel::SheetLayout next = layout_;
      next.name.clear();
      next.number.reset();
      open(rows_ / part_rows, next);
    }
  }

  void finish() {
    if (paths_.empty() && output_.files.opens_at_start) open(0, layout_);
    close();
  }

 private:
  void open(size_t part, const excel::SheetLayout& layout) {
    close();
    const std::string path = output_.files.path(file_key_, part);
    open_.emplace(output_, path, layout, !paths_.insert(path).second, ports_);
  }

  void close() {
    if (open_) open_->close();
    open_.reset();
  }

  const WorkbookOutput& output_;
  Ports& ports_;
  excel::SheetLayout layout_;
  std::string file_key_;
  std::set<std::string> paths_;
  std::optional<OpenWorkbook> open_;
  uint64_t rows_ = 0;
};

class WriteWorkbooks final : public WritingStage {
 public:
  explicit WriteWorkbooks(WorkbookOutput output) : output_(std::move(output)) {
    for (const WorkbookOutput::Value& value : output_.values) values_.push_back(value.value);
    for (const WorkbookOutput::Value& value : output_.values) {
      for (const Expr& note : {value.link, value.comment, value.author}) {
        if (note) values_.push_back(note);
      }
    }
    for (const Expr& key : {output_.file_key, output_.sheet_key}) values_.push_back(key ? key : null_of(Type::String));
  }

  std::string describe() const override { return "write a workbook to " + output_.files.describe(); }
  Effects effects() const override {
    Effects effects = output_.files.effects();
    if (!output_.template_path.empty() && !output_.reuses_file) effects.files_read = {output_.template_path};
    return effects;
  }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& errors) const override {
    parcel.prepared = std::make_shared<Batch>(Batch{parcel.rows, Evaluation(parcel, errors)(values_)});
  }

  void run(Ports& ports) override {
    Workbooks workbooks(output_, ports);
    if (output_.file_key || output_.sheet_key) {
      write_by_key(ports, workbooks);
    } else {
      while (std::optional<Parcel> parcel = ports.read()) {
        workbooks.write(parcel->prepared_as<Batch>());
        pass_on(ports, *parcel);
      }
    }
    workbooks.finish();
  }

 private:
  using Key = std::pair<std::string, std::string>;

  // The rows wait until all have come, as a sheet is written in one go.
  void write_by_key(Ports& ports, Workbooks& workbooks) const {
    std::vector<Type> types(values_.size());
    std::ranges::transform(values_, types.begin(), &ExprNode::type);
    Spool spool(RowLayout(types), ports.run().memory, ports.run().spill_folder);
    std::map<Key, size_t> numbers;
    std::vector<std::pair<Key, std::vector<size_t>>> sheets;  // With their batches, in the order of their first rows.
    while (std::optional<Parcel> parcel = ports.read()) {
      const Batch& batch = parcel->prepared_as<Batch>();
      const auto files = batch.columns[types.size() - 2].view<Text>(), names = batch.columns.back().view<Text>();
      std::map<size_t, Selection> rows;
      for (RowIndex row = 0; row < batch.rows; ++row) {
        const Key key(files[row].view(), names[row].view());
        // Excel takes names that differ only in case for one sheet.
        const auto [number, is_new] = numbers.try_emplace({key.first, fold_case(key.second)}, sheets.size());
        if (is_new) sheets.push_back({key, {}});
        rows[number->second].push_back(row);
      }
      for (const auto& [number, selection] : rows)
        sheets[number].second.push_back(spool.append(batch.select(selection)));
      pass_on(ports, *parcel);
    }
    for (const auto& [key, batches] : sheets) {
      ports.throw_if_cancelled();
      workbooks.choose(key.first, key.second);
      for (const size_t batch : batches) workbooks.write(spool.take(batch));
    }
  }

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
