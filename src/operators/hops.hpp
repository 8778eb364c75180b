#pragma once

#include "engine/plan.hpp"

// What hops do with streams. Copying needs no operator: a stream may have many readers.
namespace samovar {

// All rows of the first input, then all of the second, and so on; by arrival if one is endless. Fields match by
// position and take the first input's names. Fields that differ in type are an error if anything reads them.
Stream concatenate(Builder& builder, std::vector<Stream> inputs);

// Deals rows in turn: row n goes to the output `turns[n % turns.size()]`.
std::vector<Stream> distribute(Builder& builder, const Stream& input, std::vector<size_t> turns);

Stream empty_stream(Builder& builder, Schema schema);

}  // namespace samovar
