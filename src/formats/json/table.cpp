#include "formats/json/table.hpp"

#include <algorithm>

#include "formats/json/filter.hpp"
#include "formats/json/writer.hpp"

namespace samovar::json {
namespace {

using StepKind = PathStep::Kind;

bool picks_members(const Path& path) { return !path.empty() && path.back().names.size() > 1; }

// The steps up to the last one that may select several values.
Steps list_part(const Path& path) {
  size_t size = path.size();
  while (size > 0 && path[size - 1].is_definite()) --size;
  return {path.data(), size};
}

void append_members(std::string& out, const Node& object, const std::vector<std::string>& names, bool absent_is_null) {
  out += '{';
  for (const std::string& name : names) {
    const Node* member = object.member(name);
    if (member == nullptr && !absent_is_null) continue;
    if (out.size() > 1) out += ',';
    append_string(out, name);
    out += member == nullptr ? ":null" : ":";
    if (member != nullptr) append_value(out, *member);
  }
  out += '}';
}

bool has_exponent(std::string_view number) {
  return std::ranges::any_of(number, [](char byte) { return byte > '9'; });
}

}  // namespace

Table::Table(std::vector<PathField> fields, Rules rules) : rules_(rules) {
  for (PathField& field : fields) {
    Path path = parse_path(field.path);
    const size_t column = std::exchange(columns_, columns_ + (field.keeps_numbers_apart ? 2 : 1));
    targets_.push_back({std::move(field), std::move(path), column});
  }
  find_records();
}

void Table::find_records() {
  const Steps shared = targets_.empty() ? Steps() : list_part(targets_.front().path);
  const auto fits = [&](const Target& target) {
    return !picks_members(target.path) && std::ranges::equal(list_part(target.path), shared);
  };
  const auto scans = [](const PathStep& step) { return step.kind == StepKind::Scan; };
  if (!std::ranges::all_of(targets_, fits) || std::ranges::any_of(shared, scans)) return;
  records_.emplace(shared.begin(), shared.end());
  for (size_t i = 0; i < targets_.size(); ++i) {
    Branch* branch = &record_;
    for (const PathStep& step : Steps(targets_[i].path).subspan(shared.size())) {
      const auto known = std::ranges::find(branch->branches, step, &Branch::step);
      branch = known != branch->branches.end() ? &*known : &branch->branches.emplace_back(Branch{step});
    }
    branch->fields.push_back(i);
  }
}

std::optional<std::vector<std::string>> Table::array_keys() const {
  const auto reads_root = [](const PathStep& step) { return step.spelling.find('$') != std::string::npos; };
  if (!records_ || std::ranges::any_of(*records_, reads_root)) return std::nullopt;
  std::vector<std::string> keys;
  for (const PathStep& step : *records_) {
    if (step.kind == StepKind::Wildcard || step.kind == StepKind::Filter) return keys;
    if (step.names.size() != 1) break;
    keys.push_back(step.names.front());
  }
  return std::nullopt;
}

void Table::check_paths(const std::vector<char>& has_value) const {
  for (size_t i = 0; i < targets_.size() && rules_.needs_every_path; ++i) {
    if (has_value[i] != 0) continue;
    throw BadDocument{0, fmt::format("the path {} finds no value. Correct it, or let the step ignore missing paths",
                                     shown(targets_[i].field.path))};
  }
}

void TableReader::set(size_t field, const Node& value, RowCollector& rows) {
  if (value.kind == Kind::Null) return;
  has_value_[field] = 1;
  const Table::Target& target = table_.targets_[field];
  const bool is_apart = value.kind == Kind::Number && target.field.keeps_numbers_apart;
  const size_t column = target.column + (is_apart ? 1 : 0);
  if (value.kind == Kind::String || value.kind == Kind::Boolean || (is_apart && !has_exponent(value.text()))) {
    return refers_ && !value.is_copy ? rows.refer(column, value.text()) : rows.set(column, value.text());
  }
  scratch_.clear();
  if (is_apart) {
    // A mask reads neither "e" nor "+".
    for (const char byte : value.text()) {
      if (byte != '+') scratch_ += byte == 'e' ? 'E' : byte;
    }
  } else if (picks_members(target.path)) {
    append_members(scratch_, value, target.path.back().names, table_.rules_.absent_is_null);
  } else {
    append_value(scratch_, value);
  }
  rows.set(column, scratch_);
}

void TableReader::read_branch(const Table::Branch& branch, const Node& node, RowCollector& rows) {
  for (const size_t field : branch.fields) {
    found_value_ = true;
    set(field, node, rows);
  }
  const std::vector<Table::Branch>& branches = branch.branches;
  if (branches.empty()) return;
  if (node.kind == Kind::Array) {
    for (const Table::Branch& next : branches) {
      indexed_.clear();
      select({&next.step, 1}, node, node, false, indexed_);
      if (!indexed_.empty()) read_branch(next, *indexed_.front(), rows);
    }
  }
  if (node.kind != Kind::Object) return;
  found_parent_ = true;
  // Keys mostly come in the order of the fields, so the search starts after the last match.
  size_t expected = 0;
  for (const Node *key = node.first(), *end = node.next(); key != end; key = key[1].next()) {
    for (size_t tried = 0, i = expected; tried < branches.size(); ++tried) {
      const Table::Branch& next = branches[i];
      i = i + 1 == branches.size() ? 0 : i + 1;
      if (next.step.names.empty() || next.step.names.front() != key->text()) continue;
      if (next.branches.empty() && next.fields.size() == 1) {
        found_value_ = true;
        set(next.fields.front(), key[1], rows);
      } else {
        read_branch(next, key[1], rows);
      }
      expected = i;
      break;
    }
  }
}

void TableReader::read_records(Steps steps, const Node& start, RowCollector& rows) {
  const Path& path = *table_.records_;
  // `.*` mostly runs over the members of an object, not all of which are records.
  const bool keeps_empty = table_.rules_.absent_is_null && !path.empty() &&
                           (path.back().kind != StepKind::Wildcard || !path.back().spelling.empty());
  found_.clear();
  select(steps, start, start, false, found_);
  for (const Node* record : found_) {
    rows.add_row(record->line);
    found_value_ = found_parent_ = false;
    read_branch(table_.record_, *record, rows);
    if (!path.empty() && !found_value_ && !(keeps_empty && found_parent_)) rows.truncate(rows.rows() - 1);
  }
}

void TableReader::read_lists(const Node& document, RowCollector& rows) {
  const std::vector<Table::Target>& targets = table_.targets_;
  lists_.resize(targets.size());
  size_t count = 0, counted = 0;
  for (size_t i = 0; i < targets.size(); ++i) {
    lists_[i].clear();
    select(targets[i].path, document, document, table_.rules_.absent_is_null, lists_[i]);
    if (lists_[i].empty() || lists_[i].size() == count) continue;
    if (count > 0) {
      throw BadDocument{
          document.line,
          fmt::format("the path {} finds {} values and {} finds {}, so they make no rows. Read each "
                      "level of the document in a step of its own",
                      shown(targets[counted].field.path), count, shown(targets[i].field.path), lists_[i].size())};
    }
    count = lists_[i].size();
    counted = i;
  }
  for (size_t row = 0; row < count; ++row) {
    bool is_started = false;
    for (size_t i = 0; i < targets.size(); ++i) {
      const Node* value = lists_[i].empty() ? nullptr : lists_[i][row];
      if (value == nullptr) continue;
      if (!std::exchange(is_started, true)) rows.add_row(value->line);
      set(i, *value, rows);
    }
  }
}

void TableReader::read(const Node& document, RowCollector& rows) {
  if (table_.records_) return read_records(*table_.records_, document, rows);
  read_lists(document, rows);
}

void TableReader::read_element(const Node& element, RowCollector& rows) {
  const Path& path = *table_.records_;
  const auto step = std::ranges::find_if_not(path, &PathStep::is_definite);
  if (!step->filter || step->filter->accepts(element, element)) read_records({step + 1, path.end()}, element, rows);
}

}  // namespace samovar::json
