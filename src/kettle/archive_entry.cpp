#include "kettle/archive_entry.hpp"

#include "base/buffer.hpp"

namespace samovar::kettle {

void Disposal::describe(OptionSet<Disposal>& set) {
  set.add("after", &Disposal::kind, {{"0", Kind::Keep}, {"1", Kind::Delete}, {"2", Kind::Move}})
      .tag("afterzip")
      .tag("afterunzip")
      .lenient()
      .doc("Keeps, deletes or moves the sources; `afterunzip` for Unzip.");
  set.add("movetodirectory", &Disposal::folder).doc("The folder to move them to.");
  set.add("creates_folder", &Disposal::creates_folder)
      .tag("createMoveToDirectory")
      .tag("create_move_to_directory")
      .doc("Creates it; `create_move_to_directory` for Unzip.");
}

void Disposal::prepare(EntryContext& entry) const {
  if (kind != Kind::Move) return;
  if (folder.empty()) throw invalid("it names no folder to move the files to");
  prepare_folder(entry.path(folder), creates_folder, entry);
}

void Disposal::apply(const std::string& path, EntryContext& entry) const {
  if (kind == Kind::Delete) remove_file(entry.files(), path);
  if (kind == Kind::Move) move_file(entry.files(), path, entry.path(folder) + "/" + base_name(path));
}

std::string stamped(StampOptions stamp, const std::string& path, const EntryContext& entry, std::optional<Date> when) {
  stamp.before_extension = true;
  return stamp.applied_to(path, entry.settings(), when);
}

StampOptions unique_stamp(std::string_view separator) {
  return {.uses_mask = true, .mask = fmt::format("{}yyyyddMM_hhmmssSSS", separator)};
}

void copy_bytes(ByteSource& from, ByteSink& to, const EntryContext& entry) {
  samovar::copy_bytes(from, to, [&] { entry.throw_if_stopped(); });
}

}  // namespace samovar::kettle
