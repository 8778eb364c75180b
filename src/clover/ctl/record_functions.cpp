#include <algorithm>

#include "clover/ctl/library.hpp"
#include "clover/ctl/records.hpp"

// Functions that reach a record's fields by a name or a position that is only known in the run.
namespace samovar::clover::ctl {
namespace {

const Metadata& metadata_at(const Call& call, size_t index) { return *call.collection(index).metadata; }
size_t position_at(const Call& call, size_t index) { return field_position(metadata_at(call, index), call[index + 1]); }
const FieldMetadata& field_of(const Call& call) { return metadata_at(call, 0).fields[position_at(call, 0)]; }
Value& value_at(const Call& call, size_t index = 0) { return call.collection(index).items[position_at(call, index)]; }

void require_kind(const FieldMetadata& field, Kind kind) {
  if (kind_of(field) != kind)
    throw invalid("the field {} is a {}, not a {}", shown(field.name), kind_name(kind_of(field)), kind_name(kind));
}

void get(const Call& call) {
  if (!value_at(call).is_null()) require_kind(field_of(call), call.kind);
  call.result.share(value_at(call));
}

void set(const Call& call) {
  if (call.has(2)) require_kind(field_of(call), call[2].kind);
  fit_into(field_of(call), call[2], value_at(call), call.environment);
}

void reset(const Call& call) {
  call.collection(0).items = blank_record(metadata_at(call, 0), call.environment).collection->items;
}

void copy_by_name(const Call& call) {
  if (!call.has(1)) return reset(call);
  const Metadata &to = metadata_at(call, 0), &from = metadata_at(call, 1);
  const std::array addresses{&to, &from};
  const std::string_view key(reinterpret_cast<const char*>(addresses.data()), sizeof addresses);
  for (const auto& [source, target] : call.compiled<std::vector<std::pair<size_t, size_t>>>(
           "names", {key}, [&] { return fields_in_common(from, to); })) {
    fit_into(to.fields[target], call.collection(1).items[source], call.collection(0).items[target], call.environment);
  }
}

// A field that is narrower than its source, or of another kind, gets its default.
void copy_by_position(const Call& call) {
  if (!call.has(1)) return reset(call);
  const Metadata &to = metadata_at(call, 0), &from = metadata_at(call, 1);
  for (size_t i = 0; i < std::min(to.fields.size(), from.fields.size()); ++i) {
    const Kind source = kind_of(from.fields[i]), target = kind_of(to.fields[i]);
    Value& out = call.collection(0).items[i];
    if (source == target || (is_numeric(source) && is_numeric(target))) {
      fit_into(to.fields[i], call.collection(1).items[i], out, call.environment);
    } else {
      read_field(to.fields[i], to.fields[i].default_value.value_or(""), out, call.environment);
    }
  }
}

void field_index(const Call& call) {
  const std::vector<FieldMetadata>& fields = metadata_at(call, 0).fields;
  const auto found = std::ranges::find(fields, call.text(1), &FieldMetadata::name);
  call.give(found == fields.end() ? -1 : found - fields.begin());
}

void hash_code(const Call& call) {
  if (call[0].kind != Kind::Record) return call.give(clover_hash(call[0], call[0].kind, Version::V4));
  uint32_t hash = 17;
  for (size_t i = 0; i < call.collection(0).items.size(); ++i) {
    hash = (37 * hash) + clover_hash(call.collection(0).items[i], kind_of(metadata_at(call, 0).fields[i]), Version::V4);
  }
  call.give(hash);
}

constexpr auto functions = std::to_array<Builtin>({
    {"12~ copyByName(RR?)v", copy_by_name},
    {"2~ copyByPosition(RR?)v", copy_by_position},
    {"2~ resetRecord(R)v", reset},
    {"12 get_field_name|getFieldName(Ri)s", [](const Call& c) { c.give_text(field_of(c).name); }},
    {"12 get_field_type|getFieldType(Ri)s", [](const Call& c) { c.give_text(kind_name(item_kind(field_of(c)))); }},
    {"2 getFieldLabel(Ro)s",
     [](const Call& c) { c.give_text(field_of(c).label.empty() ? field_of(c).name : field_of(c).label); }},
    {"2 getFieldIndex(Rs?)i", field_index},
    {"2 isNull(Ro)b", [](const Call& c) { c.give_flag(value_at(c).is_null()); }},
    {"2 getValueAsString(Ro)s",
     [](const Call& c) {
       if (!value_at(c).is_null()) c.environment.append_text(c.out(), value_at(c));
     }},
    {"2 compare(RoRo)i", [](const Call& c) { c.give(compare(value_at(c), value_at(c, 2))); }},
    {"2 hashCode(o?)i", hash_code},
    {"2 getBoolValue(Ro)b", get},
    {"2 getByteValue(Ro)y", get},
    {"2 getDateValue(Ro)t", get},
    {"2 getDecimalValue(Ro)d", get},
    {"2 getIntValue(Ro)i", get},
    {"2 getLongValue(Ro)l", get},
    {"2 getNumValue(Ro)n", get},
    {"2 getStringValue(Ro)s", get},
    {"2 getStringListValue(Ro)S", get},
    {"2 getStringMapValue(Ro)M", get},
    {"2~ setListValue(RoL?)v", set},
    {"2~ setMapValue(RoM?)v", set},
    {"2~ setBoolValue(Rob?)v", set},
    {"2~ setByteValue(Roy?)v", set},
    {"2~ setDateValue(Rot?)v", set},
    {"2~ setDecimalValue(Rod?)v", set},
    {"2~ setIntValue(Roi?)v", set},
    {"2~ setLongValue(Rol?)v", set},
    {"2~ setNumValue(Ron?)v", set},
    {"2~ setStringValue(Ros?)v", set},
});

}  // namespace

std::span<const Builtin> record_functions() { return functions; }

}  // namespace samovar::clover::ctl
