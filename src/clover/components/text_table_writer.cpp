#include "clover/keys.hpp"
#include "clover/writing.hpp"
#include "data/column_builder.hpp"
#include "expr/functions/utf16.hpp"
#include "operators/sequential.hpp"
#include "operators/watch.hpp"

namespace samovar::clover {
namespace {

using Cells = std::vector<std::string>;

struct TableLayout {
  std::vector<size_t> fields;
  bool has_header = true, numbers_records = false;
};

// Gives the lines of a table. The first twenty records decide its widths, and in 4.0 each twenty more may widen it.
class DrawTable final : public Stage {
 public:
  DrawTable(const NodeContext& node, const Records& records, TableLayout layout)
      : layout_(std::move(layout)), widens_(node.version() == Version::V4) {
    if (layout_.numbers_records) names_ = {"Record"};
    for (const size_t field : layout_.fields) {
      texts_.push_back(written_text(node, records, field));
      names_.push_back(widens_ ? records.metadata.fields[field].label : records.metadata.fields[field].name);
    }
  }

  std::string describe() const override { return "draw a table"; }

  void run(Ports& ports) override {
    uint64_t records = 0;
    while (const auto parcel = ports.read()) {
      for_each_row(ports, *parcel, texts_, [&](size_t /*row*/, const Cells& cells) {
        Cells& held = held_.emplace_back(cells);
        if (layout_.numbers_records) held.insert(held.begin(), fmt::format("# {}", ++records));
        if (held_.size() == measured_records) draw_held(widens_);
      });
      emit_lines(ports);
    }
    draw_held(false);
    draw_rule();
    emit_lines(ports);
  }

 private:
  static constexpr size_t measured_records = 20;

  void measure(const Cells& cells, int64_t padding) {
    for (size_t i = layout_.numbers_records ? 1 : 0; i < cells.size(); ++i)
      widths_[i] = std::max(widths_[i], fn::utf16_length(cells[i]) + padding);
  }

  void draw_held(bool measures) {
    constexpr int64_t padding = 3, number_width = 7;
    if (widths_.empty()) {
      widths_.resize(names_.size());
      if (layout_.numbers_records) widths_.front() = number_width;
      for (const Cells& cells : held_) measure(cells, padding);
      if (layout_.has_header) {
        measure(names_, padding);
        draw_rule();
        draw_row(names_);
        draw_rule();
      }
    }
    for (size_t i = 0; measures && i < held_.size(); ++i) measure(held_[i], 0);
    for (const Cells& cells : held_) draw_row(cells);
    held_.clear();
  }

  void draw_rule() {
    if (!layout_.has_header) return;
    std::string& line = lines_.emplace_back("+");
    for (const int64_t width : widths_) line.append(width, '-') += '+';
  }

  void draw_row(const Cells& cells) {
    std::string& line = lines_.emplace_back("|");
    for (size_t i = 0; i < cells.size(); ++i)
      line.append(cells[i]).append(std::max<int64_t>(widths_[i] - fn::utf16_length(cells[i]), 0), ' ') += '|';
  }

  void emit_lines(Ports& ports) {
    if (lines_.empty()) return;
    TextBuilder column(lines_.size());
    for (size_t row = 0; row < lines_.size(); ++row) column.set(row, lines_[row]);
    ports.emit({lines_.size(), {column.finish()}});
    lines_.clear();
  }

  const TableLayout layout_;
  const bool widens_;
  std::vector<Expr> texts_;
  Cells names_, lines_;
  std::vector<Cells> held_;
  std::vector<int64_t> widths_;
};

Stream table_lines(NodeContext& node, const Records& records, TableLayout layout) {
  return node.add(std::make_unique<DrawTable>(node, records, std::move(layout)), {records.stream}, Schema({{"line"}}));
}

void write_lines(NodeContext& node, const WriterOptions& options, const Stream& lines) {
  write_rows(node, options, lines, {{}, {{{"\n"}}}, {column_at(lines.schema, 0)}, {"line"}});
}

struct Options : WriterOptions {
  InputField mask;
  Options() { header = true; }
  static void describe(OptionSet<Options>& set) {
    WriterOptions::describe(set);
    set.add("mask", &Options::mask).doc("The fields to write, between semicolons. Unset writes all.");
  }
};

void bind_writer(const Options& options, NodeContext& node) {
  if (options.records_per_file > 0 || options.bytes_per_file > 0 || !options.partition_key.empty())
    throw unsupported("splitting a table into several files is not supported");
  const Metadata& metadata = node.input().metadata;
  TableLayout layout{.has_header = options.header};
  for (const std::string& name : key_parts(options.mask.text))
    layout.fields.push_back(at_place(options.mask.place, [&] { return metadata.require(name); }));
  if (layout.fields.empty()) layout.fields = written_fields(metadata, options.excluded_fields);
  write_lines(node, options, table_lines(node, {chosen_records(node, options), metadata}, std::move(layout)));
}

struct TrashOptions : WriterOptions {
  bool prints = false;
  static void describe(OptionSet<TrashOptions>& set) {
    set.add("debugPrint", &TrashOptions::prints).doc("Prints the records as a table.");
    set.add("debugFilename", &TrashOptions::url).doc("File for that table, instead of the log.");
    set.add("debugAppend", &TrashOptions::appends).doc("Adds to that file.");
    set.add("makeDirs", &TrashOptions::makes_folders).doc("Makes its folder if need be.");
    set.add("charset", &TrashOptions::charset).doc("Its encoding.");
  }
};

void bind_trash(const TrashOptions& options, NodeContext& node) {
  if (!options.prints || node.inputs().size() != 1) return;
  const Records& input = node.inputs().begin()->second;
  const Stream lines = table_lines(node, input, {written_fields(input.metadata, {}), true, true});
  if (!options.url.empty()) return write_lines(node, options, lines);
  const auto look = [&log = node.run().log, id = node.id()](uint64_t /*number*/, Watcher::Texts texts) {
    log.write(LogLevel::Basic, id, texts[0].value_or(""));
    return Watcher::Next::Continue;
  };
  watch(node, lines, {.description = "log the table", .texts = {column_at(lines.schema, 0)}, .look = look});
}

const Component writer =
    define_component("TEXT_TABLE_WRITER", bind_writer).ports(1, 1).doc("Writes records as a table with ruled columns.");
const Component trash =
    define_component("TRASH", bind_trash).ports(ComponentType::any_number, 0).doc("Discards records.");

}  // namespace
}  // namespace samovar::clover
