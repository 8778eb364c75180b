#include <cfloat>
#include <cmath>

#include "base/strings.hpp"
#include "clover/java/class_stage.hpp"
#include "clover/keys.hpp"
#include "clover/script_host.hpp"
#include "clover/script_run.hpp"
#include "data/java_double.hpp"
#include "expr/functions/arithmetic.hpp"
#include "expr/functions/dates.hpp"
#include "expr/functions/utf16.hpp"

namespace samovar::clover {
namespace {

using ctl::JavaRandom;
using ctl::Kind;
using ctl::Value;

struct Options : ScriptOptions {
  std::string count = "1", pattern, random_fields, sequence_fields;
  std::optional<int64_t> seed;
  static void describe(OptionSet<Options>& set) {
    describe_as(set, {"generate", "generateURL", "generateClass", "charset"});
    set.add("recordsNumber", &Options::count).doc("How many records. Negative: until `generate()` returns STOP.");
    set.add("pattern", &Options::pattern)
        .doc("Without a script: the fields that stay the same, as a file would hold them.");
    set.add("randomFields", &Options::random_fields)
        .doc("Fields with random values or lengths, as in `$age:=random(\"18\",\"99\")`.");
    set.add("sequenceFields", &Options::sequence_fields).doc("Fields that a sequence numbers, as in `$id:=Sequence0`.");
    set.add("randomSeed", &Options::seed).doc("Makes those random values the same in each run.");
  }
};

// Gives one field's value for a record's number.
using Filler = std::function<void(int64_t number, JavaRandom& random, Value& out)>;

// What follows each field's name, as in `$a:=x;b=y;c`.
std::map<size_t, std::string> assignments(const std::string& list, const Metadata& metadata) {
  std::map<size_t, std::string> all;
  for (const std::string& part : split(list, ";")) {
    const size_t sign = part.find_first_of(":=");
    const std::string_view name = trimmed(std::string_view(part).substr(0, sign));
    if (!name.empty())
      all[metadata.require(name.substr(name.starts_with('$') ? 1 : 0))] =
          sign == std::string::npos ? "" : trimmed(part.substr(part.find('=') + 1));
  }
  return all;
}

Filler random_filler(const FieldMetadata& field, const std::string& call, const ctl::Environment& environment) {
  const size_t open = call.find('(') + 1;
  std::vector<std::string> bounds = split(replace_all(call.substr(open, call.rfind(')') - open), "\"", ""), ",");
  bounds.resize(2);
  const Kind kind = ctl::item_kind(field);
  const auto bound = [&]<class T>(size_t index, T usual) -> T {
    const std::string_view text = trimmed(bounds[index]);
    if (text.empty()) return usual;
    Value value;
    if (kind == Kind::Date) ctl::read_field(field, text, value, environment);
    if (kind == Kind::Date) return static_cast<T>(value.whole);
    if (const auto whole = parse_integer(text)) return static_cast<T>(*whole);
    if (const auto number = parse_java_double(text); number && std::is_same_v<T, double>)
      return static_cast<T>(*number);
    throw invalid("the bound {} of the field {} is not a number", shown(text), shown(field.name));
  };
  if (kind == Kind::Boolean)
    return [](int64_t, JavaRandom& random, Value& out) { out.set_whole(Kind::Boolean, random.next_boolean() ? 1 : 0); };
  if (kind == Kind::Number || kind == Kind::Decimal) {
    return [least = bound(0, -DBL_MAX), most = bound(1, DBL_MAX)](int64_t, JavaRandom& random, Value& out) {
      out.set_number(least + (random.next_double() * (most - least)));
    };
  }
  if (kind == Kind::String || kind == Kind::Bytes) {
    const int64_t least = field.size > 0 ? field.size : bound(0, int64_t{kind == Kind::String ? 32 : 8}),
                  most = field.size > 0 ? least : bound(1, least);
    return [=](int64_t, JavaRandom& random, Value& out) {
      kind == Kind::String ? random.letters(out.start_text(), least, most)
                           : random.bytes(out.start_text(kind), least, most);
    };
  }
  const int64_t top = kind == Kind::Integer ? INT32_MAX : INT64_MAX, least = bound(0, -top - 1), most = bound(1, top);
  if (field.version == Version::V4)
    return [=](int64_t, JavaRandom& random, Value& out) { out.set_whole(kind, random.between(least, most)); };
  // 2.3 scales a random long into the range.
  const auto low = static_cast<double>(least), high = static_cast<double>(most);
  return [=](int64_t, JavaRandom& random, Value& out) {
    out.set_whole(kind, fn::saturated<int64_t>(std::floor(
                            (static_cast<double>(random.next_long()) * ((high - low) / 0x1p64)) + ((low + high) / 2))));
  };
}

Filler sequence_filler(const FieldMetadata& field, std::string id, NodeContext& node) {
  const std::vector<const XmlElement*> sequences = node.graph().globals("Sequence");
  if (id.empty() && !sequences.empty()) id = node.graph().attribute(*sequences.front(), "id");
  return [kind = ctl::item_kind(field), sequence = script_sequence(node, id)](int64_t, JavaRandom&, Value& out) {
    out.set_whole(Kind::Long, sequence->next());
    if (!ctl::is_numeric(kind)) out.start_text(kind == Kind::Bytes ? kind : Kind::String) = std::to_string(out.whole);
  };
}

Filler constant_filler(Value value) {
  return [value = std::move(value)](int64_t, JavaRandom&, Value& out) { out.share(value); };
}

Filler automatic_filler(const FieldMetadata& field, const ctl::Environment& environment) {
  const std::string kind = fold_case(field.auto_filling);
  if (kind.ends_with("_row_count"))
    return [](int64_t number, JavaRandom&, Value& out) { out.set_whole(Kind::Long, number); };
  Value value;
  if (kind == "default_value") ctl::read_field(field, field.default_value.value_or(""), value, environment);
  if (kind == "reader_timestamp" || kind == "row_timestamp")
    ctl::load_value(evaluate_constant(fn::now()), 0, Kind::Date, value);
  return constant_filler(value);
}

// Removes one field's text from the start of the pattern.
std::string_view take_field(std::string_view& pattern, const FieldMetadata& field) {
  size_t size = field.is_fixed() ? fn::utf16_slice(pattern, 0, field.size).size() : pattern.size(), taken = size;
  for (const std::string& delimiter : field.delimiters) {
    const std::string_view end = delimiter == "\r\n" ? "\n" : std::string_view(delimiter);
    if (const size_t at = pattern.find(end); at < size) std::tie(size, taken) = std::pair(at, at + end.size());
  }
  const std::string_view text = std::exchange(pattern, pattern.substr(taken)).substr(0, size);
  return field.is_fixed() || field.type != FieldType::String ? trimmed(text)
                                                             : text.substr(0, text.find_last_not_of("\r\n") + 1);
}

std::vector<Filler> fillers_for(const Options& options, const Metadata& metadata, NodeContext& node,
                                const ctl::Environment& environment) {
  const bool is_scripted =
      !options.empty() || (options.pattern + options.random_fields + options.sequence_fields).empty();
  const auto random = is_scripted ? std::map<size_t, std::string>() : assignments(options.random_fields, metadata);
  const auto numbered = is_scripted ? std::map<size_t, std::string>() : assignments(options.sequence_fields, metadata);
  std::string_view pattern = options.pattern;
  std::vector<Filler> fillers(metadata.fields.size());
  for (size_t i = 0; i < fillers.size(); ++i) {
    const FieldMetadata& field = metadata.fields[i];
    if (!field.auto_filling.empty()) {
      fillers[i] = automatic_filler(field, environment);
    } else if (random.contains(i)) {
      fillers[i] = random_filler(field, random.at(i), environment);
    } else if (numbered.contains(i)) {
      fillers[i] = sequence_filler(field, numbered.at(i), node);
    } else if (!is_scripted) {
      Value value;
      at_place({.option = "pattern"}, [&] { ctl::read_field(field, take_field(pattern, field), value, environment); });
      fillers[i] = constant_filler(value);
    }
  }
  return fillers;
}

std::vector<Stream> generate_in_java(NodeContext& node, const ScriptSource& source, int64_t count) {
  for (const auto& [port, record] : node.outputs()) {
    for (const FieldMetadata& field : record->fields) {
      if (!field.auto_filling.empty())
        throw unsupported("the auto_filling of the field {} is not supported with Java", shown(field.name));
    }
  }
  const auto loop = [count](const java::Object& component) { component.call("generate", {count}); };
  return run_in_java(node, source, {}, {{{}, output_records(node)}, loop});
}

void bind(const Options& options, NodeContext& node) {
  const std::string count_text =
      at_place({.option = "recordsNumber"}, [&] { return evaluate_backquotes(options.count, node.settings()); });
  require_no_variables(count_text);
  const std::optional<int64_t> count = parse_integer(trimmed(count_text));
  if (!count) throw invalid("{} is not a whole number", shown(count_text)).at({.option = "recordsNumber"});
  const bool has_script = !options.empty();
  // Without a script, all ports get the records of the first.
  const std::vector<const Metadata*> records = has_script ? output_records(node) : std::vector{&node.output()};
  const ScriptSource source = has_script ? load_script(options, node) : ScriptSource{ScriptSource::Form::Tl};
  if (source.is_java()) return emit_by_port(node, generate_in_java(node, source, *count));
  const Script script = compile_script(node, source, {{}, records});
  const std::optional<ScriptFunction> generate =
      has_script ? std::optional(ScriptFunction(*script, {"generate"})) : std::nullopt;
  std::vector<std::vector<Filler>> fillers;
  for (const Metadata* record : records)
    fillers.push_back(record == nullptr ? std::vector<Filler>()
                                        : fillers_for(options, *record, node, script->environment));

  const auto work = [=, seed = options.seed](ScriptStage& stage) {
    JavaRandom random;
    if (seed) random.seed(*seed, script->environment.version == Version::V4);
    Value value;
    for (int64_t number = 0; number < *count || (*count < 0 && generate); ++number) {
      stage.run.reset_outputs();
      const int64_t code = generate ? stage.run.code(*generate, all_ports) : 0;
      if (code == stop_records && *count < 0) return;
      for (size_t port = 0; port < fillers.size(); ++port) {
        for (size_t i = 0; i < fillers[port].size(); ++i) {
          if (!fillers[port][i]) continue;
          fillers[port][i](number, random, value);
          ctl::fit_into(records[port]->fields[i], value, stage.run.output(port).items[i], script->environment);
        }
      }
      if (code != skip_record) stage.run.write(code);
    }
  };
  const std::vector<Stream> streams = add_script_stage(node, script, {}, {}, work);
  has_script ? emit_by_port(node, streams) : node.broadcast(streams.front());
}

const Component registration =
    define_component("DATA_GENERATOR", bind)
        .also("EXT_DATA_GENERATOR")
        .ports(0, ComponentType::any_number)
        .doc("Makes records by a script's `generate()`, or from a pattern, sequences and random values.");

}  // namespace
}  // namespace samovar::clover
