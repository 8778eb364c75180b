#include <cmath>

#include "base/json.hpp"
#include "base/strings.hpp"
#include "data/column_builder.hpp"
#include "data/java_double.hpp"
#include "data/masks/field_masks.hpp"
#include "formats/json/mongo_text.hpp"
#include "kettle/field_options.hpp"
#include "kettle/mongo_server.hpp"
#include "operators/sequential.hpp"

namespace samovar::kettle {
namespace {

using json::MongoPath;
using json::MongoStep;
using json::MongoValue;

struct MongoField {
  std::string name, path;
  Type type = Type::String;
  static void describe(OptionSet<MongoField>& set) {
    set.add("name", &MongoField::name).tag("field_name").required().doc("Name of the field.");
    set.add("path", &MongoField::path)
        .tag("field_path")
        .variables()
        .required()
        .doc("Such as $.lines[0].price. With [*], each item gives a row.");
    set.add("type", &MongoField::type, type_names()).tag("field_type").doc("Its type.");
  }
};

struct Options : MongoServer {
  std::string query, projection, json_field = "json", tag_sets;
  bool gives_json = true, is_pipeline = false, may_use_disk = false, for_each_row = false;
  std::vector<MongoField> fields;
  static void describe(OptionSet<Options>& set) {
    MongoServer::describe(set,
                          {"hostname", "port", "db_name", "collection", "auth_database", "auth_user", "auth_password"});
    set.add("tag_sets", &Options::tag_sets).variables().doc("Tags of the members to read, with #@# between the sets.");
    set.add("query", &Options::query).tag("json_query").variables().doc("The filter, or the stages of a pipeline.");
    set.add("projection", &Options::projection).tag("fields_name").variables().doc("The members to fetch.");
    set.add("query_is_pipeline", &Options::is_pipeline).doc("The query is an aggregation pipeline.");
    set.add("allow_disk_use", &Options::may_use_disk).doc("Lets the server spill for that pipeline.");
    set.add("execute_for_each_row", &Options::for_each_row).doc("Asks for each input row. ?{NAME} is a field's value.");
    set.add("output_json", &Options::gives_json).doc("Gives each document as one text.");
    set.add("json_field_name", &Options::json_field).doc("New field for that text.");
    set.add("fields", &Options::fields).tag("mongo_fields/mongo_field").doc("The fields to take from each document.");
  }
};

// Null if the path leads nowhere.
const MongoValue* follow(const MongoValue* value, const MongoPath& path) {
  for (const MongoStep& step : path) {
    if (value == nullptr) break;
    const auto member = value->find(step.name);
    value = !step.name.empty()                               ? (member == value->end() ? nullptr : &*member)
            : value->is_array() && step.item < value->size() ? &(*value)[step.item]
                                                             : nullptr;
  }
  return value == nullptr || value->is_null() ? nullptr : value;
}

// Turns documents into the step's own columns. Thread-safe.
class Extractor {
 public:
  Extractor(const Options& options, const ValueSettings& settings)
      : java_dates_(date_mask(Type::Date, {.mask = "EEE MMM dd HH:mm:ss zzz yyyy", .locale = "en_US"}, settings)) {
    if (options.gives_json || options.fields.empty()) fields_.push_back({{options.json_field}});
    for (const MongoField& field : options.gives_json ? std::vector<MongoField>() : options.fields) {
      MongoPath path = json::parse_mongo_path(field.path);
      const auto star = std::ranges::find(path, MongoStep::every_item, &MongoStep::item);
      const bool is_in_item = star != path.end();
      if (is_in_item) {
        const MongoPath array(path.begin(), star);
        path.erase(path.begin(), star + 1);
        if (array_.value_or(array) != array || std::ranges::count(path, MongoStep::every_item, &MongoStep::item) > 0)
          throw invalid("only one array may have [*], but {} has another", shown(field.path));
        array_ = array;
      }
      fields_.push_back({{field.name, field.type == no_type ? Type::String : field.type}, path, is_in_item});
    }
  }

  void append_fields(Schema& schema) const {
    for (const Wanted& wanted : fields_) schema.append(wanted.field);
  }

