#pragma once

#include "kettle/read_row.hpp"
#include "operators/read_documents.hpp"

// What the steps that read JSON, XML and YAML have in common.
namespace samovar::kettle {

// A step's options derive from this, and add `field` under their own tag.
struct DocumentSource {
  FileList list;
  InputField field;
  AddedFields added;
  FileFieldNames file_fields;
  bool is_in_field = false, field_names_files = false, field_has_urls = false;
  bool skips_empty = false, allows_no_file = false, adds_result = false;

  template <class T>
  static void describe(OptionSet<T>& set) {
    set.add("file", &T::list).doc("Files to read, unless the documents come from a field.");
    set.add("IsInFields", &T::is_in_field).doc("Each input row holds a document, or says where one is.");
    set.add("IsAFile", &T::field_names_files).doc("The field holds the name of a file.");
    set.add("readurl", &T::field_has_urls).doc("The field holds a URL.");
    set.add("IsIgnoreEmptyFile", &T::skips_empty).doc("An empty file gives no rows, instead of an error.");
    set.add("doNotFailIfNoFile", &T::allows_no_file).doc("Finding no file is no error.");
    set.add("addresultfile", &T::adds_result).doc("Adds each file to the result files.");
    set.add("added", &T::added).tag(".").doc("The file's name, the row's number and the limit.");
    set.add("file_fields", &T::file_fields).tag(".").doc("More fields about the file.");
  }
};

// For reading a number as JSON and YAML spell it, whatever the run's locale.
inline Field plain_number(Type type) {
  return {"", type, {.mask = "0.#", .decimal = ".", .group = ",", .locale = "en_US"}};
}

// Collects the fields that a step reads from documents, and then emits its rows.
class DocumentRows {
 public:
  enum class Rejects {
    OutputRows,  // A row that does not convert goes to the error hop as far as it got. A bad document ends the run.
    InputRows,   // For either, the row that held the document goes there.
  };

  DocumentRows(StepContext& step, const DocumentSource& source, std::shared_ptr<const DocumentFormat> format,
               Rejects rejects);

  // What the format gives.
  Expr column(ColumnIndex index) const { return column_at(raw_.schema, passed_ + index); }
  // The text in the field's type, by its mask.
  Expr read(const Field& field, const Expr& text) const;
  void remove_source_field();
  // With `repeats`, a null becomes the value of the row before, or else `fallback`.
  void add(Field field, const Expr& value, bool repeats = false, const Expr& fallback = nullptr);
  void emit();

 private:
  Stream converted();

  StepContext& step_;
  const DocumentSource& source_;
  Rejects rejects_;
  size_t passed_ = 0, fault_ = 0;
  Stream raw_;
  Fields fields_;
  std::vector<ColumnIndex> repeated_;
  std::vector<std::pair<ColumnIndex, Expr>> fallbacks_;
};

}  // namespace samovar::kettle
