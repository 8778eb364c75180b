#include "kettle/entry.hpp"

namespace samovar::kettle {
namespace {

const Choices<Scope> scope_names = {
    {"JVM", Scope::Jvm}, {"CURRENT_JOB", Scope::Job}, {"PARENT_JOB", Scope::ParentJob}, {"ROOT_JOB", Scope::RootJob}};

struct Assignment {
  std::string name, value;
  Scope scope = Scope::Jvm;

  static void describe(OptionSet<Assignment>& set) {
    set.add("variable_name", &Assignment::name).doc("Its name.");
    set.add("variable_value", &Assignment::value).doc("Its value.");
    set.add("variable_type", &Assignment::scope, scope_names).lenient().doc("How far up it is set.");
  }
};

struct Options {
  FilePath file;
  Scope file_scope = Scope::Jvm;
  std::vector<Assignment> assignments;
  bool expands = false;

  static void describe(OptionSet<Options>& set) {
    set.add("filename", &Options::file).doc("A properties file in UTF-8, which is read first.");
    set.add("file_variable_type", &Options::file_scope, scope_names).lenient().doc("How far up its entries are set.");
    set.add("assignments", &Options::assignments).tag("fields/field").doc("Variables to set, in order.");
    set.add("replacevars", &Options::expands).doc("Replaces variables in names and values now.");
  }
};

bool run(const Options& options, EntryContext& entry) {
  const auto assign = [&](const std::string& name, const std::string& value, Scope scope) {
    if (name.empty()) return;
    if (!entry.job().set_variable(options.expands ? entry.expand(name) : name,
                                  options.expands ? entry.expand(value) : value, scope)) {
      throw invalid("cannot set the variable {} in the parent job, as there is none", shown(name));
    }
  };
  if (!options.file.empty()) {
    for (const auto& [name, value] : load_properties(entry.path(options.file), "UTF-8"))
      assign(name, value, options.file_scope);
  }
  for (const auto& [name, value, scope] : options.assignments) assign(name, value, scope);
  return true;
}

const Entry registration = define_entry("SET_VARIABLES", run).doc("Sets variables in the job and in those above it.");

}  // namespace
}  // namespace samovar::kettle