  // Each row starts with the one row of `input`.
  Batch rows_of(const Batch& input, const std::vector<std::string>& bson) const {
    std::vector<MongoValue> documents;
    documents.reserve(bson.size());
    std::vector<std::array<const MongoValue*, 2>> rows;  // A document and an item.
    for (const std::string& bytes : bson) {
      const MongoValue* document = &documents.emplace_back(mongodb::parse_bson(bytes));
      const MongoValue* items = array_ ? follow(document, *array_) : nullptr;
      if (items == nullptr || !items->is_array()) rows.push_back({document, nullptr});
      for (size_t i = 0; items != nullptr && items->is_array() && i < items->size(); ++i)
        rows.push_back({document, &(*items)[i]});
    }
    Batch batch = input.select(Selection(rows.size(), 0));
    for (const Wanted& wanted : fields_) {
      batch.columns.push_back(with_value_type(wanted.field.type, [&]<class T>() {
        ColumnBuilder<T> column(rows.size(), wanted.field.type);
        for (size_t row = 0; row < rows.size(); ++row) {
          const MongoValue* value = follow(rows[row][wanted.is_in_item ? 1 : 0], wanted.path);
          value == nullptr ? column.set_null(row) : column.set(row, converted<T>(*value, wanted.field));
        }
        return column.finish();
      }));
    }
    return batch;
  }

 private:
  struct Wanted {
    Field field;
    MongoPath path;
    bool is_in_item = false;
  };

  std::string text_of(const MongoValue& value) const {
    for (const MongoValue* text : {&value, json::wrapped(value, "$oid"), json::wrapped(value, "$numberDecimal")}) {
      if (text != nullptr && text->is_string()) return *text;
    }
    if (value.is_binary()) return {value.get_binary().begin(), value.get_binary().end()};
    std::string text;
    const MongoValue* millis = json::wrapped(value, "$date");
    millis != nullptr && millis->is_number() ? java_dates_.write(PreciseDate::of(Date{millis->get<int64_t>()}), text)
                                             : json::append_mongo_text(text, value);
    return text;
  }

  template <class T>
  std::conditional_t<std::is_same_v<T, Text>, std::string, T> converted(const MongoValue& value,
                                                                        const Field& field) const {
    const MongoValue* millis = json::wrapped(value, "$date");
    const MongoValue& plain = millis != nullptr && !std::is_same_v<T, int64_t> ? *millis : value;
    const auto checked = [&](auto result) {
      if (result) return *result;
      throw invalid("field {}: {} is no {}", shown(field.name), shown(text_of(value)), type_name(field.type));
    };
    const auto whole = [&]() -> std::optional<int64_t> {
      if (plain.is_number_integer()) return plain.get<int64_t>();
      if (plain.is_number() && std::abs(plain.get<double>()) < 0x1p63) return static_cast<int64_t>(plain.get<double>());
      return std::is_same_v<T, int64_t> ? parse_integer(text_of(value)) : std::nullopt;
    };
    if constexpr (std::is_same_v<T, Text>) {
      return text_of(value);
    } else if constexpr (std::is_same_v<T, bool>) {
      if (plain.is_number()) return whole() != 0;
      const std::string text = fold_case(text_of(value));
      return value.is_boolean() ? value.get<bool>() : text == "y" || text == "t" || text == "1";
    } else if constexpr (std::is_same_v<T, int64_t>) {
      return checked(whole());
    } else if constexpr (std::is_same_v<T, double>) {
      return value.is_number() ? value.get<double>() : checked(parse_java_double(text_of(value)));
    } else if constexpr (std::is_same_v<T, Decimal>) {
      return checked(Decimal::parse(text_of(plain)));
    } else if constexpr (std::is_same_v<T, Date>) {
      return Date{checked(whole())};
    } else {
      return to_timestamp({checked(whole())});
    }
  }

  DateMask java_dates_;
  std::vector<Wanted> fields_;
  std::optional<MongoPath> array_;
};

// The stages may be listed with or without brackets.
std::string query_text(const Options& options, const json::MongoPlaceholder& placeholder) {
  return at_place({.option = "query"}, [&] {
    const std::string query(trimmed(options.query));
    if (query.empty() && options.is_pipeline) throw invalid("it needs a value");
    const bool lacks_brackets = options.is_pipeline && !query.starts_with('[');
    const std::string whole = lacks_brackets ? "[" + query + "]" : query.empty() ? "{}" : query;
    return json::extended_json(json::parse_mongo(whole, placeholder));
  });
}

class ReadDocuments final : public Stage {
 public:
  ReadDocuments(Options options, mongodb::Location location, Extractor extractor)
      : options_(std::move(options)), location_(std::move(location)), extractor_(std::move(extractor)) {}

