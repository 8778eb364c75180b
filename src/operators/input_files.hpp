#pragma once

#include "engine/plan.hpp"
#include "expr/expression.hpp"

namespace samovar {

struct InputFile {
  std::string path;  // Resolved.
  std::string name;  // As the document or a row spelled it.
  Batch row;         // The one input row that named it, if any.
};

// A field that is the same in all the rows of a file.
struct FileField {
  Field field;
  std::function<Column(const InputFile&)> value;  // A constant.
};

// Which files a reading stage reads.
struct InputFiles {
  std::string description;
  std::vector<std::string> required;  // For Effects::files_read.
  std::vector<Stream> inputs;         // The stage must be added with these.
  std::function<std::vector<InputFile>(Ports&)> list;
  std::function<void(const std::string& path)> on_read;  // May be unset.
};

InputFiles one_file(const std::string& path, const std::string& name);
// `name` is text, computed from each row. A row without a name is an error.
InputFiles files_named_by(const Stream& rows, const Expr& name);

// Lists the files and calls `read` with each until it returns false. Keeps the counters of bytes, which `read` may
// also advance within its file.
void for_each_file(Ports& ports, const InputFiles& files, const std::function<bool(const InputFile&)>& read);

// Calls `visit` with each row of input 0, and the texts that `values` give for it. A null is "".
void for_each_row(Ports& ports, const std::vector<Expr>& values,
                  const std::function<void(const Batch& row, const std::vector<std::string>& texts)>& visit);

}  // namespace samovar
