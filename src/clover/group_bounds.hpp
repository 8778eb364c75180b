#pragma once

#include "clover/component.hpp"
#include "expr/keys.hpp"

namespace samovar::clover {

// Finds where the groups of a stream start, and checks the order of their keys. It sees each row once, in order.
class GroupBounds {
 public:
  enum class Order { Ascending, Descending, Either, Ignored };  // Either: the one that the first change shows.

  // `key` lists the fields, each perhaps with its own order, as in `a(a);b(d)`. With `is_one_key` the fields share
  // one order. If nulls are not equal, a row with one in its key is a group of its own.
  GroupBounds(const NodeContext& node, const InputField& key, Order order, bool is_one_key, bool nulls_are_equal);

  // Whether the row starts a group. Throws if it is out of order.
  bool starts_group(const Batch& batch, size_t row);
  // Of the row that was seen last.
  const std::string& key() const { return key_; }
  bool is_lone() const { return is_lone_; }

 private:
  struct Part {
    Expr encoded;
    Order order;
    Column column;
    std::string last;
  };

  std::vector<Part> parts_;
  Expr is_lone_row_;
  Column lone_rows_;
  std::string key_, names_;
  bool is_first_ = true, is_lone_ = false;
};

}  // namespace samovar::clover
