#include "operators/directory.hpp"

#include <algorithm>
#include <utility>

#include "base/strings.hpp"
#include "data/column_builder.hpp"
#include "formats/utf8_check.hpp"
#include "operators/sequential.hpp"

namespace samovar {
namespace {

std::optional<std::string> value_of(const DirectoryQuery::Attribute& wanted, const ldap::Entry& entry) {
  if (equals_ignoring_case(wanted.name, "dn")) return entry.name.empty() ? std::nullopt : std::optional(entry.name);
  std::vector<std::string> values;
  for (const ldap::Attribute& attribute : entry.attributes) {
    const std::string name = fold_case(attribute.name), own = fold_case(wanted.name);
    // Active Directory gives only a range of a long list.
    if (name.starts_with(own + ";range="))
      throw unsupported("{} has too many values of {} for one answer", shown(entry.name), wanted.name);
    if (name == own || name == own + ";binary") values = attribute.values;
  }
  if (values.empty()) return std::nullopt;
  std::string value = wanted.separator ? join(values, *wanted.separator) : values.front();
  if (wanted.type == Type::String && valid_utf8_size(value) < value.size())
    throw invalid("the attribute {} of {} is not text; read it as binary", wanted.name, shown(entry.name));
  return value;
}

class SearchDirectory final : public Stage {
 public:
  explicit SearchDirectory(DirectoryQuery query) : query_(std::move(query)) {
    for (const auto& attribute : query_.attributes) query_.search.attributes.push_back(attribute.name);
  }

  std::string describe() const override { return "search " + query_.server.url; }

  void run(Ports& ports) override {
    ldap::Directory directory(query_.server, ports.run().cancelled);
    if (!query_.input) return search(directory, query_.search, {1}, ports);
    const std::vector<Expr> texts = {query_.base ? query_.base : constant_text_of(query_.search.base),
                                     query_.filter ? query_.filter : constant_text_of(query_.search.filter)};
    while (const auto parcel = ports.read()) {
      for_each_row(ports, *parcel, texts, [&](size_t row, const std::vector<std::string>& given) {
        ldap::Search own = query_.search;
        own.base = given[0];
        own.filter = given[1];
        search(directory, own, parcel->slice(row, 1), ports);
      });
    }
  }

 private:
  void search(ldap::Directory& directory, ldap::Search request, const Batch& row, Ports& ports) const {
    // Designers let a filter run over several lines.
    std::erase_if(request.filter, [](char c) { return c == '\r' || c == '\n'; });
    std::vector<ldap::Entry> entries;
    bool has_found = false;
    directory.search(request, [&](const ldap::Entry& entry) {
      has_found = true;
      ++ports.counters().input;
      entries.push_back(entry);
      if (entries.size() == ports.run().batch_rows) ports.emit(rows_of(row, std::exchange(entries, {})));
    });
    if (!has_found && query_.keeps_unmatched) entries.emplace_back();
    if (!entries.empty()) ports.emit(rows_of(row, entries));
  }

  Batch rows_of(const Batch& row, const std::vector<ldap::Entry>& entries) const {
    Batch rows = row.select(Selection(entries.size(), 0));
    for (const auto& attribute : query_.attributes) {
      TextBuilder column(entries.size(), attribute.type);
      for (size_t i = 0; i < entries.size(); ++i) {
        const std::optional<std::string> value = value_of(attribute, entries[i]);
        value ? column.set(i, *value) : column.set_null(i);
      }
      rows.columns.push_back(column.finish());
    }
    return rows;
  }

  DirectoryQuery query_;
};

class ChangeDirectory final : public Stage {
 public:
  ChangeDirectory(ldap::Server server, std::vector<Expr> texts, DirectoryChange change)
      : server_(std::move(server)), texts_(std::move(texts)), change_(std::move(change)) {}

  std::string describe() const override { return "change entries at " + server_.url; }
  Effects effects() const override { return {.writes = true}; }
  bool rejects_input_rows() const override { return true; }

  void run(Ports& ports) override {
    ldap::Directory directory(server_, ports.run().cancelled);
    while (const auto parcel = ports.read()) {
      size_t passed = 0;
      for_each_row(ports, *parcel, texts_, [&](size_t row, const std::vector<std::string>& texts) {
        ports.throw_if_cancelled();
        try {
          change_(directory, texts, ports.counters());
        } catch (const Error& error) {
          if (error.kind != ErrorKind::Invalid) throw;
          if (row > passed) ports.emit(parcel->slice(passed, row - passed));
          passed = row + 1;
          fail(parcel->slice(row, 1), error.message, ports);
        }
      });
      if (parcel->rows > passed) ports.emit(parcel->slice(passed, parcel->rows - passed));
    }
  }

 private:
  // Waits, so that a failure that ends the run does so before the next row is applied.
  static void fail(const Batch& row, const std::string& message, Ports& ports) {
    ports.emit_later([row, message](Output& output) {
      output.errors.add(0, message);
      output.subject = row;
    });
    ports.wait_for_downstream();
  }

  const ldap::Server server_;
  const std::vector<Expr> texts_;
  const DirectoryChange change_;
};

}  // namespace

Stream search_directory(Builder& builder, DirectoryQuery query) {
  std::vector<Stream> inputs;
  if (query.input) inputs.push_back(*query.input);
  Schema schema = query.input ? query.input->schema : Schema();
  for (const auto& attribute : query.attributes) schema.append({attribute.name, attribute.type});
  return builder.add(std::make_unique<SearchDirectory>(std::move(query)), inputs, std::move(schema));
}

Stream change_directory(Builder& builder, const Stream& input, ldap::Server server, std::vector<Expr> texts,
                        DirectoryChange change) {
  return builder.add_passing(std::make_unique<ChangeDirectory>(std::move(server), std::move(texts), std::move(change)),
                             input);
}

}  // namespace samovar
