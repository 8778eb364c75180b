#include "operators/input_files.hpp"

#include "connect/file_facts.hpp"
#include "engine/rejects.hpp"

namespace samovar {

InputFiles one_file(const std::string& path, const std::string& name) {
  return {.description = path, .required = {path}, .list = [=](Ports& /*ports*/) {
            return std::vector{InputFile{path, name}};
          }};
}

InputFiles files_named_by(const Stream& rows, const Expr& name) {
  const auto list = [name](Ports& ports) {
    std::vector<InputFile> files;
    for_each_row(ports, {name}, [&](const Batch& row, const std::vector<std::string>& texts) {
      if (texts[0].empty()) throw invalid("row {} has no file name in {}", files.size() + 1, describe(name));
      files.push_back({ports.run().files.resolve(texts[0]), texts[0], row});
    });
    return files;
  };
  return {.description = "the files named by " + describe(name), .inputs = {rows}, .list = list};
}

void for_each_file(Ports& ports, const InputFiles& files, const std::function<bool(const InputFile&)>& read) {
  const std::vector<InputFile> listed = files.list(ports);
  Counters& counters = ports.counters();
  std::vector<uint64_t> ends;
  ends.reserve(listed.size());
  for (const InputFile& file : listed)
    ends.push_back(counters.bytes_total += facts_of(ports.run().files, file.path).size);
  for (size_t i = 0; i < listed.size(); ++i) {
    ports.throw_if_cancelled();
    if (files.on_read) files.on_read(listed[i].path);
    const bool goes_on = read(listed[i]);
    counters.bytes_done = ends[i];
    if (!goes_on) return;
  }
}

void for_each_row(Ports& ports, const std::vector<Expr>& values,
                  const std::function<void(const Batch&, const std::vector<std::string>&)>& visit) {
  while (const auto parcel = ports.read()) {
    RowErrors errors;
    const std::vector<Column> columns = Evaluation(*parcel, errors)(values);
    if (!errors.empty()) throw first_row_error(*parcel, errors, ports.run().origins);
    std::vector<std::string> texts(columns.size());
    for (size_t row = 0; row < parcel->rows; ++row) {
      for (size_t i = 0; i < columns.size(); ++i) texts[i] = columns[i].view<Text>()[row].view();
      visit(parcel->slice(row, 1), texts);
    }
  }
}

}  // namespace samovar
