#include "kettle/child_parameters.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace samovar::kettle {
namespace {

bool has_field(const PassedParameter& parameter) { return !trimmed(parameter.field).empty(); }

std::string value_in_row(const PassedParameter& parameter, const FieldValue& field_value) {
  return field_value && has_field(parameter) ? field_value(parameter.field) : "";
}

}  // namespace

void PassedParameter::describe(OptionSet<PassedParameter>& set) {
  set.add("name", &PassedParameter::name).doc("Name of the parameter.");
  set.add("stream_name", &PassedParameter::field).doc("Field of the current result row that gives its value.");
  set.add("value", &PassedParameter::value).variables().doc("Its value.");
}

void PassedParameters::describe(OptionSet<PassedParameters>& set) {
  set.add("listed", &PassedParameters::listed).tag("parameter").doc("Parameters to pass.");
  set.add("pass_all_parameters", &PassedParameters::passes_all).doc("Passes the caller's own too.");
}

void MappedVariable::describe(OptionSet<MappedVariable>& set) {
  set.add("variable", &MappedVariable::name).doc("Name of the parameter or variable.");
  set.add("field", &MappedVariable::field).doc("For an executor, the field that gives its value.");
  set.add("input", &MappedVariable::value).variables().doc("Its value.");
}

void MappedVariables::describe(OptionSet<MappedVariables>& set) {
  set.add("listed", &MappedVariables::listed).tag("variablemapping").doc("Parameters to pass.");
  set.add("inherit_all_vars", &MappedVariables::passes_all).doc("Passes the caller's variables too.");
}

NamedValues parameters_for(const XmlDocument& child, const PassedParameters& passed, const Variables& caller,
                           const FieldValue& field_value, bool prefers_field) {
  NamedValues given;
  if (passed.passes_all) {
    for (const Parameter& declared : declared_parameters(child))
      given.emplace_back(declared.name, caller.get(declared.name));
  }
  for (const PassedParameter& listed : passed.listed) {
    if (listed.name.empty()) continue;
    const bool has_value = !trimmed(listed.value).empty();
    std::string value = has_value && !prefers_field ? listed.value : value_in_row(listed, field_value);
    if (trimmed(value).empty() && has_value) value = listed.value;
    // An executor's empty field stays empty.
    if (value.empty() && !(prefers_field && has_field(listed))) value = caller.get(listed.name);
    given.emplace_back(listed.name, std::move(value));
  }
  return given;
}

NamedValues parameters_for_job(const XmlDocument& child, const PassedParameters& passed, const DocumentRun& parent,
                               const FieldValue& field_value, bool copies_previous) {
  const std::vector<Parameter> of_parent = declared_parameters(parent.document());
  NamedValues given;
  for (const Parameter& declared : declared_parameters(child)) {
    std::string value;
    if ((passed.passes_all || copies_previous) && std::ranges::count(of_parent, declared.name, &Parameter::name) > 0) {
      for (const auto& [name, own_value] : parent.invocation().parameters) {
        if (name == declared.name) value = own_value;
      }
    }
    for (const PassedParameter& listed : passed.listed) {
      if (listed.name != declared.name) continue;
      std::string listed_value = has_field(listed) ? value_in_row(listed, field_value) : listed.value;
      if (!listed_value.empty() || !passed.passes_all) value = std::move(listed_value);
    }
    given.emplace_back(declared.name, std::move(value));
  }
  return given;
}

}  // namespace samovar::kettle
