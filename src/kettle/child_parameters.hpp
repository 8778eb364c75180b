#pragma once

#include "document/options.hpp"
#include "kettle/document_run.hpp"

// What an entry or a step gives the document that it calls. Each kind of caller has rules of its own.
namespace samovar::kettle {

struct PassedParameter {
  std::string name, field, value;

  static void describe(OptionSet<PassedParameter>& set);
};

struct PassedParameters {
  std::vector<PassedParameter> listed;
  bool passes_all = true;

  static void describe(OptionSet<PassedParameters>& set);
};

// The same, as most steps spell it.
struct MappedVariable : PassedParameter {
  static void describe(OptionSet<MappedVariable>& set);
};

struct MappedVariables {
  std::vector<MappedVariable> listed;
  bool passes_all = true;

  static void describe(OptionSet<MappedVariables>& set);
  PassedParameters passed() const { return {{listed.begin(), listed.end()}, passes_all}; }
};

// The value of a field in the current row. Unset when there is no row.
using FieldValue = std::function<std::string(const std::string& field)>;

// A listed name is set whether declared or not: to its value or its field, else to the caller's variable.
NamedValues parameters_for(const XmlDocument& child, const PassedParameters& passed, const Variables& caller,
                           const FieldValue& field_value, bool prefers_field);

// From a Job entry, only declared names are set: to the listed field or value, else to the parent's parameter.
NamedValues parameters_for_job(const XmlDocument& child, const PassedParameters& passed, const DocumentRun& parent,
                               const FieldValue& field_value, bool copies_previous);

}  // namespace samovar::kettle
