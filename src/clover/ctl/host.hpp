#pragma once

#include "clover/ctl/checker.hpp"

namespace samovar::clover::ctl {

// Makes the nodes that reach a graph's sequences, lookup tables and dictionary.
class Host {
 public:
  // `node` may be null, and then there is nothing to reach.
  Host(Checker& checker, NodeContext* node) : checker_(checker), node_(node) {}

  NodeContext& node() const;
  // The record with this name or id.
  const Metadata* find_metadata(std::string_view name) const;

  // `method` is next, current or reset.
  Node sequence(std::string_view name, std::string_view method, Kind kind);
  // `method` is get, next, count or put, or TL's found.
  Node lookup(const std::string& name, std::string_view method, std::vector<Node> arguments);
  Node read_entry(std::string_view name);
  // `entry` is what read_entry gave.
  Node write_entry(const Node& entry, Node value);
  static bool is_entry(const Node& node);

 private:
  Checker& checker_;
  NodeContext* node_;
  std::map<const void*, std::shared_ptr<void>> cursors_;  // By table.
};

}  // namespace samovar::clover::ctl
