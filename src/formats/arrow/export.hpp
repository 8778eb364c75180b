#pragma once

#include "data/batch.hpp"
#include "data/row_errors.hpp"
#include "formats/arrow/module.hpp"
#include "formats/arrow/types.hpp"

// Batches as struct arrays of the Arrow C Data Interface.
namespace samovar {

arrow_module::Layout export_fields(const std::vector<ArrowField>& fields);

// The type that a column must have to be exported as `field`, if not its own.
Type type_for_export(Type own, const ArrowField& field);

// Rows with a value that does not fit are added to `errors`. Days and wall times are in `zone`.
arrow_module::Array export_batch(const Batch& batch, const std::vector<ArrowField>& fields, const TimeZone& zone,
                                 RowErrors& errors);

// Finds the type that holds all values of a decimal or timestamp field: its natural one, a finer one, or else text.
class ArrowFitter {
 public:
  static bool is_needed(Type type) { return type == Type::Decimal || type == Type::Timestamp; }

  void add(const Column& column, size_t rows);
  ArrowField fit(const Field& field, const TimeZone& zone) const;

 private:
  int32_t scale_ = 0, whole_digits_ = 0;
  bool has_nanos_ = false, is_far_ = false;
};

}  // namespace samovar
