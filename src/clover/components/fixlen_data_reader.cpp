#include "clover/file_urls.hpp"
#include "clover/java/level_selector.hpp"
#include "clover/text_reading.hpp"
#include "clover/values.hpp"
#include "data/white_space.hpp"
#include "expr/functions/utf16.hpp"
#include "expr/lift.hpp"
#include "formats/fixed_records.hpp"
#include "operators/project.hpp"
#include "operators/route.hpp"

namespace samovar::clover {
namespace {

const Schema binary_record({{"record", Type::Binary}});

ReadFile read_fixed_bytes(FixedRecords::Layout layout) {
  return [layout](const InputFile& file, RowSink& sink) {
    RunContext& run = sink.ports().run();
    read_members(run.files, file, [&](const std::string& name, ByteSource& bytes) {
      FixedRecords records(bytes, layout, run.origins.add_file(name), name);
      records.skip_byte_order_mark();
      for (Batch batch; (batch = records.next(sink.room())).rows > 0; sink.report_progress(bytes)) sink.emit(batch);
      return sink.room() > 0;
    });
  };
}

// Text keeps its blanks.
std::vector<Expr> values_in(const Expr& record, const Slots& slots, const std::string& charset,
                            const ValueSettings& settings) {
  std::vector<Expr> values;
  for (const FieldMetadata* field : slots.fields) {
    const bool is_text = field->type == FieldType::String || field->type == FieldType::Byte;
    values.push_back(
        parse_value(slots.text(values.size(), record, charset), *field, settings, is_text ? Trim::None : Trim::Both));
  }
  return values;
}

struct Options : TextReaderOptions {
  bool counts_bytes = false, allows_short = true, skips_empty = true;
  static void describe(OptionSet<Options>& set) {
    TextReaderOptions::describe(set);
    set.add("byteMode", &Options::counts_bytes).doc("Sizes count bytes, not characters, and text keeps its blanks.");
    set.add("enableIncomplete", &Options::allows_short).doc("A short record has defaults in the fields that it lacks.");
    set.add("skipEmpty", &Options::skips_empty).doc("Skips empty lines.");
  }
};

// Quotes round the value are dropped.
Expr text_in(const Expr& line, int64_t offset, const FieldMetadata& field, Trim sides) {
  const auto cut = [offset, size = field.size, sides, unquotes = field.type != FieldType::Byte](const Text& whole) {
    std::string_view text = without_white_space(fn::utf16_slice(whole.view(), offset, offset + size), sides);
    if (unquotes && text.size() > 1 && text.front() == text.back() && (text.front() == '"' || text.front() == '\''))
      text = text.substr(1, text.size() - 2);
    return text.empty() ? std::nullopt : std::optional(Text(text.data(), text.size()));
  };
  return lift("slice", Purity::Total, cut, line);
}

RecordSource by_characters(const Options& options, const NodeContext& node, const Slots& slots) {
  DelimitedText text{.charset = options.charset_or_default(),
                     .syntax = {.keeps_empty_lines = !options.skips_empty,
                                .record_ends = syntax_ends(node.output().record_delimiters),
                                .widths = {slots.width},
                                .has_loose_width = options.allows_short},
                     .fields = {{node.output().name}}};
  text.syntax.field_ends.resize(1);
  RecordSource source{.columns = text.columns()};
  const Expr line = column_at(Schema(source.columns), 0);
  const Trim sides = options.sides(true, true);
  for (const FieldMetadata* field : slots.fields) {
    const auto offset = static_cast<int64_t>(slots.offsets[source.values.size()]);
    Expr value = parse_value(text_in(line, offset, *field, sides), *field, node.settings());
    if (field->default_value) {
      const Expr is_there = lift(
          "reaches", Purity::Total, [offset](std::string_view whole) { return fn::utf16_length(whole) > offset; },
          line);
      value = choose(is_there, value, default_value(*field, node.settings()));
    }
    source.values.push_back(value);
  }
  source.read = read_delimited(node, std::move(text));
  return source;
}

void bind_fixed(const Options& given, NodeContext& node) {
  const Metadata& metadata = node.output();
  Options options = given;
  options.skipped_in_file = static_cast<int64_t>(options.headers(metadata));
  if (node.version() == Version::V4 && std::exchange(options.skipped_records, 0) > 0) {
    node.run().log.write(LogLevel::Minimal, node.id(),
                         "warning: skipRows has no effect here in Clover 4.0; set skipFirstLine or skipSourceRows");
  }
  const Slots slots(metadata);
  RecordSource source;
  if (options.counts_bytes) {
    source = {
        {binary_record[0]},
        values_in(column_at(binary_record, 0), slots, options.charset_or_default(), node.settings()),
        read_fixed_bytes({slots.width, syntax_ends(metadata.record_delimiters) == std::vector<std::string>{"\n"}})};
  } else {
    source = by_characters(options, node, slots);
  }
  source.read_rest = source.read;
  node.broadcast(read_records(node, options, metadata, std::move(source)));
}

struct LevelOptions : ReaderOptions {
  std::string selector_class, selector_code;
  static void describe(OptionSet<LevelOptions>& set) {
    ReaderOptions::describe(set);
    set.add("selectorClass", &LevelOptions::selector_class)
        .doc("A Java TypeSelector. By default the ports take turns.");
    set.add("selectorCode", &LevelOptions::selector_code).doc("The source of one instead.");
  }
};

// `bytes` is a record of the port in each of the rows.
void emit_level(const LevelOptions& options, NodeContext& node, size_t port, const Stream& rows, const Expr& bytes) {
  const Slots slots(node.output(port));
  Fields fields({}, node.settings());
  for (const Expr& value : values_in(bytes, slots, options.charset_or_default(), node.settings()))
    fields.append(slots.fields[fields.size()]->field(), value);
  const Stream records = project(node, rows, fields);
  if (options.policy != DataPolicy::Strict) drop_bad_records(node, options, records);
  node.emit(port, records);
}

void bind_selected(const LevelOptions& options, NodeContext& node) {
  using Form = ScriptSource::Form;
  const ScriptSource selector = options.selector_code.empty()
                                    ? ScriptSource{Form::JavaClass, "", options.selector_class}
                                    : ScriptSource{Form::Java, "", options.selector_code};
  FileRows input{input_files(node, options.url), {binary_record[0], {"port", Type::Integer}}};
  input.skipped_rows = std::max<int64_t>(options.skipped_records, 0);
  if (options.most_records > 0) input.most_rows = options.most_records;
  Fields fields(input.raw_schema(), node.settings());
  fields.keep_first(2);
  const Stream rows =
      read_files(node, std::move(input), fields, read_selected_records(node, selector, options.charset_or_default()))
          .rows;
  for (int64_t port = 0; port < std::ssize(node.outputs()); ++port) {
    const Expr is_own =
        lift("is_own", Purity::Total, [port](int64_t chosen) { return chosen == port; }, column_at(rows.schema, 1));
    emit_level(options, node, port, filter(node, rows, is_own), column_at(rows.schema, 0));
  }
}

// Without a selector, a row of the file is one turn: a record for each port.
void bind_levels(const LevelOptions& options, NodeContext& node) {
  if (!options.selector_code.empty() ||
      (!options.selector_class.empty() && options.selector_class != "org.jetel.data.parser.CyclicTypeSelector"))
    return bind_selected(options, node);
  const auto levels = static_cast<int64_t>(node.outputs().size());
  size_t width = Slots(node.output()).width;
  for (int64_t port = 1; port < levels; ++port) width += Slots(node.output(port)).width;
  FileRows rows{input_files(node, options.url), {binary_record[0]}};
  Fields turn(rows.raw_schema(), node.settings());
  turn.select({0, rows.number_in_all()});
  const Stream turns =
      read_files(node, std::move(rows), turn, read_fixed_bytes({.width = width, .last_may_be_short = true})).rows;

  const int64_t first = std::max<int64_t>(options.skipped_records, 0),
                most = options.most_records > 0 ? options.most_records : INT64_MAX;
  size_t offset = 0;
  for (int64_t port = 0; port < levels; ++port) {
    const Slots slots(node.output(port));
    const auto is_wanted = [=](std::string_view bytes, int64_t from_one) {
      const int64_t number = ((from_one - 1) * levels) + port;
      return bytes.size() > offset && number >= first && number - first < most;
    };
    const auto cut = [offset, size = slots.width](const Text& bytes) {
      if (bytes.size() < offset + size) throw invalid("the file ends inside a record of {} bytes", size);
      return Text(bytes.data() + offset, size);
    };
    const Expr bytes = column_at(turns.schema, 0);
    emit_level(options, node, port,
               filter(node, turns, lift("is_wanted", Purity::Total, is_wanted, bytes, column_at(turns.schema, 1))),
               lift("slice", Purity::Partial, cut, bytes));
    offset += slots.width;
  }
}

const Component one_kind = define_component("FIXLEN_DATA_READER", bind_fixed)
                               .also("FIXLEN_DATA_READER_NIO")
                               .ports(1, ComponentType::any_number)
                               .doc("Reads records whose fields have fixed sizes.");
const Component several_kinds = define_component("MULTI_LEVEL_READER", bind_levels)
                                    .ports(1, ComponentType::any_number)
                                    .doc("Reads fixed-length records of several kinds, each kind to an output port.");

}  // namespace
}  // namespace samovar::clover
