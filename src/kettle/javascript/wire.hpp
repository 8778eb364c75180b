#pragma once

#include "connect/javascript.hpp"
#include "data/batch.hpp"
#include "data/schema.hpp"
#include "data/value_settings.hpp"

// Columns on their way into and out of a script. wire.js describes the form.
namespace samovar::kettle {

// Unless `is_exact`, integers and decimals are only doubles.
js::Value column_to_script(const js::Context& context, const Column& column, size_t rows, bool is_exact);
Column column_from_script(js::Value wire, Type type, size_t rows);

// A field's name, type, length, precision and mask.
js::Value fields_to_script(const js::Context& context, const Schema& schema, const ValueSettings& settings);
// `{fields, rows, columns}`, with exact values.
js::Value table_to_script(const js::Context& context, const Schema& schema, const Batch& batch,
                          const ValueSettings& settings);

}  // namespace samovar::kettle
