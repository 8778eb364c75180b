#include "operators/input_files.hpp"

#include <utility>

#include "base/text_source.hpp"
#include "operators/sequential.hpp"

namespace samovar {

void read_members(const FileSystem& files, const InputFile& file,
                  const std::function<bool(const std::string&, ByteSource&)>& read) {
  if (file.stream != nullptr) return static_cast<void>(read(file.path, *file.stream));
  if (file.content) {
    TextSource bytes(*file.content);
    read(file.path, bytes);
    return;
  }
  const auto read_member = [&](const std::string& member, ByteSource& bytes) {
    return read(member.empty() ? file.path : file.path + '#' + member, bytes);
  };
  unpack(files, file.path, file.packing, read_member, file.wants_member);
}

InputFiles one_file(const std::string& path, const std::string& name) {
  return {.description = path, .required = {path}, .list = [=](Ports& /*ports*/, const InputFiles::Take& take) {
            take({{path, name}});
          }};
}

InputFiles files_for_rows(
    const Stream& rows, const std::vector<Expr>& values, Pace pace,
    std::function<std::vector<InputFile>(const FileSystem&, const std::vector<std::string>&)> find) {
  const auto list = [values, pace, find = std::move(find)](Ports& ports, const InputFiles::Take& take) {
    std::vector<InputFile> files;
    while (const auto parcel = ports.read()) {
      for_each_row(ports, *parcel, values, [&](size_t row, const std::vector<std::string>& texts) {
        for (InputFile& file : find(ports.run().files, texts))
          files.emplace_back(std::move(file)).row = parcel->slice(row, 1);
      });
      if (pace == Pace::AsNamesArrive && !take(std::exchange(files, {}))) return;
    }
    take(std::move(files));
  };
  return {.description = "the files named by " + describe(values.front()), .inputs = {rows}, .list = list};
}

InputFiles files_named_by(const Stream& rows, const Expr& name, Pace pace) {
  return files_for_rows(rows, {name}, pace, [name](const FileSystem& files, const std::vector<std::string>& texts) {
    if (texts[0].empty()) throw invalid("a row has no file name in {}", describe(name));
    return std::vector{InputFile{files.resolve(texts[0]), texts[0]}};
  });
}

InputFiles changed(InputFiles files, std::function<void(Ports&, std::vector<InputFile>&)> change) {
  files.list = [list = std::move(files.list), change = std::move(change)](Ports& ports, const InputFiles::Take& take) {
    list(ports, [&](std::vector<InputFile> group) {
      change(ports, group);
      return take(std::move(group));
    });
  };
  return files;
}

InputFiles packed(InputFiles files, Packing packing) {
  return changed(std::move(files), [packing](Ports& /*ports*/, std::vector<InputFile>& group) {
    for (InputFile& file : group) file.packing = packing;
  });
}

void for_each_file(Ports& ports, const InputFiles& files, const std::function<bool(const InputFile&)>& read) {
  Counters& counters = ports.counters();
  files.list(ports, [&](std::vector<InputFile> group) {
    for (InputFile& file : group) {
      if (!file.content) file.facts = facts_of(ports.run().files, file.path);
      counters.bytes_total += file.facts.size;
    }
    for (const InputFile& file : group) {
      ports.throw_if_cancelled();
      if (files.on_read && file.facts.exists) files.on_read(file.path);
      const uint64_t end = counters.bytes_done + file.facts.size;
      const bool goes_on = read(file);
      counters.bytes_done = end;
      if (!goes_on) return false;
    }
    return true;
  });
}

}  // namespace samovar
