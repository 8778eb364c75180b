#include "kettle/ldap_server.hpp"

namespace samovar::kettle {
namespace {

enum class Operation { Insert, Upsert, Update, Add, Delete, Rename };
enum class Referrals { Follow, Ignore };

struct Mapping {
  std::string attribute;
  InputField field;
  bool updates = true;
  static void describe(OptionSet<Mapping>& set) {
    set.add("name", &Mapping::attribute).variables().required().doc("The attribute.");
    set.add("field", &Mapping::field).tag("field").tag("name").variables().doc("The field with its value.");
    set.add("update", &Mapping::updates).doc("Whether upsert changes it in an entry that exists.");
  }
};

struct Options {
  LdapServer server;
  Operation operation = Operation::Insert;
  InputField name, old_name, new_name;
  std::string separator;
  bool needs_entry = false, deletes_old_value = false;
  Referrals referrals = Referrals::Follow;
  ldap::Aliases aliases = ldap::Aliases::Always;
  std::vector<Mapping> mappings;
  static void describe(OptionSet<Options>& set) {
    using enum Operation;
    using enum ldap::Aliases;
    set.add("server", &Options::server).tag(".").doc("The connection.");
    set.add("operationType", &Options::operation,
            {{"insert", Insert},
             {"upsert", Upsert},
             {"update", Update},
             {"add", Add},
             {"delete", Delete},
             {"rename", Rename}})
        .doc("What to do with each row's entry. Add adds values to its attributes.");
    set.add("dnFieldName", &Options::name).variables().doc("Field with the entry's distinguished name.");
    set.add("oldDnFieldName", &Options::old_name).variables().doc("The same, for rename.");
    set.add("newDnFieldName", &Options::new_name).variables().doc("Field with the new name.");
    set.add("deleteRDN", &Options::deletes_old_value).doc("Rename removes the old name's value from its attribute.");
    set.add("failIfNotExist", &Options::needs_entry).doc("Update, add and delete fail a row whose entry is missing.");
    set.add("multivaluedseparator", &Options::separator)
        .variables()
        .doc("Splits a field into values, except for update.");
    set.add("referralType", &Options::referrals, {{"follow", Referrals::Follow}, {"ignore", Referrals::Ignore}})
        .doc("Whether to go on to a server that this one names.");
    set.add("derefAliasesType", &Options::aliases,
            {{"always", Always}, {"never", Never}, {"searching", Searching}, {"finding", Finding}})
        .doc("When aliases are followed.");
    set.add("fields", &Options::mappings).tag("fields/field").doc("The attributes to write.");
  }
};

// `texts` are the name and then the mapped fields. Update removes an attribute for a null; the others leave it out.
ldap::Entry entry_of(const Options& options, const std::vector<std::string>& texts, bool only_updated = false) {
  ldap::Entry entry{texts[0]};
  for (size_t i = 0; i < options.mappings.size(); ++i) {
    const std::string& text = texts[i + 1];
    std::vector<std::string> values = {text};
    if (options.operation != Operation::Update) {
      values =
          options.separator.empty() ? std::vector{std::string(trimmed(text))} : split(trimmed(text), options.separator);
    }
    std::erase(values, "");
    if ((values.empty() && options.operation != Operation::Update) || (only_updated && !options.mappings[i].updates))
      continue;
    entry.attributes.push_back({options.mappings[i].attribute, std::move(values)});
  }
  return entry;
}

// Whether the entry exists.
bool change_entry(const Options& options, ldap::Directory& directory, const std::vector<std::string>& texts) {
  switch (options.operation) {
    case Operation::Insert:
      return false;
    case Operation::Delete:
      return directory.remove(texts[0]);
    case Operation::Rename:
      return directory.rename(texts[0], texts[1], options.deletes_old_value);
    case Operation::Add:
      return directory.modify(entry_of(options, texts), ldap::Change::Add);
    default:
      return directory.modify(entry_of(options, texts, options.operation == Operation::Upsert), ldap::Change::Replace);
  }
}

void bind(const Options& options, StepContext& step) {
  const Fields fields = step.fields();
  const bool renames = options.operation == Operation::Rename;
  std::vector<Expr> texts = {fields.as(Type::String, require(fields, renames ? options.old_name : options.name))};
  if (renames) {
    texts.push_back(fields.as(Type::String, require(fields, options.new_name)));
  } else if (options.operation != Operation::Delete) {
    if (options.mappings.empty()) throw invalid("it needs at least one attribute").at({.option = "fields"});
    for (const Mapping& mapping : options.mappings)
      texts.push_back(fields.as(Type::String, require(fields, mapping.field)));
  }
  ldap::Server server = options.server.settings(step);
  server.aliases = options.aliases;
  server.follows_referrals = options.referrals == Referrals::Follow;
  const auto change = [options, renames](ldap::Directory& directory, const std::vector<std::string>& row,
                                         Counters& counters) {
    if (row[0].empty()) throw invalid("the row has no distinguished name");
    if (change_entry(options, directory, row)) {
      ++counters.updated;
    } else if (options.operation == Operation::Insert || options.operation == Operation::Upsert) {
      directory.add(entry_of(options, row));
      ++counters.output;
    } else if (options.needs_entry || renames) {
      throw invalid("there is no entry {}", shown(row[0]));
    }
  };
  step.emit(change_directory(step, step.input(), std::move(server), std::move(texts), change));
}

const Step registration = define_step("LDAPOutput", bind)
                              .rejects("LDAPOutput001")
                              .doc("Adds, changes, renames or deletes the entries of an LDAP directory.");

}  // namespace
}  // namespace samovar::kettle
