#include "clover/trees/tree_records.hpp"

#include "base/strings.hpp"
#include "clover/keys.hpp"
#include "clover/values.hpp"
#include "data/collections.hpp"
#include "data/column_builder.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/text.hpp"
#include "operators/hops.hpp"
#include "operators/project.hpp"
#include "operators/read_documents.hpp"
#include "operators/route.hpp"
#include "operators/sequential.hpp"

namespace samovar::clover {
namespace {

// For a sequenceField that names no sequence.
class FromZero final : public ScriptSequence {
 public:
  int64_t next() override { return next_++; }
  int64_t current() override { return next_ - 1; }
  void reset() override { next_ = 0; }

 private:
  int64_t next_ = 0;
};

void read_file(const DocumentFile& file, const std::vector<Type>& types, const std::string& charset,
               const std::optional<json::XmlEvents::Names>& json, size_t memory_limit,
               const std::function<void(const TreeFile&)>& read) {
  RowCollector rows(types);
  const auto parse = [&](xml::Handler& handler, xml::Tree& tree) {
    if (json) {
      json::XmlEvents events(*json, handler);
      tree.follow([&] { return events.line(); });
      return events.parse(file, charset.empty() ? "UTF-8" : charset);
    }
    xml::Parser parser(handler);
    tree.follow([&] { return parser.line(); });
    parser.parse(file.bytes, file.name, charset, file.throw_if_cancelled);
  };
  const auto emit = [&](const RecordTarget& target, const TextRecord& record, uint64_t line) {
    rows.add_row(line);
    rows.set_integer(0, static_cast<int64_t>(target.port));
    for (size_t i = 0; i < record.size(); ++i) {
      if (!record[i].empty()) rows.set(1 + i, record[i] == empty_string ? std::string_view() : record[i]);
    }
    file.emit_if_full(rows);
  };
  reading(file_place(file.name), [&] { read({parse, emit, memory_limit}); });
  file.emit(rows.take(), 0);
}

// Each item is its size, a colon and its text.
Expr parse_list(const Expr& text, FieldMetadata item, const ValueSettings& settings) {
  item.container = Container::Single;
  item.nullable = true;
  const auto parse = [value = parse_value(column_at(Schema({{"item"}}), 0), item, settings)](std::string& out,
                                                                                             std::string_view list) {
    std::vector<std::string_view> texts;
    while (!list.empty()) {
      const size_t colon = std::min(list.find(':'), list.size() - 1);
      list.remove_prefix(
          colon + 1 +
          texts.emplace_back(list.substr(colon + 1, parse_integer(list.substr(0, colon)).value_or(0))).size());
    }
    TextBuilder column(texts.size());
    for (size_t i = 0; i < texts.size(); ++i) texts[i].empty() ? column.set_null(i) : column.set(i, texts[i]);
    const Batch batch{texts.size(), {column.finish()}};
    RowErrors errors;
    const Column values = Evaluation(batch, errors)(value);
    if (!errors.empty()) throw invalid("{}", errors.all().front().message);
    ListBuilder items(value->type);
    for (size_t i = 0; i < batch.rows; ++i) items.add_from(values, i);
    items.finish(out);
  };
  return call("parse_list", Type::List, Purity::Partial, {text},
              [parse](std::span<const Column> arguments, size_t rows, RowErrors& errors) {
                TextBuilder lists(rows, Type::List);
                for (size_t row = 0; row < rows; ++row) {
                  std::string list;
                  try {
                    if (!arguments[0].is_null(row)) parse(list, arguments[0].view<Text>()[row].view());
                  } catch (Error& error) {
                    errors.add(row, std::move(error.message));
                  }
                  list.empty() ? lists.set_null(row) : lists.set(row, list);
                }
                return lists.finish();
              });
}

Expr value_of(const Expr& text, const FieldMetadata& field, const ValueSettings& settings) {
  if (!field.auto_filling.empty()) return text;
  if (field.container == Container::Map) return null_of(Type::Map);
  return field.container == Container::List ? parse_list(text, field, settings) : parse_value(text, field, settings);
}

// `bad` has the port and the texts, and before the errors the file's name and the record's number.
Stream errors_of(NodeContext& node, size_t error_port, const RecordTarget& target, const Stream& bad) {
  const size_t errors = bad.schema.size() - 4;
  const auto column = [&](size_t index) { return column_at(bad.schema, index); };
  const Expr field = fn::position_in(column(errors + 2), target.metadata->schema().names());
  std::vector<Expr> texts;
  for (const FieldMetadata* read : fields_in_file(*target.metadata))
    texts.push_back(column(1 + (read - target.metadata->fields.data())));
  const Expr text = text_of_field(*target.metadata, field, texts, null_of(Type::String));
  return error_records(
      node, error_port, bad,
      {{column(0), column(errors - 1), from_one(field), column(errors + 2), text, column(errors + 1),
        column(errors - 2)},
       "the port, the record's number, the field's number and name, the value, the message and perhaps the file",
       1});
}

}  // namespace

void add_item(std::string& list, std::string_view item) {
  fn::require_text_size((list += fmt::format("{}:{}", item.size(), item)).size());
}

std::shared_ptr<const RecordTarget> RecordTarget::of(const XmlElement& element, const RecordTarget* parent,
                                                     NodeContext& node) {
  const int64_t port = parse_integer(trimmed(attribute_of(element, "outPort"))).value_or(-1);
  if (port < 0 || !node.outputs().contains(port)) return nullptr;
  const auto target = std::make_shared<RecordTarget>();
  target->port = port;
  target->metadata = &node.output(port);
  target->readings = target->metadata->fields;
  const std::vector<std::string> from = key_parts(attribute_of(element, "parentKey")),
                                 to = key_parts(attribute_of(element, "generatedKey"));
  if (from.size() != to.size() && (to.size() != 1 || from.empty()))
    throw invalid("the parentKey and the generatedKey for port {} do not have equally many fields", port);
  if (!from.empty() && parent == nullptr)
    throw invalid("the mapping for port {} has a parentKey, but none above it has a port with an edge", port);
  for (size_t i = 0; i < from.size(); ++i) {
    const auto [source, own] =
        target->keys_.emplace_back(parent->field(from[i]), target->field(to[std::min(i, to.size() - 1)]));
    FieldMetadata& key = target->readings[own];
    const FieldMetadata& origin = parent->readings[source];
    if (key.type == origin.type)
      std::tie(key.format, key.locale, key.zone) = std::tie(origin.format, origin.locale, origin.zone);
  }
  if (const std::string name = attribute_of(element, "sequenceField"), id = attribute_of(element, "sequenceId");
      !name.empty()) {
    target->sequence_field_ = target->field(name);
    target->sequence_ = id.empty() ? std::make_shared<FromZero>() : script_sequence(node, id);
  }
  return target;
}

size_t RecordTarget::field(std::string_view name) const {
  const size_t index = metadata->require(name);
  if (metadata->fields[index].container == Container::Map)
    throw unsupported("reading into the map {} is not supported", shown(name));
  return index;
}

bool RecordTarget::is_generated(size_t field) const {
  return field == sequence_field_ || std::ranges::any_of(keys_, [&](const auto& key) { return key.second == field; });
}

void RecordTarget::start(TextRecord& record, const TextRecord* parent) const {
  record.resize(readings.size());
  for (std::string& text : record) text.clear();
  for (const auto& [source, own] : keys_) record[own] += (*parent)[source] == empty_string ? "" : (*parent)[source];
}

void RecordTarget::number(TextRecord& record) const {
  if (sequence_field_) record[*sequence_field_] = std::to_string(sequence_->next());
}

// The records of all ports travel in one stream: the port, the texts, and then every port's automatic fields.
void read_trees(NodeContext& node, ReaderOptions options, const std::optional<json::XmlEvents::Names>& json,
                const RecordTargets& targets, std::function<void(const TreeFile&)> read) {
  if (targets.empty()) throw invalid("it names no output port that has an edge").at({.option = "mapping"});
  std::map<size_t, const RecordTarget*> by_port;
  Metadata all{.fields = {{.name = "port", .type = FieldType::Long}}};
  for (const auto& target : targets) {
    by_port.emplace(target->port, target.get());
    while (all.fields.size() <= target->readings.size())
      all.fields.push_back({.name = fmt::format("text{}", all.fields.size())});
  }
  const Schema texts = all.schema();
  RecordSource source{.columns = {texts.begin(), texts.end()}};
  for (size_t i = 0; i < texts.size(); ++i) source.values.push_back(column_at(texts, i));
  std::vector<Expr> conditions;
  for (const auto& [port, target] : by_port) {
    conditions.push_back(fn::compare(fn::Relation::Equal, source.values[0], fn::integer(static_cast<int64_t>(port))));
    std::ranges::copy_if(target->readings, std::back_inserter(all.fields),
                         [](const FieldMetadata& field) { return !field.auto_filling.empty(); });
  }
  const size_t last_port = node.outputs().rbegin()->first;
  const bool reports = options.policy == DataPolicy::Controlled && !by_port.contains(last_port);
  if (reports) all.fields.push_back({.name = "file", .auto_filling = "source_name"});
  source.read = [types = texts.storage_types(), charset = options.charset, json, read = std::move(read)](
                    const InputFile& file, RowSink& sink) {
    try {
      read_document(file, sink, [&](const DocumentFile& document) {
        read_file(document, types, charset, json, sink.ports().run().memory.limit(), read);
      });
    } catch (const EnoughRows&) {  // NOLINT(bugprone-empty-catch): the sink knows.
    }
  };
  const DataPolicy policy = std::exchange(options.policy, DataPolicy::Strict);
  const Routes routes = route(node, read_records(node, options, all, std::move(source)), conditions);
  options.policy = policy;

  auto branch = routes.branches.begin();
  std::vector<Stream> errors;
  for (size_t automatic = texts.size(); const auto& [port, target] : by_port) {
    Fields fields({}, node.settings());
    for (const FieldMetadata& field : target->readings) {
      const Expr value = column_at(branch->schema, field.auto_filling.empty() ? 1 + fields.size() : automatic++);
      fields.append(field.field(), value_of(value, field, node.settings()));
    }
    const Stream records =
        project(node, reports ? number_rows(node, *branch, {"number", Type::Integer}) : *branch, fields);
    ++branch;
    node.emit(port, records);
    if (policy == DataPolicy::Strict) continue;
    const Stream bad = drop_bad_records(node, options, records);
    if (reports) errors.push_back(errors_of(node, last_port, *target, bad));
  }
  if (reports) node.emit(last_port, concatenate(node, std::move(errors)));
}

}  // namespace samovar::clover
