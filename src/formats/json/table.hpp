#pragma once

#include "formats/json/path.hpp"

namespace samovar::json {

struct PathField {
  std::string path;
  // The field gets a second column for JSON's own numbers, so that a mask applies only to strings.
  bool keeps_numbers_apart = false;
};

// How JSON values become rows: a column of text for each path.
//
// Where the paths go through the same lists, such as $.orders[*].id and $.orders[*].to.city, each element is a
// record and gives one row. Otherwise each path gives a list, and the lists are laid side by side.
class Table {
 public:
  struct Rules {
    bool absent_is_null = true;  // An object that lacks a path's last name counts as having null there.
    bool needs_every_path = false;
  };

  Table(std::vector<PathField> fields, Rules rules);

  size_t columns() const { return columns_; }
  // The keys that lead to an array whose elements can be read one at a time, if there is such an array.
  std::optional<std::vector<std::string>> array_keys() const;
  // `has_value` is TableReader's, over a whole document or file. Throws if a needed path had none.
  void check_paths(const std::vector<char>& has_value) const;

 private:
  friend class TableReader;

  // The steps from a record to its fields, with those that they share stored once.
  struct Branch {
    PathStep step;
    std::vector<size_t> fields;  // Those whose paths end here.
    std::vector<Branch> branches;
  };
  struct Target {
    PathField field;
    Path path;
    size_t column;
  };

  void find_records();

  Rules rules_;
  std::vector<Target> targets_;
  size_t columns_ = 0;
  std::optional<Path> records_;
  Branch record_;
};

// Reads values for one thread.
class TableReader {
 public:
  // With `refers`, rows point into the parser's input instead of copying from it.
  TableReader(const Table& table, bool refers) : table_(table), refers_(refers), has_value_(table.targets_.size()) {}

  void read(const Node& document, RowCollector& rows);
  // One element of the array at Table::array_keys.
  void read_element(const Node& element, RowCollector& rows);

  // For each field, whether it had a value other than null.
  std::vector<char>& has_value() { return has_value_; }

 private:
  void read_records(Steps steps, const Node& start, RowCollector& rows);
  void read_branch(const Table::Branch& branch, const Node& node, RowCollector& rows);
  void read_lists(const Node& document, RowCollector& rows);
  void set(size_t field, const Node& value, RowCollector& rows);

  const Table& table_;
  bool refers_;
  std::vector<char> has_value_;
  bool found_value_ = false, found_parent_ = false;  // In the current record.
  std::vector<const Node*> found_, indexed_;
  std::vector<std::vector<const Node*>> lists_;
  std::string scratch_;
};

}  // namespace samovar::json
