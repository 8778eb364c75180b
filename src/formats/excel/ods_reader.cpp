#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.hpp"
#include "data/java_double.hpp"
#include "formats/excel/workbook_reader.hpp"
#include "formats/excel/xml_scanner.hpp"
#include "formats/little_endian.hpp"
#include "formats/utf8_check.hpp"

namespace samovar::excel {
namespace {

constexpr size_t most_cells = 30'000'000, most_text = size_t{1} << 30, most_sheet_rows = size_t{16} << 20;

uint32_t count_in(const XmlScanner& in, std::string_view attribute, int64_t most) {
  return std::clamp<int64_t>(parse_integer(in.attribute(attribute)).value_or(1), 1, most);
}

double number_in(const std::string& text) {
  if (const std::optional<double> number = parse_java_double(text)) return *number;
  throw invalid("it has {} in place of a number", shown(text));
}

// "PT13H05M00S" in days.
double days_in(const std::string& duration) {
  double seconds = 0;
  std::string digits;
  for (const char byte : duration) {
    const size_t unit = std::string_view("SMHD").find(byte);
    if (unit != std::string_view::npos)
      seconds += number_in(std::exchange(digits, {})) * std::array{1, 60, 3600, 86400}[unit];
    if (std::isdigit(static_cast<uint8_t>(byte)) != 0 || byte == '.') digits += byte;
  }
  return (duration.starts_with('-') ? -seconds : seconds) / 86400;
}

void read_paragraph(XmlScanner& in, std::string& text) {
  for (int depth = 1; depth > 0;) {
    if (!in.next(&text)) throw damaged_file();
    depth += in.opens(in.name()) ? 1 : -1;
    if (in.opens("s")) text.append(count_in(in, "c", 32'767), ' ');
    if (in.opens("tab")) text += '\t';
    if (in.opens("line-break")) text += '\n';
    if (text.size() > longest_text)
      throw invalid("it has a text that is longer than the limit of {} MiB", longest_text >> 20);
  }
}

class OdsReader final : public WorkbookReader {
 public:
  explicit OdsReader(ByteSource& content) {
    XmlScanner in(content);
    while (!in.opens("spreadsheet")) {
      if (!in.next()) throw invalid("it is an OpenDocument file, but no spreadsheet, or it is encrypted");
    }
    while (in.next_within("spreadsheet")) {
      if (in.opens("table")) read_table(in);
      if (in.opens("tracked-changes") || in.opens("dde-links")) in.skip_element();
    }
    while (in.next()) {
    }
  }

  void read(size_t sheet, const Take& take) override { take(sheets_[sheet]); }

 private:
  void read_table(XmlScanner& in) {
    sheet_names.push_back(in.attribute("name"));
    SheetRows& out = *sheets_.emplace_back(std::make_shared<SheetRows>());
    for (size_t next = 0; in.next_within("table");) {
      if (in.opens("shapes")) in.skip_element();
      if (!in.opens("table-row")) continue;
      const auto first = static_cast<uint32_t>(out.cells.size());
      const uint32_t count = count_in(in, "number-rows-repeated", most_sheet_rows);
      out.rows.push_back({static_cast<uint32_t>(next), first, first, count});
      next += count;
      read_row(in, out);
      // Empty rows fill every sheet to its end.
      if (out.cells.size() == first) {
        out.rows.pop_back();
      } else if (next > most_sheet_rows) {
        throw invalid("it has more than the {} rows that a sheet holds", most_sheet_rows);
      }
    }
  }

  void read_row(XmlScanner& in, SheetRows& out) {
    for (size_t column = 0; in.next_within("table-row");) {
      if (!in.opens("table-cell") && !in.opens("covered-table-cell")) continue;
      const size_t end = column + count_in(in, "number-columns-repeated", most_columns);
      Cell cell = read_cell(in, out);
      for (; cell.kind != CellKind::Blank && column < end; ++column) {
        if (column >= most_columns) throw damaged_file();
        if (++cell_count_ > most_cells)
          throw invalid("it has more than the limit of {} cells. Save it as .xlsx", most_cells);
        cell.column = column;
        out.add(cell);
      }
      column = end;
    }
  }

  Cell read_cell(XmlScanner& in, SheetRows& out) {
    std::string type = in.attribute("value-type");
    // LibreOffice adds an attribute of the same name.
    in.attributes([&](std::string_view name, std::string_view value) {
      type = name == "value-type" && value == "error" ? "error" : type;
    });
    Cell cell;
    if (type == "float" || type == "percentage" || type == "currency")
      cell = {.kind = CellKind::Number, .number = number_in(in.attribute("value"))};
    if (type == "date") cell = {.kind = CellKind::Date, .number = parse_iso_time(in.attribute("date-value"))};
    if (type == "time")
      cell = {.kind = CellKind::Date, .number = wall_time_of(days_in(in.attribute("time-value")), false)};
    if (type == "boolean")
      cell = {.kind = CellKind::Boolean, .number = is_yes(in.attribute("boolean-value")) ? 1.0 : 0.0};
    const std::string stored = type == "string" ? in.attribute("string-value") : "";

    std::string text;
    size_t paragraphs = 0;
    for (const std::string element(in.name()); in.next_within(element);) {
      if (!in.opens("p") && !in.opens("h")) {
        in.skip_element();
        continue;
      }
      if (paragraphs++ > 0) text += '\n';
      read_paragraph(in, text);
    }
    if (type != "string" && !(type.empty() && !text.empty())) return cell;
    if (!stored.empty()) text = stored;
    if (valid_utf8_size(text) < text.size()) throw invalid("its text is not UTF-8");
    text_size_ += text.size();
    if (text_size_ > most_text) throw invalid("it has more than the limit of {} MiB of text", most_text >> 20);
    return {.kind = CellKind::Text, .text = out.keep(text)};
  }

  std::vector<std::shared_ptr<SheetRows>> sheets_;
  size_t cell_count_ = 0, text_size_ = 0;
};

}  // namespace

std::unique_ptr<WorkbookReader> read_ods(ByteSource& content) { return std::make_unique<OdsReader>(content); }

}  // namespace samovar::excel
