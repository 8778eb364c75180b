#pragma once

#include "kettle/document_run.hpp"

namespace samovar::kettle {

// Writes a zip file of a document and all that it calls, side by side, each call naming its file there. Throws if a
// child cannot be found.
void export_with_children(const DocumentRun& root, const std::string& zip_file);

}  // namespace samovar::kettle
