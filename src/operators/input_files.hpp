#pragma once

#include "connect/file_facts.hpp"
#include "connect/unpack.hpp"
#include "engine/plan.hpp"
#include "expr/expression.hpp"

namespace samovar {

struct InputFile {
  std::string path;  // Resolved.
  std::string name;  // As the document or a row spelled it.
  Batch row;         // The one input row that named it, if any.
  Packing packing = Packing::None;
  std::function<bool(const std::string& member)> wants_member;  // Of an archive. Unset takes all.
  FileFacts facts;                                              // for_each_file sets them.
  std::optional<std::string> content;                           // Stands for a file. `path` is then only for messages.
  ByteSource* stream = nullptr;                                 // The same, for one that the caller has open.
};

// Calls `read` with the bytes of a file, unpacked, or of each member, and a name for messages, until it returns false.
void read_members(const FileSystem& files, const InputFile& file,
                  const std::function<bool(const std::string& name, ByteSource& bytes)>& read);

// Which files a reading stage reads.
struct InputFiles {
  // Takes some more files. False once it wants no more.
  using Take = std::function<bool(std::vector<InputFile>)>;

  std::string description;
  std::vector<std::string> required;  // For Effects::files_read.
  std::vector<Stream> inputs;         // The stage must be added with these.
  std::function<void(Ports&, const Take&)> list;
  std::function<void(const std::string& path)> on_read;  // May be unset.
};

InputFiles one_file(const std::string& path, const std::string& name);

enum class Pace {
  AllNamesFirst,  // So a step before may still be writing the files.
  AsNamesArrive,
};
// The files that `find` gives for each row, from the texts of `values`. They get that row.
InputFiles files_for_rows(
    const Stream& rows, const std::vector<Expr>& values, Pace pace,
    std::function<std::vector<InputFile>(const FileSystem&, const std::vector<std::string>&)> find);
// `name` is text. A row without one is an error.
InputFiles files_named_by(const Stream& rows, const Expr& name, Pace pace);

// The same list, with `change` applied to each group of files that it gives.
InputFiles changed(InputFiles files, std::function<void(Ports&, std::vector<InputFile>&)> change);
InputFiles packed(InputFiles files, Packing packing);

// Lists the files and calls `read` with each until it returns false. Keeps the counters of bytes, which `read` may
// also advance within its file.
void for_each_file(Ports& ports, const InputFiles& files, const std::function<bool(const InputFile&)>& read);

}  // namespace samovar