  std::string describe() const override { return "read the collection " + location_.collection; }
  // Such a pipeline fills another collection.
  Effects effects() const override {
    const auto has = [&](std::string_view stage) { return options_.query.find(stage) != std::string::npos; };
    return {.writes = options_.is_pipeline && (has("$out") || has("$merge"))};
  }

  void run(Ports& ports) override {
    mongodb::Collection collection(location_);
    if (!options_.for_each_row) return search(collection, {1}, {}, ports);
    while (const auto parcel = ports.read()) {
      for_each_row(ports, *parcel, texts, [&](size_t row, const std::vector<std::string>& values) {
        const auto value_of = [&](const std::string& name) {
          const auto found = std::ranges::find(names, name);
          return found == names.end() ? std::nullopt : std::optional(values[found - names.begin()]);
        };
        search(collection, parcel->slice(row, 1), value_of, ports);
      });
    }
  }

  std::vector<std::string> names;  // Of the fields that the query uses,
  std::vector<Expr> texts;         // and their values.

 private:
  void search(mongodb::Collection& collection, const Batch& row, const json::MongoPlaceholder& placeholder,
              Ports& ports) const {
    constexpr size_t most_bytes = size_t{1} << 20;
    std::vector<std::string> found;
    size_t bytes = 0;
    const auto pass_on = [&] {
      ports.counters().input += found.size();
      bytes = 0;
      ports.emit_later([this, row, documents = std::exchange(found, {})](Output& output) {
        output.ports[0] = extractor_.rows_of(row, documents);
      });
    };
    const auto add = [&](std::string_view bson) {
      bytes += found.emplace_back(bson).size();
      if (bytes > most_bytes || found.size() == ports.run().batch_rows) pass_on();
    };
    if (options_.is_pipeline) {
      collection.aggregate(query_text(options_, placeholder), options_.may_use_disk, add);
    } else {
      const std::string members = trimmed(options_.projection).empty() ? "{}" : options_.projection;
      collection.find(query_text(options_, placeholder),
                      json::extended_json({{"projection", json::parse_mongo(members, placeholder)}}), add);
    }
    if (!found.empty()) pass_on();
  }

  const Options options_;
  const mongodb::Location location_;
  const Extractor extractor_;
};

NamedValues tags_of(const Options& options) {
  NamedValues settings;
  for (const std::string& set : split(options.tag_sets, "#@#")) {
    if (trimmed(set).empty() || options.read_preference == "primary") continue;
    std::vector<std::string> pairs;
    const MongoValue tags = json::parse_mongo(trimmed(set).starts_with('{') ? set : "{" + set + "}");
    for (const auto& tag : tags.items())
      pairs.push_back(tag.key() + ":" +
                      (tag.value().is_string() ? tag.value().get<std::string>() : tag.value().dump()));
    settings.emplace_back("readPreferenceTags", join(pairs, ","));
  }
  return settings;
}

void bind(const Options& options, StepContext& step) {
  const Extractor extractor(options, step.settings());
  auto reader = std::make_unique<ReadDocuments>(options, options.location(step, tags_of(options)), extractor);
  std::vector<Stream> inputs;
  Schema schema;
  require_no_variables(options.query);
  if (!options.for_each_row) query_text(options, {});
  if (options.for_each_row) {
    schema = inputs.emplace_back(step.input()).schema;
    const Fields fields = step.fields();
    for (size_t i = 0; i < fields.size(); ++i) {
      if ((options.query + options.projection).find("?{" + schema[i].name + "}") == std::string::npos) continue;
      reader->names.push_back(schema[i].name);
      reader->texts.push_back(fields.as(Type::String, fields[i]));
    }
  }
  extractor.append_fields(schema);
  step.emit(step.add(std::move(reader), inputs, std::move(schema)));
}

const Step registration = define_step("MongoDbInput", bind).doc("Reads the documents of a MongoDB collection.");

}  // namespace
}  // namespace samovar::kettle
