#pragma once

#include "clover/writing.hpp"
#include "operators/write_workbooks.hpp"

// What Clover's writers of workbooks have in common.
namespace samovar::clover {

enum class WorkbookFormat { ByName, Xls, Xlsx };

struct SheetWriterOptions : WriterOptions {
  WorkbookFormat format = WorkbookFormat::ByName;

  template <class Derived>
  static void describe(OptionSet<Derived>& set) {
    using enum WorkbookFormat;
    WriterOptions::describe(set);
    set.add("formatter", &SheetWriterOptions::format, {{"AUTO", ByName}, {"XLS", Xls}, {"XLSX", Xlsx}})
        .tag("formatter")
        .tag("formatterType")
        .doc("The file's format. AUTO goes by its name.");
  }
};

// An output without columns. `sheet` is a name, or fields such as `$year;$month` whose values make one.
WorkbookOutput workbook_output(const NodeContext& node, const SheetWriterOptions& options, const std::string& sheet);
// Adds a field of input port 0 as the next column.
void add_column(const NodeContext& node, size_t field, WorkbookOutput& output);

}  // namespace samovar::clover
