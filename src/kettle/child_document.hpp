#pragma once

#include "document/options.hpp"
#include "kettle/document_run.hpp"

namespace samovar::kettle {

enum class DocumentKind { Transformation, Job };

// How an entry or a step names the document that it calls.
struct ChildReference {
  enum class Method { Unstated, File, Name, Id };

  Method method = Method::Unstated;
  FilePath file;
  std::string name, folder, id;

  static void describe(OptionSet<ChildReference>& set);
};

// Looks in the file system, in the repository and, for files that were exported from one, around the caller's file.
// Throws if it is nowhere, or not of this kind.
std::shared_ptr<const XmlDocument> load_child(const ChildReference& reference, DocumentKind kind,
                                              const DocumentRun& caller);

std::string_view extension_of(DocumentKind kind);

}  // namespace samovar::kettle
