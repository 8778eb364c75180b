#include "clover/values.hpp"
#include "clover/writing.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/text.hpp"
#include "operators/directory.hpp"
#include "operators/project.hpp"

namespace samovar::clover {
namespace {

struct ServerOptions {
  std::string url, user, password, separator = "|";

  template <class Derived>
  static void describe(OptionSet<Derived>& set) {
    set.add("ldapUrl", &ServerOptions::url).required().doc("ldap://HOST:PORT or ldaps://HOST:PORT.");
    set.add("user", &ServerOptions::user).doc("The user's distinguished name. Unset is anonymous.");
    set.add("password", &ServerOptions::password).doc("The user's password.");
    set.add("multiValueSeparator", &ServerOptions::separator).doc("Between the values of an attribute, or __none__.");
  }

  ldap::Server server() const {
    require_no_variables(url);
    const size_t path = url.find('/', url.find("//") + 2);
    if (path != std::string::npos && path + 1 < url.size())
      throw unsupported("a base in the address is not supported").at({.option = "ldapUrl"});
    return {.url = url, .user = user, .password = password, .aliases = ldap::Aliases::Finding};
  }
  std::optional<std::string> separator_of(const FieldMetadata& field) const {
    if (field.container != Container::Single)
      throw unsupported("the list or map {} is not supported here", shown(field.name));
    return separator == "__none__" || field.type == FieldType::Byte ? std::nullopt : std::optional(separator);
  }
};

enum class Referrals { Ignore, Follow };

struct ReadOptions : ServerOptions {
  std::string base, filter, other_attributes;
  ldap::Scope scope = ldap::Scope::Object;
  ldap::Aliases aliases = ldap::Aliases::Finding;
  Referrals referrals = Referrals::Ignore;
  int page_size = 0;
  static void describe(OptionSet<ReadOptions>& set) {
    using enum ldap::Scope;
    using enum ldap::Aliases;
    ServerOptions::describe(set);
    set.add("base", &ReadOptions::base)
        .doc("Where to search. With an input, $name stands for a field, as in the filter.");
    set.add("filter", &ReadOptions::filter).doc("Which entries to give.");
    set.add("scope", &ReadOptions::scope, {{"object", Object}, {"onelevel", OneLevel}, {"subtree", Subtree}})
        .doc("How deep to search.");
    set.add("aliasHandling", &ReadOptions::aliases,
            {{"always", Always}, {"never", Never}, {"searching", Searching}, {"finding", Finding}})
        .doc("When aliases are followed.");
    set.add("referralHandling", &ReadOptions::referrals, {{"ignore", Referrals::Ignore}, {"follow", Referrals::Follow}})
        .doc("Whether to go on to a server that this one names.");
    set.add("pageSize", &ReadOptions::page_size).doc("Asks for that many entries at a time.");
    set.add("defaultField", &ReadOptions::other_attributes).doc("Not supported.");
  }
};

// A field that follows an equals sign is a value, and is escaped. Others are parts of the name or the filter.
Expr with_fields(const NodeContext& node, std::string_view text) {
  std::vector<Expr> pieces;
  bool is_in_value = false;
  for (const MaskPiece& piece : mask_pieces(text, node.input().metadata)) {
    pieces.push_back(constant_text_of(piece.text));
    if (const size_t sign = piece.text.find_last_of("=,()"); sign != std::string::npos)
      is_in_value = piece.text[sign] == '=';
    if (!piece.field) continue;
    const Expr value = fn::if_null(written_text(node, node.input(), *piece.field), constant_text_of(""));
    pieces.push_back(
        is_in_value ? fn::map_text(
                          "escape", [](std::string& out, std::string_view raw) { out += ldap::escaped(raw); }, value)
                    : value);
  }
  return fn::concatenate(pieces);
}

void bind_reader(const ReadOptions& options, NodeContext& node) {
  if (!options.other_attributes.empty())
    throw unsupported("a map of the other attributes is not supported").at({.option = "defaultField"});
  DirectoryQuery query{
      options.server(),
      {.base = options.base, .filter = options.filter, .scope = options.scope, .page_size = options.page_size}};
  query.server.aliases = options.aliases;
  query.server.follows_referrals = options.referrals == Referrals::Follow;
  if (!node.inputs().empty()) {
    query.input = node.input().stream;
    query.base = with_fields(node, options.base);
    query.filter = with_fields(node, options.filter);
    query.keeps_unmatched = true;
  }
  const std::vector<FieldMetadata>& wanted = node.output().fields;
  for (const FieldMetadata& field : wanted) {
    if (!field.auto_filling.empty())
      throw unsupported("the auto_filling of the field {} is not supported here", shown(field.name));
    query.attributes.push_back(
        {field.name, field.type == FieldType::Byte ? Type::Binary : Type::String, options.separator_of(field)});
  }
  const Stream found = search_directory(node, std::move(query));
  Fields fields({}, node.settings());
  for (const FieldMetadata& field : wanted) {
    const Expr raw = column_at(found.schema, found.schema.size() - wanted.size() + fields.size());
    fields.append(field.field(), field.type == FieldType::Byte ? fit_value(raw, field, node.settings())
                                                               : parse_value(raw, field, node.settings()));
  }
  node.broadcast(project(node, found, fields));
}

enum class Action { AddEntry, RemoveEntry, ReplaceAttributes, RemoveAttributes };

struct WriteOptions : ServerOptions {
  Action action = Action::AddEntry;
  InputField ignored;
  static void describe(OptionSet<WriteOptions>& set) {
    using enum Action;
    ServerOptions::describe(set);
    set.add("action", &WriteOptions::action,
            {{"add_entry", AddEntry},
             {"remove_entry", RemoveEntry},
             {"replace_attributes", ReplaceAttributes},
             {"remove_attributes", RemoveAttributes}})
        .doc(
            "What to do with the entry that the field dn names. add_entry replaces the attributes of one that exists.");
    set.add("ignoreFields", &WriteOptions::ignored).doc("Fields that are no attributes.");
  }
};

void apply(Action action, ldap::Entry entry, ldap::Directory& directory) {
  if (entry.name.empty()) throw invalid("the field dn is empty");
  const auto change = action == Action::RemoveAttributes ? ldap::Change::Delete : ldap::Change::Replace;
  if (action == Action::RemoveEntry ? directory.remove(entry.name) : directory.modify(entry, change)) return;
  if (action != Action::AddEntry) throw invalid("there is no entry {}", shown(entry.name));
  std::erase_if(entry.attributes, [](const ldap::Attribute& attribute) { return attribute.values.empty(); });
  directory.add(entry);
}

void emit_refused(NodeContext& node, const Stream& applied) {
  const Stream refused = node.rejects_of(applied, {.first_error_only = true});
  node.record().rejects = refused.id;
  Fields fields({}, node.settings());
  for (const FieldMetadata& field : node.input().metadata.fields) {
    const bool is_message = equals_ignoring_case(field.auto_filling, "ErrText");
    fields.append(field.field(), column_at(refused.schema, is_message ? applied.schema.size() + 1 : fields.size()));
  }
  node.emit(0, project(node, refused, fields));
}

void bind_writer(const WriteOptions& options, NodeContext& node) {
  const Records& input = node.input();
  const size_t name = input.metadata.require("dn");
  std::vector<Expr> texts = {written_text(node, input, name)};
  std::vector<DirectoryQuery::Attribute> attributes;
  for (const size_t index : written_fields(input.metadata, options.ignored)) {
    const FieldMetadata& field = input.metadata.fields[index];
    if (index == name || equals_ignoring_case(field.auto_filling, "ErrText")) continue;
    attributes.push_back({.name = field.name, .separator = options.separator_of(field)});
    const Expr value = column_at(input.stream.schema, index);
    texts.push_back(
        field.type == FieldType::Byte || field.type == FieldType::String ? value : written_text(node, input, index));
  }
  const auto change = [attributes, action = options.action](ldap::Directory& directory,
                                                            const std::vector<std::string>& row, Counters& counters) {
    ldap::Entry entry{row[0]};
    for (const auto& attribute : attributes) {
      const std::string& text = row[entry.attributes.size() + 1];
      entry.attributes.push_back(
          {attribute.name, attribute.separator ? split(text, *attribute.separator) : std::vector{text}});
      std::erase(entry.attributes.back().values, "");
    }
    apply(action, std::move(entry), directory);
    ++counters.output;
  };
  const Stream applied = change_directory(node, input.stream, options.server(), std::move(texts), change);
  if (!node.outputs().empty()) emit_refused(node, applied);
}

const Component reader = define_component("LDAP_READER", bind_reader)
                             .ports(1, ComponentType::any_number)
                             .doc("Searches an LDAP directory. Each field is the attribute of its name.");
const Component writer = define_component("LDAP_WRITER", bind_writer)
                             .ports(1, 1)
                             .keeps_metadata()
                             .doc("Changes the entries of an LDAP directory. Port 0 gets the records that it refuses.");

}  // namespace
}  // namespace samovar::clover
