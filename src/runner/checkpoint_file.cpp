#include "runner/checkpoint_file.hpp"

#include <filesystem>

#include "runner/sealing.hpp"

namespace samovar {
namespace {

using kettle::Checkpoint;
using kettle::ResultRows;

// A sealed record holds one of the others. Earlier versions wrote those as they are.
enum class Kind { Fields, Rows, Checkpoint, Sealed };

void transfer(Record& record, Format& format) {
  // Names every member, so that a new one cannot be forgotten here.
  auto& [mask, decimal, group, currency, locale, zone, encoding, length, precision, trim, date, number] = format;
  record(mask, decimal, group, currency, locale, zone, encoding, length, precision, trim, date, number);
}

void transfer(Record& record, std::vector<Field>& fields) {
  record.list(fields, [&](Field& field) {
    Ordering& order = field.ordering;
    record(field.name, field.type, order.descending, order.ignore_case, order.collation_locale);
    record.optional(order.collation_strength, [&](int& strength) { record(strength); });
    transfer(record, field.format);
    record.optional(field.unconverted, [&](Format& format) { transfer(record, format); });
  });
}

void transfer(Record& record, Checkpoint& checkpoint, const std::function<void(ResultRows&)>& transfer_rows) {
  for (NamedValues* values : {&checkpoint.variables, &checkpoint.system_variables}) {
    record.list(*values, [&](auto& value) { record(value.first, value.second); });
  }
  record.list(checkpoint.tasks, [&](Checkpoint::Task& task) {
    kettle::Result& result = task.previous;
    auto& [input, output, read, written, updated, rejected, deleted, retrieved] = result.lines;
    record(task.entry, result.is_true, result.errors, result.exit_status, result.entry_nr, result.log_text);
    record(input, output, read, written, updated, rejected, deleted, retrieved);
    record.list(result.files, [&](kettle::ResultFile& file) {
      record(file.path, file.kind, file.origin_document, file.origin, file.comment, file.time.millis);
    });
    transfer_rows(result.rows);
  });
}

Batch unpacked(const Schema& schema, const std::string& bytes) {
  const auto buffer = std::make_shared<Buffer>(bytes.size());
  bytes.copy(buffer->data(), bytes.size());
  std::vector<const char*> rows;
  RowLayout::list_rows({buffer->data(), bytes.size()}, rows);
  return RowLayout(schema.storage_types()).unpack(std::move(rows), buffer);
}

std::string packed(const Schema& schema, const Batch& batch) {
  const RowLayout layout(schema.storage_types());
  const size_t size = layout.packed_size(batch);
  const Buffer buffer(size);
  layout.pack(batch, buffer.data());
  return {buffer.data(), size};
}

}  // namespace

std::optional<Checkpoint> CheckpointFile::load() const {
  std::optional<Checkpoint> latest;
  if (!std::filesystem::exists(path_)) return latest;
  std::vector<std::shared_ptr<Part>> parts;
  RecordFile(path_).read([&](Record& record) {
    Kind kind{};
    record(kind);
    if (kind == Kind::Sealed) {
      std::string bytes;
      record(bytes);
      record = Record(unsealed(bytes, key_));
      record(kind);
    }
    if (kind == Kind::Fields) {
      std::vector<Field> fields;
      transfer(record, fields);
      parts.push_back(std::make_shared<Part>(Schema(std::move(fields)), resources_));
    } else if (kind == Kind::Rows) {
      std::string bytes;
      record(bytes);
      parts.at(parts.size() - 1)->append(unpacked(parts.back()->schema, bytes));
    } else {
      transfer(record, latest.emplace(), [&](ResultRows& rows) {
        std::vector<uint64_t> numbers;
        record.list(numbers, [&](uint64_t& number) { record(number); });
        for (const uint64_t number : numbers) rows.append(ResultRows(parts.at(number)));
      });
    }
  });
  return latest;
}

void CheckpointFile::save(Checkpoint checkpoint) {
  constexpr uint64_t slack = 256 << 10;
  if (has_failed_) return;
  try {
    if (file_ && file_->size() < rewrite_at_) return append(checkpoint);
    written_.clear();
    file_.emplace(path_ + ".new").clear();
    append(checkpoint);
    std::filesystem::rename(path_ + ".new", path_);
    rewrite_at_ = (2 * file_->size()) + slack;
  } catch (const std::exception& error) {
    has_failed_ = true;
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
    resources_.log.write(LogLevel::Minimal, "samovar",
                         fmt::format("--resume would start this job again from START: {}", error.what()));
  }
}

void CheckpointFile::append(Checkpoint& checkpoint) {
  Record record;
  transfer(record(Kind::Checkpoint), checkpoint, [&](ResultRows& rows) {
    std::vector<uint64_t> numbers;
    for (const auto& part : rows.parts()) numbers.push_back(number_of(part));
    record.list(numbers, [&](uint64_t& number) { record(number); });
  });
  append_sealed(record);
}

void CheckpointFile::append_sealed(const Record& record) {
  file_->append(Record()(Kind::Sealed, sealed(record.bytes(), key_)));
}

uint64_t CheckpointFile::number_of(const std::shared_ptr<const Part>& part) {
  const auto [known, is_new] = written_.emplace(part, written_.size());
  if (!is_new) return known->second;
  Record head;
  std::vector<Field> fields(part->schema.begin(), part->schema.end());
  transfer(head(Kind::Fields), fields);
  file_->append(head);
  for (size_t i = 0; i < part->batches.size(); ++i) {
    append_sealed(Record()(Kind::Rows, packed(part->schema, part->batches.read(i))));
  }
  return known->second;
}

}  // namespace samovar
