#pragma once

#include "kettle/output_name.hpp"
#include "operators/write_workbooks.hpp"

namespace samovar::kettle {

// What Excel output and Excel writer have in common. Their options derive from this.
struct WorkbookOptions : OutputName {
  std::string sheet = "Sheet1", password;
  bool header = false, footer = false, fits_widths = false, protects = false, uses_template = false;
  int64_t split_every = 0;
  FilePath template_file;

  template <class T>
  static void describe(OptionSet<T>& set) {
    OutputName::describe(set);
    set.add("sheet", &T::sheet).tag("file/sheetname").variables().doc("Name of the sheet.");
    set.add("header", &T::header).doc("Writes the titles above the rows.");
    set.add("footer", &T::footer).doc("Writes the titles below the rows.");
    set.add("split_every", &T::split_every)
        .tag("file/splitevery")
        .variables()
        .doc("Rows of each file, not counting titles.");
    set.add("auto_size", &T::fits_widths).tag("file/autosizecolums").doc("Fits the columns' widths to their values.");
    set.add("protect_sheet", &T::protects).tag("file/protect_sheet").doc("Locks an .xls sheet against editing.");
    set.add("password", &T::password)
        .tag("file/password")
        .variables()
        .doc("Password of that lock. It encrypts nothing.");
    set.add("use_template", &T::uses_template).tag("template/enabled").doc("A new file starts as a copy of another.");
    set.add("template", &T::template_file).tag("template/filename").doc("That workbook.");
  }
};

// As in Kettle, a missing folder is made whatever the options say.
WorkbookOutput workbook_output(const WorkbookOptions& options, StepContext& step);

// A number or a Date as it is, and anything else as text. A Boolean stays one if `has_booleans`.
Expr cell_value(const Fields& fields, ColumnIndex index, bool has_booleans);

}  // namespace samovar::kettle
