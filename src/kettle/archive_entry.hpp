#pragma once

#include "kettle/entry_files.hpp"
#include "kettle/name_stamp.hpp"

// What the Zip and Unzip entries have in common.
namespace samovar::kettle {

// What becomes of a source once it is packed or unpacked.
struct Disposal {
  enum class Kind { Keep, Delete, Move };

  Kind kind = Kind::Keep;
  FilePath folder;
  bool creates_folder = false;

  static void describe(OptionSet<Disposal>& set);
  // Before any work: throws if there is no folder to move to.
  void prepare(EntryContext& entry) const;
  void apply(const std::string& path, EntryContext& entry) const;
};

// The date goes before the extension.
std::string stamped(StampOptions stamp, const std::string& path, const EntryContext& entry,
                    std::optional<Date> when = {});
// The stamp of "a unique name", with Kettle's order of day and month.
StampOptions unique_stamp(std::string_view separator);

void copy_bytes(ByteSource& from, ByteSink& to, const EntryContext& entry);

}  // namespace samovar::kettle
