#pragma once

#include "formats/document_format.hpp"

namespace samovar::xml {

// A row for the start and end of the document and of each element, for each attribute and for each text.
struct Events {
  enum class Column { Number, TypeCode, TypeName, Line, Place, Element, Parent, Level, Path, ParentPath, Name, Value };

  std::vector<Column> columns;
  std::string charset;
  bool has_namespaces = false;  // Names keep their prefixes, and declarations are rows too.
  bool trims = false;
  // Both count the rows of one document. The first that reaches `last`, unless that is 0, ends the reading.
  int64_t skipped = 0, last = 0;
};

std::shared_ptr<const DocumentFormat> document_format(Events events);

}  // namespace samovar::xml
