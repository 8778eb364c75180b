#include "formats/excel/workbook_file.hpp"

#include "formats/excel/compound_file.hpp"

namespace samovar::excel {

Container container_of(const LocalFile& file) {
  if (!file.stored_size()) throw invalid("a workbook must be a regular file");
  std::string start(std::min<uint64_t>(*file.stored_size(), 64), '\0');
  file.read_at(0, start.data(), start.size());
  if (start.starts_with(compound_signature)) return Container::Compound;
  if (start.starts_with("PK")) return Container::Zip;
  if (start.empty()) throw invalid("it is empty");
  if (start.find('<') < 8)
    throw invalid("it is a web page or XML, not a workbook. Open it in Excel and save it as .xlsx");
  throw invalid("it is not an .xls, .xlsx or .ods workbook. If it is text, read it with CSV input");
}

}  // namespace samovar::excel
