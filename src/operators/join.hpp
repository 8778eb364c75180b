#pragma once

#include "engine/plan.hpp"
#include "expr/keys.hpp"

// Null keys match each other. The two keys of a join have the same types and orderings.
namespace samovar {

struct Side {
  Stream stream;
  Key key;
  bool keeps_unmatched = false;
};

// The left's fields, then the right's, for each pair with equal keys, in the order of the keys. An input that the plan
// does not prove sorted is sorted first.
Stream merge_join(Builder& builder, const Side& left, const Side& right);

// Every pair, with the left as the outer loop.
Stream cross_join(Builder& builder, const Stream& left, const Stream& right);

enum class Duplicates { FirstWins, LastWins };

// Each row of `main`, in order, then the fields of the row of `table` that has its key, then whether there is one.
Stream lookup_join(Builder& builder, const Side& main, const Side& table, Duplicates duplicates);

Schema joined_schema(Schema left, const Schema& right);

}  // namespace samovar
