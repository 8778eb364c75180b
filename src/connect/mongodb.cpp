#include "connect/mongodb.hpp"

#include <mongoc/mongoc.h>

#include <array>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/shared_library.hpp"

namespace samovar::mongodb {
namespace {

using Document = nlohmann::ordered_json;

struct Driver {
  Driver() {
    mongoc_log_set_handler(nullptr, nullptr);
    mongoc_init();
  }

  SharedLibrary library{"libmongoc-1.0.so.0", "libmongoc-1.0-0"};
  SAMOVAR_IMPORT(bson_decimal128_to_string);
  SAMOVAR_IMPORT(bson_destroy);
  SAMOVAR_IMPORT(bson_get_data);
  SAMOVAR_IMPORT(bson_iter_init_from_data);
  SAMOVAR_IMPORT(bson_iter_key);
  SAMOVAR_IMPORT(bson_iter_next);
  SAMOVAR_IMPORT(bson_iter_value);
  SAMOVAR_IMPORT(bson_new_from_json);
  SAMOVAR_IMPORT(bson_oid_to_string);
  SAMOVAR_IMPORT(mongoc_bulk_operation_destroy);
  SAMOVAR_IMPORT(mongoc_bulk_operation_execute);
  SAMOVAR_IMPORT(mongoc_bulk_operation_insert_with_opts);
  SAMOVAR_IMPORT(mongoc_bulk_operation_remove_many_with_opts);
  SAMOVAR_IMPORT(mongoc_bulk_operation_replace_one_with_opts);
  SAMOVAR_IMPORT(mongoc_bulk_operation_update_many_with_opts);
  SAMOVAR_IMPORT(mongoc_bulk_operation_update_one_with_opts);
  SAMOVAR_IMPORT(mongoc_client_destroy);
  SAMOVAR_IMPORT(mongoc_client_get_collection);
  SAMOVAR_IMPORT(mongoc_client_new);
  SAMOVAR_IMPORT(mongoc_client_set_error_api);
  SAMOVAR_IMPORT(mongoc_collection_aggregate);
  SAMOVAR_IMPORT(mongoc_collection_command_simple);
  SAMOVAR_IMPORT(mongoc_collection_create_bulk_operation_with_opts);
  SAMOVAR_IMPORT(mongoc_collection_destroy);
  SAMOVAR_IMPORT(mongoc_collection_find_with_opts);
  SAMOVAR_IMPORT(mongoc_collection_write_command_with_opts);
  SAMOVAR_IMPORT(mongoc_cursor_destroy);
  SAMOVAR_IMPORT(mongoc_cursor_error);
  SAMOVAR_IMPORT(mongoc_cursor_next);
  SAMOVAR_IMPORT(mongoc_init);
  SAMOVAR_IMPORT(mongoc_log_set_handler);
};

const Driver& driver() {
  static const Driver loaded;
  return loaded;
}

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

Owned<bson_t> bson_of(const std::string& json) {
  bson_error_t error{};
  Owned<bson_t> bson(
      driver().bson_new_from_json(reinterpret_cast<const uint8_t*>(json.data()), std::ssize(json), &error),
      driver().bson_destroy);
  if (!bson) throw invalid("{} is no MongoDB document: {}", shown(json), error.message);
  return bson;
}

void require(bool is_fine, const bson_error_t& error) {
  if (is_fine) return;
  const bool is_refusal =
      error.domain == MONGOC_ERROR_SERVER || error.domain == MONGOC_ERROR_COMMAND || error.domain == MONGOC_ERROR_BSON;
  throw Error(is_refusal ? ErrorKind::Invalid : ErrorKind::Environment, fmt::format("MongoDB: {}", error.message));
}

void read(mongoc_cursor_t* started, const Collection::Visit& visit) {
  const Owned<mongoc_cursor_t> cursor(started, driver().mongoc_cursor_destroy);
  for (const bson_t* document = nullptr; driver().mongoc_cursor_next(started, &document);)
    visit({reinterpret_cast<const char*>(driver().bson_get_data(document)), document->len});
  bson_error_t error{};
  require(!driver().mongoc_cursor_error(started, &error), error);
}

Document members_of(const uint8_t* bytes, size_t size, bool is_array, int depth);

Document value_of(const bson_value_t& given, int depth) {
  const auto& value = given.value;
  std::array<char, BSON_DECIMAL128_STRING> text{};
  switch (given.value_type) {
    case BSON_TYPE_DOUBLE:
      return value.v_double;
    case BSON_TYPE_UTF8:
      return std::string(value.v_utf8.str, value.v_utf8.len);
    case BSON_TYPE_SYMBOL:
      return std::string(value.v_symbol.symbol, value.v_symbol.len);
    case BSON_TYPE_DOCUMENT:
    case BSON_TYPE_ARRAY:
      return members_of(value.v_doc.data, value.v_doc.data_len, given.value_type == BSON_TYPE_ARRAY, depth + 1);
    case BSON_TYPE_BINARY:
      return Document::binary({value.v_binary.data, value.v_binary.data + value.v_binary.data_len});
    case BSON_TYPE_OID:
      driver().bson_oid_to_string(&value.v_oid, text.data());
      return {{"$oid", text.data()}};
    case BSON_TYPE_DECIMAL128:
      driver().bson_decimal128_to_string(&value.v_decimal128, text.data());
      return {{"$numberDecimal", text.data()}};
    case BSON_TYPE_BOOL:
      return value.v_bool;
    case BSON_TYPE_DATE_TIME:
      return {{"$date", value.v_datetime}};
    case BSON_TYPE_REGEX:
      return {{"$regex", value.v_regex.regex}, {"$options", value.v_regex.options}};
    case BSON_TYPE_CODE:
      return {{"$code", value.v_code.code}};
    case BSON_TYPE_TIMESTAMP:
      return {{"$ts", value.v_timestamp.timestamp}, {"$inc", value.v_timestamp.increment}};
    case BSON_TYPE_INT32:
      return value.v_int32;
    case BSON_TYPE_INT64:
      return value.v_int64;
    case BSON_TYPE_MINKEY:
    case BSON_TYPE_MAXKEY:
      return {{given.value_type == BSON_TYPE_MINKEY ? "$minKey" : "$maxKey", 1}};
    case BSON_TYPE_NULL:
    case BSON_TYPE_UNDEFINED:
      return {};
    default:
      throw unsupported("values of the BSON type {} are not supported", static_cast<int>(given.value_type));
  }
}

Document members_of(const uint8_t* bytes, size_t size, bool is_array, int depth) {
  constexpr int deepest = 200;
  bson_iter_t member;
  if (depth > deepest || !driver().bson_iter_init_from_data(&member, bytes, size))
    throw invalid("a document is damaged, or nested more than {} deep", deepest);
  Document document = is_array ? Document::array() : Document::object();
  while (driver().bson_iter_next(&member)) {
    Document value = value_of(*driver().bson_iter_value(&member), depth);
    if (is_array) {
      document.push_back(std::move(value));
    } else {
      // Without the search for an earlier member of that name.
      document.get_ref<Document::object_t&>().emplace_back(driver().bson_iter_key(&member), std::move(value));
    }
  }
  return document;
}

}  // namespace

struct Collection::State {
  mongoc_bulk_operation_t* writes() {
    if (!bulk) bulk.reset(driver().mongoc_collection_create_bulk_operation_with_opts(collection.get(), nullptr));
    return bulk.get();
  }

