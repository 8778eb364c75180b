#include "clover/text_reading.hpp"

#include "clover/values.hpp"
#include "data/white_space.hpp"
#include "expr/lift.hpp"
#include "formats/fixed_records.hpp"

namespace samovar::clover {
namespace {

bool has_line_end(const std::vector<std::string>& ends) { return std::ranges::count(ends, "\n") > 0; }

// A CR there may be data, so the delimiters must match as they are.
bool ends_with_bytes(const Metadata& metadata) {
  return metadata.fields.back().type == FieldType::Byte && !metadata.fields.back().is_fixed();
}

// 4.0 leaves one blank of a fixed field that has nothing else, if it trims only the end.
Expr without_padding(const Expr& text) {
  const auto trim_end = [](const Text& value) {
    return Text(value.data(), std::max<size_t>(without_white_space(value.view(), Trim::Right).size(),
                                               value.view().starts_with(' ') ? 1 : 0));
  };
  return lift("trim", Purity::Total, trim_end, text);
}

std::vector<std::string> ends_of(const FieldMetadata& field, bool is_last, const Metadata& metadata) {
  if (field.is_fixed()) return {};
  const FieldMetadata& ending = is_last && field.version == Version::V4 ? metadata.fields.back() : field;
  if (!ending.delimiters.empty()) return ends_with_bytes(metadata) ? ending.delimiters : syntax_ends(ending.delimiters);
  if (is_last && field.eof_as_delimiter) return {std::string(delimited::file_end)};
  throw invalid("the field {} of the record {} has no delimiter", shown(field.name), shown(metadata.name));
}

}  // namespace

Trim TextReaderOptions::sides(bool usual_start, bool usual_end) const {
  const auto trims = [this](const std::optional<std::string>& side, bool usual) {
    return side || trim ? is_yes(side.value_or(trim.value_or(""))) : usual;
  };
  if (trims(trim_start, usual_start)) return trims(trim_end, usual_end) ? Trim::Both : Trim::Left;
  return trims(trim_end, usual_end) ? Trim::Right : Trim::None;
}

size_t TextReaderOptions::headers(const Metadata& metadata) const {
  const int64_t count = skipped_in_file < 0 ? metadata.skip_source_rows.value_or(0) : skipped_in_file;
  return std::max<int64_t>(count, skips_first_line ? 1 : 0);
}

std::vector<std::string> syntax_ends(const std::vector<std::string>& delimiters) {
  std::vector<std::string> ends;
  for (std::string end : delimiters) {
    if (end.ends_with("\r\n")) end.pop_back();
    if (end.ends_with('\r')) end.back() = '\n';
    if (!end.empty() && std::ranges::count(ends, end) == 0) ends.push_back(end);
  }
  return ends;
}

DelimitedText delimited_text(const Metadata& metadata, const TextReaderOptions& options) {
  const std::vector<const FieldMetadata*> fields = fields_in_file(metadata);
  const FieldMetadata& last = *fields.back();
  DelimitedText text{.charset = options.charset_or_default(), .header_records = options.headers(metadata)};
  delimited::Syntax& syntax = text.syntax;
  syntax.has_literal_ends = ends_with_bytes(metadata);
  const bool has_widths = std::ranges::any_of(fields, &FieldMetadata::is_fixed);
  for (const FieldMetadata* field : fields) {
    syntax.field_ends.push_back(ends_of(*field, field == &last, metadata));
    std::erase(syntax.field_ends.back(), "");
    if (!field->is_fixed() && syntax.field_ends.back().empty())
      throw invalid("the field {} has an empty delimiter", shown(field->name));
    if (has_widths) syntax.widths.push_back(field->is_fixed() ? field->size : 0);
    text.fields.push_back(field->field());
  }
  const bool is_strict = options.policy == DataPolicy::Strict;
  if (has_widths) {
    syntax.record_ends = syntax_ends(metadata.record_delimiters);
  } else if (!is_strict && std::ranges::count_if(syntax.field_ends, has_line_end) == 1 &&
             has_line_end(syntax.field_ends.back())) {
    // A short line must not take the next one with it when it is dropped.
    syntax.record_ends = {"\n"};
  }
  syntax.keeps_empty_lines = has_line_end(syntax.field_ends.front()) || (fields.size() == 1 && !has_widths);
  syntax.needs_last_end = is_strict && !last.eof_as_delimiter && !last.is_fixed();
  return text;
}

void set_quotes(delimited::Syntax& syntax, const std::string& quote_char) {
  const bool takes_both = quote_char.empty() || quote_char == "both";
  syntax.quote = takes_both ? "\"" : quote_char;
  syntax.other_quote = takes_both ? "'" : "";
}

TrimRule usual_trimming(const TextReaderOptions& options) {
  return [options](const FieldMetadata& field) {
    if (field.is_fixed() && field.type == FieldType::Byte) return Trim::None;
    return options.sides(field.trims, field.trims || (field.is_fixed() && !field.states_trim));
  };
}

RecordSource delimited_source(const NodeContext& node, const Metadata& metadata, DelimitedText text,
                              const TrimRule& sides) {
  RecordSource source{.columns = text.columns(), .skips_headers = true};
  const Schema texts(source.columns);
  if (text.adds_record) source.originals = {column_at(texts, texts.size() - 1)};
  for (const FieldMetadata* field : fields_in_file(metadata)) {
    const Expr own = column_at(texts, source.values.size());
    const bool keeps_a_blank = field->version == Version::V4 && field->is_fixed() && field->type == FieldType::String &&
                               sides(*field) == Trim::Right;
    source.values.push_back(keeps_a_blank ? parse_value(without_padding(own), *field, node.settings())
                                          : parse_value(own, *field, node.settings(), sides(*field)));
    if (text.adds_record && field->version == Version::V23) source.originals.push_back(own);
  }
  source.read = read_delimited(node, text);
  text.header_records = 0;
  source.read_rest = read_delimited(node, std::move(text));
  return source;
}

Slots::Slots(const Metadata& metadata) : fields(fields_in_file(metadata)) {
  int64_t end = 0;
  for (const FieldMetadata* field : fields) {
    if (field->size <= 0)
      throw invalid("the field {} of the record {} has no size", shown(field->name), shown(metadata.name));
    if (end + field->shift < 0)
      throw invalid("the shift of the field {} puts it before its record", shown(field->name));
    offsets.push_back(end + field->shift);
    end += int64_t{field->shift} + field->size;
    width = std::max<size_t>(width, end);
  }
}

Expr Slots::text(size_t index, const Expr& record, const std::string& charset) const {
  const FieldMetadata& field = *fields[index];
  return text_at(record, offsets[index], field.size, field.type == FieldType::Byte ? "ISO-8859-1" : charset);
}

}  // namespace samovar::clover
