#include "base/strings.hpp"
#include "clover/database.hpp"
#include "clover/lookups/lookup_table.hpp"
#include "connect/database/decoder.hpp"
#include "connect/database/sql_text.hpp"
#include "engine/rejects.hpp"

namespace samovar::clover {
namespace {

struct Options {
  std::string connection, sql;

  static void describe(OptionSet<Options>& set) {
    set.add("dbConnection", &Options::connection).required();
    set.add("sqlQuery", &Options::sql).required();
  }
};

class DatabaseLookup final : public LookupTable {
 public:
  DatabaseLookup(NodeContext& node, const Declaration& declared, const Options& options)
      : link_(link_to(node, options.connection)),
        metadata_(metadata_of(node, declared)),
        query_(query_for(PlainSql(options.sql, link_.settings().product), metadata_)) {
    query_.sql = bare_statement(query_.sql, link_.settings().product);
    link_.database().declare({db::Use::Kind::Read, query_.sql});
    const Fields source(*query_.fields, node.settings());
    Fields record = no_fields(source);
    append_record(record, source, 0, query_, metadata_, node.settings());
    record_ = record.stored();
  }

  const Metadata& metadata() const override { return metadata_; }
  std::vector<Type> key_types() const override { return {}; }
  Batch find(std::span<const Column> key) override { return find_all({1, {key.begin(), key.end()}}).records; }
  void put(const Batch& /*records*/) override { throw unsupported("a database's lookup table cannot be changed"); }

  Matches find_all(const Batch& keys) override {
    constexpr size_t most_keys = 256;
    return run(query_.sql, keys.slice(0, std::min(keys.rows, most_keys)));
  }

  // The query without its conditions.
  Batch all() override {
    for (const db::Token& token : tokenize(query_.sql, link_.settings().product)) {
      if (equals_ignoring_case(token.text, "where") && count_placeholders(query_.sql, link_.settings().product) > 0) {
        return run(query_.sql.substr(0, token.text.data() - query_.sql.data()), {1}).records;
      }
    }
    return run(query_.sql, {1}).records;
  }

 private:
  Matches run(const std::string& sql, const Batch& keys) {
    std::call_once(is_open_, [&] { session_ = link_.reading_session(); });
    db::Statement statement{.sql = sql, .is_reused = true};
    for (const Column& key : keys.columns) statement.parameters.emplace_back(Field{"", key.type()}, link_.settings());
    db::Results results;
    link_.turn(*session_)->run(statement, keys, results);
    const Batch rows = db::Decoder(results.columns, *query_.fields, link_.settings()).decode(results.cells);
    RowErrors errors;
    Batch records{rows.rows, Evaluation(rows, errors)(record_)};
    if (!errors.empty()) throw first_row_error(rows, errors, {});
    return {keys.rows, std::move(results.cells.owners), std::move(records)};
  }

  Link link_;
  const Metadata& metadata_;
  Query query_;
  std::vector<Expr> record_;
  std::once_flag is_open_;
  std::shared_ptr<db::Session> session_;
};

const LookupKind registration({{"dbLookup"},
                               [](NodeContext& node, const Declaration& declared) -> std::shared_ptr<LookupTable> {
                                 return std::make_shared<DatabaseLookup>(
                                     node, declared,
                                     load_options<Options>(declared.element, node.graph().parameters.source()));
                               }});

}  // namespace
}  // namespace samovar::clover
