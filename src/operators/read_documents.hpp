#pragma once

#include "formats/document_format.hpp"
#include "operators/read_files.hpp"

namespace samovar {

// JSON, XML or YAML documents, in files or in a field.
struct Documents {
  std::shared_ptr<const DocumentFormat> format;
  InputFiles files;  // With `text`, only its one input counts.
  Expr text;         // If set, the document of each input row. A null is an empty one.
  std::string text_name;
  std::vector<FileField> file_fields;  // Null for documents in a field.
  bool skips_empty_files = false;      // Otherwise they are faults.
  bool faults_are_rows = false;        // Instead of ending the run, a bad document gives a row with the reason.
  uint64_t most_rows = INT64_MAX;
};

// For a ReadFile: calls `read` with the file, or with each of its members. Lets BadDocument and EnoughRows pass.
void read_document(const InputFile& file, RowSink& sink, const std::function<void(DocumentFile&)>& read);

// The fields of the input row, if there is one; the format's columns; the reason of a fault; the file's fields.
Stream read_documents(Builder& builder, Documents documents);

}  // namespace samovar
