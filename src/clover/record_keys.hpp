#pragma once

#include "clover/component.hpp"
#include "operators/join.hpp"

// The keys by which components compare records.
namespace samovar::clover {

struct KeyField {
  ColumnIndex column;
  char direction = 0;  // The small first letter of the word in brackets after its name, if there is one.
};
using KeyFields = std::vector<KeyField>;

// From "name", "$name", "$record.name" or "name(d)".
KeyField key_field(const Metadata& metadata, std::string_view text);
KeyFields key_fields(const Metadata& metadata, const InputField& list);

// Each field in its own ordering, or that of `locale`, and descending if it says (d).
Key key_on(const Records& records, const KeyFields& fields, const std::string& locale = {}, int strength = 2);

// Whether any part is null.
Expr has_null(const Key& key);
// Makes each record with a null in its key a group of its own. The stream gets one more field.
Side with_distinct_nulls(NodeContext& node, const Stream& records, Key key);

// The first `count` fields.
Stream first_fields(NodeContext& node, const Stream& rows, size_t count);
// The rows of input 0 for which `condition` holds go to port 0 and the others to port 1, where those have edges.
// `rows` may have more fields after the record's.
void emit_either(NodeContext& node, const Stream& rows, const Expr& condition);

}  // namespace samovar::clover
