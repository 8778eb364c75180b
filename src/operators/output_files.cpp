#include "operators/output_files.hpp"

namespace samovar {

std::unique_ptr<ByteSink> OutputFiles::create(Ports& ports, const std::string& resolved) const {
  if (open) return open(ports);
  std::unique_ptr<ByteSink> file = ports.create_file(resolved, mode);
  if (on_create) on_create(resolved);
  return file;
}

Effects OutputFiles::effects() const {
  Effects effects{.writes = true};
  if (is_named_by_rows || open) return effects;
  effects.files_written = {path({}, 0)};
  if (opens_at_start && !mode.create_folder) effects.folders_needed = {folder_of(path({}, 0))};
  return effects;
}

std::string OutputFiles::describe() const { return is_named_by_rows ? "the files that its rows name" : path({}, 0); }

Workers workers_of(Ports& ports) {
  return {[&ports](std::function<void()> work) { return ports.start(std::move(work)); }, ports.run().threads};
}

void WritingStage::prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) {
  Stage::prune(wanted, needed);
  needed[0] = wanted_ = wanted[0];
  mark_written(needed[0]);
}

void WritingStage::drop_unwanted(Parcel& parcel) const {
  for (size_t i = 0; i < wanted_.size(); ++i) {
    if (!wanted_[i]) parcel.columns[i] = Column(parcel.columns[i].type());
  }
}

void WritingStage::pass_on(Ports& ports, Parcel& parcel) {
  ports.counters().output += parcel.rows;
  parcel.prepared = nullptr;
  ports.emit(std::move(parcel));
}

}  // namespace samovar
