#pragma once

#include "engine/plan.hpp"
#include "kettle/result.hpp"

// Between streams and the rows that pass from one document to another.
namespace samovar::kettle {

void for_each_batch(const ResultRows& rows, const std::function<void(const Schema&, const Batch&)>& visit);

// The fields are the rows' own; `fallback` serves when there are none. Throws if the rows differ in their types.
Stream read_rows(Builder& builder, const ResultRows& rows, Schema fallback);

// All rows of an input.
ResultRows read_all(Ports& ports, size_t input, const Schema& schema);

// Holds the stream's rows once the plan has run.
std::shared_ptr<const ResultRows> keep_rows(Builder& builder, const Stream& stream);

// Stands for rows whose fields are known only once they exist. The planner binds the steps after it when all other
// steps have ended.
Stream late_rows(Builder& builder, std::shared_ptr<const ResultRows> rows, Schema fallback);
// Those rows, if the stream is from late_rows.
std::shared_ptr<const ResultRows> rows_behind(const Plan& plan, const Stream& stream);

}  // namespace samovar::kettle
