#include "clover/java/level_selector.hpp"

#include "clover/java/user_class.hpp"
#include "clover/text_reading.hpp"
#include "data/column_builder.hpp"

namespace samovar::clover {
namespace {

using java::Object;

Object layout_of(const Metadata& record) {
  const Slots slots(record);
  std::vector<Object> numbers(1, slots.width);
  for (size_t i = 0; i < slots.fields.size(); ++i) {
    numbers.insert(numbers.end(), {slots.fields[i] - record.fields.data(), slots.offsets[i]});
  }
  return numbers;
}

// One selector sees all the files.
struct Selector {
  ~Selector() {
    try {
      if (!levels.is_null()) levels.call("finish");
    } catch (...) {  // NOLINT(bugprone-empty-catch): the run has ended, and nothing depends on this call.
    }
  }

  Object levels;
};

void read_member(const Object& levels, const std::string& name, ByteSource& bytes, RowSink& sink) {
  constexpr size_t chunk_size = size_t{1} << 16;
  const size_t file = sink.ports().run().origins.add_file(name);
  std::string chunk(chunk_size, '\0');
  uint64_t records = 0;
  for (size_t size = 1; size > 0 && sink.room() > 0; sink.report_progress(bytes)) {
    size = bytes.read(chunk.data(), chunk.size());
    try {
      Batch rows = levels.call("cut", {Object::from_bytes({chunk.data(), size})}).batch();
      ColumnBuilder<int64_t> origins(rows.rows);
      for (size_t row = 0; row < rows.rows; ++row) origins.set(row, make_origin(file, ++records));
      rows.origins = origins.finish();
      sink.emit(rows);
    } catch (java::Exception& error) {
      error.message = fmt::format("\"{}\": {}", name, error.message);
      throw;
    }
  }
}

}  // namespace

ReadFile read_selected_records(const NodeContext& node, const ScriptSource& selector, const std::string& charset) {
  const UserClass code(node, selector);
  std::vector<const Metadata*> records;
  std::vector<Object> layouts;
  while (records.size() < node.outputs().size())
    layouts.push_back(layout_of(*records.emplace_back(&node.output(records.size()))));
  const Object kinds = metadata_to_java(records, node.settings());
  return [=, shared = std::make_shared<Selector>()](const InputFile& file, RowSink& sink) {
    const java::StopWhen stop(sink.ports().run().cancelled);
    Object& levels = shared->levels;
    if (levels.is_null()) {
      levels = code.classes.make("samovar.clover.Levels", {code.type, code.attributes, kinds, layouts, charset});
    }
    read_members(sink.ports().run().files, file, [&](const std::string& name, ByteSource& bytes) {
      read_member(levels, name, bytes, sink);
      return sink.room() > 0;
    });
  };
}

}  // namespace samovar::clover
