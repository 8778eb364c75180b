#pragma once

#include "clover/record_keys.hpp"

// What the components that match the records of input port 0, the master, with those of the slave ports have in common.
namespace samovar::clover {

struct KeyPair {
  KeyFields master, slave;
};

// One for each slave, from lists between "#" of "master=slave" or of a name that both have. A slave without a list
// takes the first. `slave_key` overrules the slaves' fields.
std::vector<KeyPair> paired_keys(const NodeContext& node, const InputField& key, const InputField& slave_key);
// The same where lists without "=" are the master's and then each slave's.
std::vector<KeyPair> listed_keys(const NodeContext& node, const InputField& key, const InputField& slave_key);

struct Sides {
  Side master, slave;
};

// Gives the two keys the same types, and the master's orderings. Throws if they cannot be compared.
void match_keys(const NodeContext& node, Key& master, Key& slave);
// For a merge: in the order of the master's fields, or of `locale`.
Sides sides_in_order(const NodeContext& node, const KeyPair& keys, size_t port, const std::string& locale = {},
                     int strength = 2);
// For a hash table: text is equal only if it is the same.
Sides sides_by_value(const NodeContext& node, const KeyPair& keys, size_t port);

Side without_null_keys(NodeContext& node, Side side);
// Changes the keys so that a null matches nothing, and keeps the records.
void keep_nulls_apart(Sides& sides);

struct Intersection {
  Stream master_only, slave_only;  // The records of ports 0 and 1.
  Stream pairs;                    // One of each, side by side.
};
// The sides may have more fields after their records'.
Intersection intersect(NodeContext& node, Sides sides);

// The fields of each input port in turn, from where `offsets` says that they start in `rows`, or nulls.
Stream side_by_side(NodeContext& node, const Stream& rows, const std::vector<std::optional<ColumnIndex>>& offsets);
std::vector<const Metadata*> input_records(const NodeContext& node);

enum class JoinType { Unset, Inner, LeftOuter, FullOuter };

struct JoinOptions {
  InputField key, slave_key;
  JoinType named_type = JoinType::Unset;
  bool is_left_outer = false, is_full_outer = false;

  static void describe(OptionSet<JoinOptions>& set);
  JoinType type() const;
};

}  // namespace samovar::clover
