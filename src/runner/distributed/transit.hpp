#pragma once

#include <map>

#include "data/row_layout.hpp"
#include "engine/plan.hpp"
#include "expr/expression.hpp"
#include "runner/distributed/blocks.hpp"

// The two ends of an exchange.
namespace samovar::distributed {

// A row's place is its task, then its number in that task's stream.
constexpr int place_bits = 40;

struct Sending {
  size_t exchange = 0;
  ColumnSet wanted;
  // Computed here, so that the first row to fail is the one that it is in a local run.
  std::vector<Expr> checks;
  std::optional<int64_t> first_place;  // If set, the rows get their places as one more column.
  // Either the task of all rows, or that of each row by its key.
  size_t target = 0;
  Expr key;
  std::function<Selection(const Column& keys, size_t rows)> targets_of;
};

void send(Builder& builder, const Stream& rows, Sending sending, BlockWriter& blocks);

// Keys at even steps through a stream.
struct Sample {
  size_t exchange = 0;
  uint64_t step = 1;
  std::vector<std::string> keys;
};

// Ends the sources after `enough_rows`. `sample` must outlive the run.
void take_sample(Builder& builder, const Stream& rows, Expr key, uint64_t enough_rows, Sample& sample);
// The keys at which each of that many tasks, apart from the first, starts.
std::vector<std::string> range_bounds(const std::vector<Sample>& samples, size_t tasks);

struct Receiving {
  struct Port {
    size_t number;
    RowLayout layout;
  };

  std::vector<std::string> files;
  std::map<size_t, Port> ports;  // By exchange.
  size_t port_count = 1;
  // By the task that sent them: what to add to the file numbers in the rows' origins. May be empty.
  std::vector<int64_t> origin_shifts;
};

// For a stage without inputs.
void emit_received(Ports& ports, const Receiving& receiving);

}  // namespace samovar::distributed
