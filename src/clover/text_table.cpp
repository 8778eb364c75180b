#include "clover/text_table.hpp"

#include <utility>

#include "base/charset.hpp"
#include "clover/values.hpp"
#include "expr/functions/utf16.hpp"
#include "operators/sequential.hpp"

namespace samovar::clover {
namespace {

using Cells = std::vector<std::string>;

class TablePrinter {
 public:
  TablePrinter(Cells names, std::function<void(const std::string&)> print)
      : print_(std::move(print)), held_{std::move(names)} {
    held_.front().insert(held_.front().begin(), "Record");
  }

  void add(Cells cells) {
    constexpr size_t measured = 20;
    cells.insert(cells.begin(), fmt::format("# {}", ++records_));
    if (records_ > measured) return print_row(cells);
    held_.push_back(std::move(cells));
    if (records_ == measured) start();
  }

  void finish() {
    if (widths_.empty()) start();
    print_rule();
  }

 private:
  void start() {
    constexpr int64_t padding = 3, number_width = 7;
    widths_.resize(held_.front().size());
    for (const Cells& row : held_) {
      for (size_t i = 0; i < row.size(); ++i) widths_[i] = std::max(widths_[i], fn::utf16_length(row[i]) + padding);
    }
    widths_.front() = number_width;
    print_rule();
    for (const Cells& row : held_) {
      print_row(row);
      if (&row == held_.data()) print_rule();
    }
  }

  void print_rule() {
    std::string line = "+";
    for (const int64_t width : widths_) line.append(width, '-') += '+';
    print_(line);
  }

  void print_row(const Cells& cells) {
    std::string line = "|";
    for (size_t i = 0; i < cells.size(); ++i) {
      line.append(cells[i]).append(std::max<int64_t>(widths_[i] - fn::utf16_length(cells[i]), 0), ' ') += '|';
    }
    print_(line);
  }

  std::function<void(const std::string&)> print_;
  std::vector<Cells> held_;
  std::vector<int64_t> widths_;
  uint64_t records_ = 0;
};

}  // namespace

void write_text_table(NodeContext& node, const Records& records, TextTable table) {
  const Schema& schema = records.stream.schema;
  std::vector<Expr> texts;
  for (const FieldMetadata& field : records.metadata.fields)
    texts.push_back(format_value(column_at(schema, texts.size()), field, node.settings()));
  Effects effects{.writes = true};
  if (!table.path.empty()) effects.files_written = {table.path};
  const auto work = [table = std::move(table), texts, names = schema.names(), id = node.id()](Ports& ports) {
    const std::unique_ptr<ByteSink> file = table.path.empty() ? nullptr : ports.create_file(table.path, table.mode);
    Transcoder encoder("UTF-8", table.charset);
    std::string bytes;
    TablePrinter printer(names, [&](const std::string& line) {
      if (!file) return ports.run().log.write(LogLevel::Basic, id, line);
      if (!encoder.convert(line + '\n', false, bytes))
        throw invalid("{} cannot be written in {}; set the node's charset", shown(line), table.charset);
    });
    while (const auto parcel = ports.read()) {
      for_each_row(ports, *parcel, texts, [&](size_t /*row*/, const Cells& cells) { printer.add(cells); });
      if (file) file->write(std::exchange(bytes, {}));
    }
    printer.finish();
    if (!file) return;
    file->write(bytes);
    file->close();
  };
  add_sink(node, records.stream, "print a table", std::move(effects), work);
}

}  // namespace samovar::clover
