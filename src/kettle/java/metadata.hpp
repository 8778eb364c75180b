#pragma once

#include "connect/java/services.hpp"
#include "data/schema.hpp"
#include "document/variables.hpp"

// Fields and variables in the form that the classes of samovar.kettle take and give. Rows.java is the other half.
namespace samovar::kettle {

java::Object fields_to_java(const Schema& schema, const ValueSettings& settings);
// Java gives only a name, type, length, precision and mask. A field of `known` with that name and type lends the rest.
Schema fields_from_java(const java::Object& fields, const Schema& known, const ValueSettings& settings);

// Null if it is unset.
java::Object variable_to_java(const Variables& variables, const java::Object& name);
// For StepVariables.java: a scope of its own over `inherited`.
void define_variables(java::Services& services, const Variables& inherited);

}  // namespace samovar::kettle
