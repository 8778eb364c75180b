#pragma once

#include "formats/document_format.hpp"

namespace samovar::xml {

// A row for each node that a loop path selects, with a column of text for each field.
struct Records {
  struct Field {
    std::string path;  // From the loop's node. $0, $1 and so on are the texts of the fields before it.
    bool as_markup = false;
    Trim trim = Trim::None;
  };

  std::string loop;
  std::vector<Field> fields;
  // Element names from the top, as in /a/b. If set, the loop runs when such an element ends, which is then dropped.
  std::string prune;
  bool assumes_default_namespace = false;  // See XPathEvaluator.
  bool keeps_comments = true;
  size_t memory_limit = SIZE_MAX;
  // Told of a file that gave no rows because of its default namespace.
  std::function<void(const std::string& file)> on_default_namespace;
};

// Only as much of a document is held as the paths need. Throws for a bad path.
std::shared_ptr<const DocumentFormat> document_format(Records records);

}  // namespace samovar::xml
