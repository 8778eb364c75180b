#pragma once

#include "formats/archive/zip_reader.hpp"

namespace samovar::excel {

// The parts of an .xlsx file. Changes are kept in memory.
class Package {
 public:
  struct Relation {
    std::string id, type, target;  // The type is the last word of its address. The target is a part's name.
  };
  struct Sheet {
    std::string name, part;
    bool is_worksheet;
  };

  // Without a file: a workbook that has no sheets.
  explicit Package(const LocalFile* file);

  // Empty if there is no such part.
  std::string read(const std::string& part) const;
  std::unique_ptr<ByteSource> open(const std::string& part) const;
  bool has(const std::string& part) const;
  std::string& edit(const std::string& part);
  // Leaves a part out of write().
  void remove(const std::string& part) { changed_[part].clear(); }
  // Returns its name, which is `like` with a free number before the extension.
  std::string add_part(const std::string& like, const std::string& type, std::string content);
  std::string content_type(const std::string& part) const;
  // Adds a relation from `part` to each target, and returns their ids.
  std::vector<std::string> relate(const std::string& part, std::string_view type,
                                  const std::vector<std::string>& targets, bool is_external = false);
  void write(ZipWriter& out) const;

  static std::string relations_part(const std::string& part);
  std::vector<Relation> relations(const std::string& part) const;
  // The workbook's part of this type, or "".
  std::string part_of_type(std::string_view type) const;

  std::string workbook;
  std::vector<Sheet> sheets;
  bool is_1904 = false;

 private:
  std::optional<ZipReader> zip_;
  std::map<std::string, std::string> changed_;
};

inline const std::string content_types = "[Content_Types].xml";
constexpr std::string_view xml_declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
constexpr std::string_view sheet_namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
constexpr std::string_view relation_namespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
constexpr std::string_view content_type_start = "application/vnd.openxmlformats-officedocument.spreadsheetml.";

}  // namespace samovar::excel
