#pragma once

#include "data/time/time_zone.hpp"
#include "engine/plan.hpp"
#include "expr/expression.hpp"
#include "formats/excel/sheet_writer.hpp"
#include "operators/output_files.hpp"

namespace samovar {

struct WorkbookOutput {
  // A String gives a text cell whatever it holds, unless it is declared a formula.
  struct Value {
    Expr value;  // A String, Boolean, Date or any number.
    bool is_formula = false;
    Expr link, comment, author;  // Text. Each may be unset.
  };

  OutputFiles files;
  bool is_xlsx = false;
  bool reuses_file = false;   // A file that exists is changed, not replaced.
  std::string template_path;  // What a new file is a copy of, if anything.
  excel::SheetLayout layout;
  std::vector<Value> values;  // One for each column of the layout.
  TimeZone zone;              // Cells hold the time that its clocks show.
  bool writes_null_as_text = false;

  // Which sheets get the titles above their rows.
  bool header_on_new_sheet = false, header_on_template = false, header_on_earlier_output = false;
  bool header_on_empty_sheet = false, header_without_rows = false, footer = false;
  uint64_t part_rows = 0;  // 0 for one file.
  bool overflows = false;  // A full sheet goes on in a new one, and is no error.
  // Text by which rows choose their file, if they name it, and that names their sheet. Each may be unset.
  Expr file_key, sheet_key;
};

// Writes the rows of `input` to a sheet, and passes them on.
Stream write_workbooks(Builder& builder, const Stream& input, WorkbookOutput output);

}  // namespace samovar
