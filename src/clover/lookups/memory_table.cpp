#include "clover/lookups/memory_table.hpp"

#include "clover/file_urls.hpp"
#include "clover/keys.hpp"
#include "clover/values.hpp"
#include "engine/rejects.hpp"
#include "formats/delimited/heading.hpp"
#include "formats/delimited/split.hpp"

namespace samovar::clover {
namespace {

struct Source {
  FilePath url;
  std::string charset, data;
  static void describe(OptionSet<Source>& set) {
    set.add("fileURL", &Source::url);
    set.add("charset", &Source::charset);
    set.add("data", &Source::data);
  }
};

DelimitedText spelling(const Metadata& metadata, const TextReaderOptions& reader) {
  DelimitedText text = delimited_text(metadata, reader);
  text.syntax.needs_last_end = false;
  if (metadata.quoted_strings) set_quotes(text.syntax, metadata.quote_char);
  return text;
}

TrimRule trimming(const TextReaderOptions& reader, const Metadata& metadata) {
  if (metadata.fields.front().version == Version::V4) return usual_trimming(reader);
  return [](const FieldMetadata& field) { return field.trims || field.is_fixed() ? Trim::Both : Trim::Left; };
}

}  // namespace

MemoryTable::MemoryTable(const NodeContext& node, const Declaration& declared)
    : metadata_(metadata_of(node, declared)), run_(node.run()) {
  const auto source = load_options<Source>(declared.element, node.graph().parameters.source());
  reader_.url = source.url;
  reader_.charset = source.charset;
  if (!source.url.empty()) {
    file_ = input_file(node, source.url);
  } else if (!source.data.empty()) {
    reader_.charset = "UTF-8";
    file_ = {.path = declared.id, .content = source.data};
  }
}

std::vector<Type> MemoryTable::key_types() const {
  std::vector<Type> types;
  types.reserve(key_fields_.size());
  for (const size_t field : key_fields_) types.push_back(metadata_.fields[field].field().type);
  return types;
}

std::vector<size_t> MemoryTable::fields_in(const InputField& list) const {
  std::vector<size_t> fields;
  for (const std::string& name : key_parts(list.text))
    fields.push_back(at_place(list.place, [&] { return metadata_.require(name); }));
  if (fields.empty()) throw invalid("it names no field").at(list.place);
  return fields;
}

std::optional<Stream> MemoryTable::file_records(NodeContext& node) const {
  if (reader_.url.empty()) return std::nullopt;
  return read_records(node, reader_, metadata_,
                      delimited_source(node, metadata_, spelling(metadata_, reader_), trimming(reader_, metadata_)));
}

Column MemoryTable::computed(const Expr& value, const Batch& batch) {
  RowErrors errors;
  return Evaluation(batch, errors)(value);
}

void MemoryTable::load() {
  constexpr size_t read_size = size_t{256} << 10;
  if (is_loaded_ || !file_) return;
  const DelimitedText text = spelling(metadata_, reader_);
  const Schema texts(text.columns());
  const delimited::TextColumns columns{texts.names(), std::vector(texts.size(), true)};
  std::vector<Expr> values;
  size_t next = 0;
  for (const FieldMetadata& field : metadata_.fields) {
    const Expr own = field.auto_filling.empty() ? column_at(texts, next++) : null_of(Type::String);
    values.push_back(for_field(field.name, parse_value(own, field, run_.values, trimming(reader_, metadata_)(field))));
  }
  drop_records();
  read_members(run_.files, *file_, [&](const std::string& name, ByteSource& bytes) {
    delimited::RecordReader reader(bytes, name, text.charset, text.syntax, read_size);
    delimited::read_heading(reader, columns.names, text.header_records);
    const size_t file = run_.origins.add_file(name);
    while (const auto chunk = reader.next(run_.batch_rows)) {
      if (run_.cancelled) throw Cancelled();
      RowErrors errors;
      const Batch raw = delimited::split(*chunk, columns, file, errors);
      const Batch records{raw.rows, Evaluation(raw, errors)(values)};
      if (!errors.empty()) throw first_row_error(raw, errors, run_.origins);
      add(records);
    }
    return true;
  });
  is_loaded_ = true;
}

void MemoryTable::add(const Batch& records) {
  const RowIndex first = ends_.empty() ? 0 : ends_.back();
  if (records.rows >= no_row - first)
    throw invalid("the lookup table has more than the limit of {} records", no_row - 1);
  index(records, first);
  parts_.push_back({records.rows, records.columns});
  ends_.push_back(first + records.rows);
}

// Joining the parts costs as much as the table is large, so a script that puts and gets in turn must not cause it.
Batch MemoryTable::select(const Selection& records, bool is_bulk) {
  if (records.empty()) {
    Batch none;
    for (const Field& field : metadata_.schema()) none.columns.emplace_back(field.type);
    return none;
  }
  if (is_bulk && parts_.size() > 1) {
    parts_ = {concatenate(parts_)};
    ends_ = {ends_.back()};
  }
  if (parts_.size() == 1) return parts_.front().select(records);
  std::vector<Batch> found;
  for (const RowIndex record : records) {
    const size_t part = std::ranges::upper_bound(ends_, record) - ends_.begin();
    found.push_back(parts_[part].slice(record - (ends_[part] - parts_[part].rows), 1));
  }
  return found.size() == 1 ? found.front() : concatenate(found);
}

Batch MemoryTable::find(std::span<const Column> key) { return find_all({1, {key.begin(), key.end()}}).records; }

LookupTable::Matches MemoryTable::find_all(const Batch& keys) {
  const std::scoped_lock lock(mutex_);
  load();
  Matches matches;
  Selection found;
  search(keys, [&](RowIndex key, const Selection& records) {
    matches.keys = key + 1;
    matches.key_rows.insert(matches.key_rows.end(), records.size(), key);
    found.insert(found.end(), records.begin(), records.end());
    return found.size() < 4 * run_.batch_rows;
  });
  matches.records = select(found, keys.rows > 1);
  return matches;
}

void MemoryTable::put(const Batch& records) {
  const std::scoped_lock lock(mutex_);
  load();
  if (records.rows > 0) add(records);
}

Batch MemoryTable::all() {
  const std::scoped_lock lock(mutex_);
  load();
  return select(listed(), true);
}

void MemoryTable::clear() {
  const std::scoped_lock lock(mutex_);
  is_loaded_ = true;
  drop_records();
}

void MemoryTable::drop_records() {
  forget();
  parts_.clear();
  ends_.clear();
}

}  // namespace samovar::clover
