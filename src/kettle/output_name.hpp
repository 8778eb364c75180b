#pragma once

#include "kettle/step.hpp"
#include "operators/write_text_files.hpp"

namespace samovar::kettle {

// The options from which output steps make their files' names. A step's options derive from this.
struct OutputName {
  FilePath file;
  std::string extension, date_format;
  bool adds_date = false, adds_time = false, uses_date_format = false, adds_copy = false, adds_partition = false;
  bool opens_late = false, adds_result = true;

  template <class T>
  static void describe_name(OptionSet<T>& set) {
    set.add("filename", &T::file).tag("file/name").doc("File to write, without its extension.");
    set.add("extension", &T::extension).tag("file/extention").variables().doc("Added to the name, after a dot.");
    set.add("add_date", &T::adds_date).tag("file/add_date").doc("Adds _yyyyMMdd to the name.");
    set.add("add_time", &T::adds_time).tag("file/add_time").doc("Adds _HHmmss to the name.");
    set.add("add_copy", &T::adds_copy).tag("file/split").doc("Adds the number of the step's copy to the name.");
    set.add("add_partition", &T::adds_partition).tag("file/haspartno").doc("Adds the partition's id to the name.");
  }

  template <class T>
  static void describe(OptionSet<T>& set) {
    describe_name(set);
    set.add("specify_format", &T::uses_date_format)
        .tag("file/SpecifyFormat")
        .doc("Adds the time by the next option instead.");
    set.add("date_time_format", &T::date_format).tag("file/date_time_format").doc("Mask of the time in the name.");
    set.add("do_not_open_at_start", &T::opens_late)
        .tag("file/do_not_open_new_file_init")
        .tag("file/do_not_open_newfile_init")
        .doc("Makes no file when there are no rows.");
    set.add("add_to_result_filenames", &T::adds_result)
        .tag("file/add_to_result_filenames")
        .tag("add_to_result_filenames")
        .doc("Adds each file to the result files.");
  }
};

// How a step's names go on from those options.
struct NameEnding {
  int part_digits = 0;        // The least number of digits of the part's number. 0 leaves it out.
  size_t first_part = 0;      // The number that the first part gets.
  std::string after;          // Follows the extension, such as ".gz".
  bool is_from_rows = false;  // Rows give the start of the name.
};

// The time in the names is that of this call.
OutputFiles output_files(const OutputName& name, const StepContext& step, WriteMode mode, const NameEnding& ending);
// NAME.txt becomes the one member of NAME.zip.
void zip_each_file(OutputName& name, TextFileLayout& layout, const ValueSettings& settings);
OutputFiles standard_output();

// Under a mask, in the run's zone and locale.
std::string time_text(const std::string& mask, Date time, const ValueSettings& settings);

}  // namespace samovar::kettle
