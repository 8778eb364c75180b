#pragma once

#include "clover/globals.hpp"
#include "clover/script_host.hpp"
#include "expr/keys.hpp"

namespace samovar::clover {

// What a <LookupTable> declares. A type of table adds one file with a LookupKind.
class LookupTable : public ScriptLookup {
 public:
  struct Matches {
    size_t keys = 0;     // How many of the keys it has dealt with; at least one.
    Selection key_rows;  // For each record, in rising order.
    Batch records;
  };
  // A table that never changes, as a stream, and its key. Of records with one key, the last counts.
  struct Contents {
    Stream records;
    Key key;
  };

  // For many keys at once. By default it calls find() for the first.
  virtual Matches find_all(const Batch& keys);
  // For LOOKUP_TABLE_READER_WRITER. By default it throws.
  virtual Batch all();
  // How that component sorts them.
  virtual Key listing_order() const { return {}; }
  virtual void clear() {}
  // Called while a node is bound, for a join that need not hold the table in memory.
  virtual std::optional<Contents> contents(NodeContext& /*node*/) { return std::nullopt; }

  bool may_change = false;  // A node that was bound so far may change it.
};

struct LookupType {
  std::vector<std::string_view> ids;
  std::shared_ptr<LookupTable> (*make)(NodeContext& node, const Declaration& declared);
};
using LookupKind = Catalogue<LookupType>::Entry;

// By id or name. All nodes get the same object.
std::shared_ptr<LookupTable> lookup_table(NodeContext& node, std::string_view name);

// What the attribute `metadata` names. It lives as long as the plan.
const Metadata& metadata_of(const NodeContext& node, const Declaration& declared);

}  // namespace samovar::clover
