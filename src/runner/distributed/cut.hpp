#pragma once

#include <map>

#include "operators/shape.hpp"

// A plan cut into stages. The tasks of a stage each run its operators on a part of the rows, and a stream's order is
// that of the tasks. Whatever cannot be divided, and all that follows it, is the last stage: one task.
namespace samovar::distributed {

constexpr size_t last_stage = SIZE_MAX;

// Rows on their way from one stage to another.
struct Exchange {
  enum class Kind {
    // Through Spark's shuffle:
    ByRange,  // of the key, in the order of the tasks.
    ByHash,   // of the key. The rows of a first input carry their places.
    Back,     // What those give returns to the task number and the order of the places.
    InTurn,   // Each task that sends has a task of its own to send to.
    // Through a file in the work folder:
    ToAll,
    ToLast,
    Pieces,  // A PieceWriter's, to the last stage.
  };

  bool is_shuffled() const { return kind < Kind::ToAll; }

  Kind kind = Kind::ToLast;
  PortId from;
  size_t from_stage = 0, to_stage = last_stage;
  size_t node = 0, input = 0;  // What reads the rows; for the last stage, the first that does.
};

struct Cut {
  size_t stages() const { return range_parts.size(); }
  // The exchange that brings a node's input, if one does.
  std::optional<size_t> exchange_into(size_t node, size_t input) const;
  std::optional<size_t> exchange_of(Exchange::Kind kind, size_t from_node) const;

  std::vector<size_t> stage_of;  // By node. A stage comes after those that it reads.
  // By stage: how many parts of a sort's key decide a row's task. 0 if its rows are not dealt that way.
  std::vector<size_t> range_parts;
  std::vector<Exchange> exchanges;
  std::vector<std::string> reasons;  // By node: why the last stage starts there.
};

struct CutFacts {
  std::map<size_t, uint64_t> source_bytes;  // By node.
  std::map<size_t, std::string> obstacles;  // Why a node cannot run apart, whatever its shape.
  uint64_t most_table_bytes = 0;            // A lookup table from larger files is shuffled, and not sent to all.
  bool writes_parts = false;
};

Shape shape_of(const Node& node);
// Differs if the node was bound to other values. Nothing if it may give other values each time that it runs.
std::optional<uint64_t> digest_of(const Node& node);

// Whether each task of this node's stage writes a file of its own, given whether the user asked for parts.
bool writes_own_parts(const Node& node, bool are_parts_wanted);

Cut cut_plan(const Plan& plan, const CutFacts& facts);

}  // namespace samovar::distributed
