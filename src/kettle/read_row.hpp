#pragma once

#include "kettle/field_options.hpp"
#include "kettle/file_list.hpp"

namespace samovar::kettle {

// A field that a step reads from text. A step with more options for each field derives from it.
struct ReadField {
  std::string name;
  Type type = Type::String;
  std::string mask, currency, decimal, group;
  int length = -1, precision = -1;
  Trim trim = Trim::None;

  template <class Derived>
  static void describe(OptionSet<Derived>& set) {
    set.add("name", &ReadField::name).doc("Name of the field.");
    set.add("type", &ReadField::type, type_names()).doc("Its type.");
    set.add("format", &ReadField::mask).doc("Mask of a number or date.");
    set.add("currency", &ReadField::currency).doc("Currency symbol.");
    set.add("decimal", &ReadField::decimal).doc("Decimal symbol.");
    set.add("group", &ReadField::group).doc("Grouping symbol.");
    set.add("length", &ReadField::length).doc("Length, which later steps may pad or cut to.");
    set.add("precision", &ReadField::precision).doc("Number of decimals, for later steps.");
    set.add("trim_type", &ReadField::trim, trim_names()).lenient().doc("Sides from which white space is removed.");
  }

  Field field() const;
};

// The options for the file's name, the row's number and the limit, as most steps spell them. Add it with `.tag(".")`.
struct AddedFields {
  bool includes_name = false, numbers_rows = false;
  std::string name, row_number;
  int64_t limit = 0;
  static void describe(OptionSet<AddedFields>& set);

  bool has_row_number() const { return numbers_rows && !row_number.empty(); }
};

// Collects the output fields of a step over read_files, in any order.
class ReadRow {
 public:
  // `rows` has its files and columns.
  ReadRow(StepContext& step, FileRows rows);

  // What the format gives.
  Expr column(ColumnIndex index) const;
  void add(Field field, Expr value) { outputs_.push_back({std::move(field), std::move(value)}); }
  // Converts text by the field's format: now, or with `is_lazy` where a later step reads it.
  void add_read(Field field, const Expr& text, bool is_lazy = false);
  void add(const std::vector<FileField>& fields);
  // The fields of the rows that named the files, if any did.
  void add_passed_fields();
  // It starts again with each file, or does not.
  void add_row_number(std::string name, bool by_file, int64_t first = 1);
  void add(const AddedFields& added, int name_length, bool numbers_by_file, int64_t first_number = 1);
  size_t size() const { return outputs_.size(); }

  FileStreams finish(ReadFile read);

 private:
  struct Output {
    Field field;
    Expr value;
    size_t place = 0;  // Without a value: among the file fields, or among the two row numbers.
    std::optional<int64_t> first_number;
  };

  StepContext& step_;
  FileRows rows_;
  Schema columns_;
  std::vector<Output> outputs_;
};

// A limit on rows, where 0 means none.
constexpr uint64_t limit_or_all(int64_t limit) { return limit > 0 ? limit : INT64_MAX; }

// A step's encoding option, or the run's default.
std::string charset_or_default(const StepContext& step, const std::string& encoding);

}  // namespace samovar::kettle