  // The driver cannot send a bulk that has only a refused write in it.
  void note(bool is_added) {
    if (!is_added && !has_writes) bulk.reset();
    require(is_added, error);
    has_writes = true;
  }

  Owned<mongoc_client_t> client{nullptr, driver().mongoc_client_destroy};
  Owned<mongoc_collection_t> collection{nullptr, driver().mongoc_collection_destroy};
  Owned<mongoc_bulk_operation_t> bulk{nullptr, driver().mongoc_bulk_operation_destroy};
  bool has_writes = false;
  bson_error_t error{};
};

Collection::Collection(const Location& location) : state_(std::make_unique<State>()) {
  state_->client.reset(driver().mongoc_client_new(location.uri.c_str()));
  if (!state_->client) throw environment("the address of the MongoDB server is malformed, or its name is unknown");
  driver().mongoc_client_set_error_api(state_->client.get(), MONGOC_ERROR_API_VERSION_2);
  state_->collection.reset(driver().mongoc_client_get_collection(state_->client.get(), location.database.c_str(),
                                                                 location.collection.c_str()));
  require(driver().mongoc_collection_command_simple(state_->collection.get(), bson_of(R"({"ping":1})").get(), nullptr,
                                                    nullptr, &state_->error),
          state_->error);
}

Collection::~Collection() = default;

void Collection::find(const std::string& filter, const std::string& options, const Visit& visit) {
  read(driver().mongoc_collection_find_with_opts(state_->collection.get(), bson_of(filter).get(),
                                                 bson_of(options).get(), nullptr),
       visit);
}

void Collection::aggregate(const std::string& stages, bool may_use_disk, const Visit& visit) {
  read(driver().mongoc_collection_aggregate(state_->collection.get(), MONGOC_QUERY_NONE,
                                            bson_of(R"({"pipeline":)" + stages + "}").get(),
                                            bson_of(may_use_disk ? R"({"allowDiskUse":true})" : "{}").get(), nullptr),
       visit);
}

void Collection::command(const std::string& document) {
  require(driver().mongoc_collection_write_command_with_opts(state_->collection.get(), bson_of(document).get(), nullptr,
                                                             nullptr, &state_->error),
          state_->error);
}

void Collection::insert(const std::string& document) {
  const Owned<bson_t> bson = bson_of(document);
  state_->note(driver().mongoc_bulk_operation_insert_with_opts(state_->writes(), bson.get(), nullptr, &state_->error));
}

void Collection::update(const Update& update) {
  const auto add = !update.has_operators ? driver().mongoc_bulk_operation_replace_one_with_opts
                   : update.takes_all    ? driver().mongoc_bulk_operation_update_many_with_opts
                                         : driver().mongoc_bulk_operation_update_one_with_opts;
  const Owned<bson_t> filter = bson_of(update.filter), document = bson_of(update.document),
                      options = bson_of(update.upserts ? R"({"upsert":true})" : "{}");
  state_->note(add(state_->writes(), filter.get(), document.get(), options.get(), &state_->error));
}

void Collection::remove_all() {
  state_->note(driver().mongoc_bulk_operation_remove_many_with_opts(state_->writes(), bson_of("{}").get(), nullptr,
                                                                    &state_->error));
}

void Collection::flush() {
  if (!std::exchange(state_->has_writes, false)) return;
  const Owned<mongoc_bulk_operation_t> bulk = std::move(state_->bulk);
  require(driver().mongoc_bulk_operation_execute(bulk.get(), nullptr, &state_->error) != 0, state_->error);
}

Document parse_bson(std::string_view bson) {
  return members_of(reinterpret_cast<const uint8_t*>(bson.data()), bson.size(), false, 0);
}

}  // namespace samovar::mongodb
