#include "base/json.hpp"
#include "base/strings.hpp"
#include "kettle/mongo_documents.hpp"
#include "kettle/mongo_server.hpp"
#include "operators/pacing.hpp"
#include "operators/row_actions.hpp"

namespace samovar::kettle {
namespace {

using json::extended_json;
using json::MongoValue;

struct Index {
  std::string members;
  bool drops = false, is_unique = false, is_sparse = false;
  static void describe(OptionSet<Index>& set) {
    set.add("members", &Index::members).tag("path_to_fields").required().doc("Such as day:-1,name.");
    set.add("drop", &Index::drops).doc("Drops the index instead of creating it.");
    set.add("unique", &Index::is_unique).doc("No two documents may have the same values.");
    set.add("sparse", &Index::is_sparse).doc("Leaves out the documents that lack the members.");
  }
};

struct Options : MongoServer {
  std::string write_concern, write_millis;
  bool is_journaled = false, truncates = false, updates = false, upserts = false, takes_all = false, modifies = false;
  int retries = 5;
  std::vector<MongoMember> members;
  std::vector<Index> indexes;
  static void describe(OptionSet<Options>& set) {
    MongoServer::describe(set, {"mongo_host", "mongo_port", "mongo_db", "mongo_collection", "mongo_auth_database",
                                "mongo_user", "mongo_password"});
    set.add("write_concern", &Options::write_concern).variables().doc("How many members must confirm a write.");
    set.add("write_timeout", &Options::write_millis).tag("w_timeout").variables().doc("Milliseconds to wait for them.");
    set.add("journaled_writes", &Options::is_journaled).doc("Waits until a write is in the journal.");
    set.add("write_retries", &Options::retries).doc("Above 0, a new document replaces one with the same _id.");
    set.add("truncate", &Options::truncates).doc("Empties the collection, once all rows have arrived.");
    set.add("update", &Options::updates).doc("Changes documents instead of adding them.");
    set.add("upsert", &Options::upserts).doc("Adds a document where none is found.");
    set.add("multi", &Options::takes_all).doc("Changes all documents that are found.");
    set.add("modifier_update", &Options::modifies).doc("Applies the fields' operations instead of replacing.");
    set.add("fields", &Options::members).tag("mongo_fields/mongo_field").required().doc("The fields to write.");
    set.add("indexes", &Options::indexes).tag("mongo_indexes/mongo_index").doc("Indexes to create or drop at the end.");
  }

  bool changes() const { return updates || upserts || takes_all; }
};

std::string command_for(const Index& index, const std::string& collection) {
  MongoValue key;
  std::vector<std::string> name;
  for (const std::string& member : split(index.members, ",")) {
    const std::vector<std::string> parts = split(member + ":1", ":");
    const std::optional<int64_t> direction = parse_integer(trimmed(parts[1]));
    if (!direction) throw invalid("the index {} needs 1 or -1 after a colon", shown(index.members));
    key[std::string(trimmed(parts[0]))] = *direction;
    name.push_back(fmt::format("{}_{}", trimmed(parts[0]), *direction));
  }
  if (index.drops) return extended_json({{"dropIndexes", collection}, {"index", key}});
  const MongoValue made = {
      {"key", key}, {"name", join(name, "_")}, {"unique", index.is_unique}, {"sparse", index.is_sparse}};
  return extended_json({{"createIndexes", collection}, {"indexes", MongoValue::array({made})}});
}

class WriteDocuments final : public RowAction {
 public:
  WriteDocuments(Options options, StepContext& step, MongoDocuments documents)
      : options_(std::move(options)),
        location_(options_.location(step, {{"w", options_.write_concern},
                                           {"wTimeoutMS", options_.write_millis},
                                           {"journal", options_.is_journaled ? "true" : ""}})),
        documents_(std::move(documents)),
        looks_first_(options_.modifies && std::ranges::any_of(options_.members,
                                                              [](const MongoMember& member) {
                                                                return member.modifies() &&
                                                                       member.policy != MongoMember::Policy::Always;
                                                              })),
        writes_singly_(step.has_error_hop() || looks_first_) {
    for (const Index& index : options_.indexes) {
      if (!index.drops || !options_.truncates) commands_.push_back(command_for(index, location_.collection));
    }
  }

  bool act(Ports& ports, const std::vector<std::string>& row) override {
    connect();
    if (std::exchange(options_.truncates, false)) {
      collection_->remove_all();
      collection_->flush();
    }
    options_.changes() ? change(row) : add(documents_.whole(row));
    if (writes_singly_) collection_->flush();
    ++ports.counters().output;
    return true;
  }

  void settle(Ports& /*ports*/) override {
    if (collection_) collection_->flush();
  }

  void finish(Ports& /*ports*/) override {
    connect();
    for (const std::string& command : commands_) collection_->command(command);
  }

 private:
  void connect() {
    if (!collection_) collection_.emplace(location_);
  }

  // Kettle tries a refused document again with save(), which replaces.
  void add(const MongoValue& document) {
    if (document.is_null()) return;
    if (options_.retries <= 0 || !document.contains("_id")) return collection_->insert(extended_json(document));
    collection_->update({extended_json({{"_id", {{"$eq", document["_id"]}}}}), extended_json(document), false, true});
  }

  void change(const std::vector<std::string>& row) {
    const MongoValue filter = documents_.filter(row);
    if (filter.is_null()) return;
    bool exists = false;
    if (looks_first_)
      collection_->find(extended_json(filter), R"({"limit":1})", [&](std::string_view) { exists = true; });
    const MongoValue document = options_.modifies ? documents_.modifiers(row, exists) : documents_.whole(row);
    if (document.is_null()) return;
    const bool has_operators = document.is_object() && !document.empty() && document.begin().key().starts_with('$');
    collection_->update(
        {extended_json(filter), extended_json(document), has_operators, options_.upserts, options_.takes_all});
  }

  Options options_;
  const mongodb::Location location_;
  const MongoDocuments documents_;
  const bool looks_first_, writes_singly_;
  std::vector<std::string> commands_;
  std::optional<mongodb::Collection> collection_;
};

void bind(const Options& options, StepContext& step) {
  if (options.changes() && std::ranges::none_of(options.members, &MongoMember::is_key))
    throw invalid("an update needs a field to look for documents by").at({.option = "fields"});
  if (options.changes() && options.modifies && std::ranges::none_of(options.members, &MongoMember::modifies))
    throw invalid("a modifier update needs a field with an operation").at({.option = "fields"});
  if (options.truncates && step.copy().count > 1)
    throw invalid("one copy would empty the collection of the documents of another").at({.option = "truncate"});
  const MongoDocuments documents(options.members, step.fields());
  step.emit(act_on_rows(step, options.truncates ? hold_to_end(step, step.input()) : step.input(),
                        "write to the collection " + options.collection, documents.texts(),
                        std::make_unique<WriteDocuments>(options, step, documents)));
}

const Step registration = define_step("MongoDbOutput", bind)
                              .rejects_without_field("MongoDbOutput")
                              .doc("Writes documents to a MongoDB collection.");

}  // namespace
}  // namespace samovar::kettle
