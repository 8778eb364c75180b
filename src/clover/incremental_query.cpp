#include "clover/incremental_query.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "clover/values.hpp"
#include "connect/database/sql_text.hpp"
#include "operators/database/key_bytes.hpp"
#include "operators/generate.hpp"
#include "operators/sequential.hpp"

namespace samovar::clover {

IncrementalQuery::IncrementalQuery(NodeContext& node, const std::string& keys, const FilePath& file)
    : node_(node), path_(node.path(file)) {
  const NamedValues kept = node.run().files.exists(path_) ? load_properties(path_, "UTF-8") : NamedValues();
  for (const std::string& item : split(replace_all(replace_all(keys, "\"", ""), "\n", ";"), ";")) {
    if (trimmed(item).empty()) continue;
    const size_t sign = item.find('='), open = item.find('(', sign), close = item.find(')', open);
    const auto part = [&](size_t first, size_t end) { return std::string(trimmed(item.substr(first, end - first))); };
    const std::string function = close == std::string::npos ? "" : fold_case(part(sign + 1, open));
    if (function != "first" && function != "last" && function != "min" && function != "max")
      throw invalid("{} is not of the form name=MAX(column)", shown(item));
    const ColumnIndex column = node.output().schema().require(split(part(open + 1, close), ".").back());
    Key& key = keys_.emplace_back(Key{part(0, sign), function, column, node.output().fields[column]});
    key.spelling.format = key.spelling.type == FieldType::Date ? "yyyy-MM-dd HH:mm:ss.SSS" : "";
    if (const size_t mark = item.find('!', close); mark != std::string::npos) key.value = part(mark + 1, item.size());
    if (const auto stored = std::ranges::find(kept, key.name, &NamedValues::value_type::first); stored != kept.end())
      key.value = stored->second;
  }
}

Stream IncrementalQuery::rows(const Link& link, Query query) const {
  DatabaseStep step{link, fixed_rows(node_, {}, {.rows = 1})};
  // MySQL would take the sign for the start of a comment.
  const std::string source = std::exchange(query.sql, "");
  const std::vector<db::Token> tokens = tokenize(source, db::Product::Generic);
  for (size_t i = 0; i < tokens.size(); ++i) {
    const auto key = tokens[i].text == "#" && i + 1 < tokens.size()
                         ? std::ranges::find(keys_, tokens[i + 1].text, &Key::name)
                         : keys_.end();
    query.sql += key == keys_.end() ? tokens[i].text : "?";
    if (key == keys_.end()) continue;
    ++i;
    if (!key->value) throw environment("neither \"{}\" nor the key itself gives a first value of {}", path_, key->name);
    // Clover keeps no milliseconds, and a first value is often a day.
    FieldMetadata spelling = key->spelling;
    if (spelling.type == FieldType::Date) spelling.format.resize(std::min(spelling.format.size(), key->value->size()));
    step.values.append({spelling.field(),
                        for_field(key->name, parse_value(constant_text_of(*key->value), spelling, node_.settings()))});
  }
  return query_with(node_, step, query, QueryRuns::ForEachRow);
}

void IncrementalQuery::keep_keys(const Stream& records) const {
  std::vector<Expr> texts;
  texts.reserve(keys_.size());
  for (const Key& key : keys_)
    texts.push_back(format_value(column_at(records.schema, key.column), key.spelling, node_.settings()));
  add_sink(node_, records, "keep the keys in " + path_, {.writes = true},
           [keys = keys_, path = path_, texts](Ports& ports) mutable {
             std::vector<std::string> chosen(keys.size());  // As bytes that order.
             while (const std::optional<Parcel> batch = ports.read()) {
               for (size_t i = 0; i < keys.size(); ++i) {
                 const Column &values = batch->columns[keys[i].column], bytes = key_bytes({values}, batch->rows);
                 const std::string& function = keys[i].function;
                 std::optional<size_t> best;
                 for (size_t row = 0; row < batch->rows; ++row) {
                   const std::string_view value = bytes.view<Text>()[row].view();
                   const bool wins = chosen[i].empty() || function == "last" ||
                                     (function == "min" && value < chosen[i]) ||
                                     (function == "max" && value > chosen[i]);
                   if (!wins || values.is_null(row)) continue;
                   chosen[i] = value;
                   best = row;
                 }
                 if (best)
                   for_each_row(ports, batch->slice(*best, 1), {texts[i]},
                                [&](size_t /*row*/, const std::vector<std::string>& text) { keys[i].value = text[0]; });
               }
             }
             const std::unique_ptr<ByteSink> file = ports.create_file(path, {});
             for (const Key& key : keys) {
               if (key.value)
                 file->write(key.name + "=" + replace_all(replace_all(*key.value, "\\", "\\\\"), "\n", "\\n") + "\n");
             }
             file->close();
           });
}

}  // namespace samovar::clover
