#pragma once

#include "clover/java/user_class.hpp"
#include "clover/script_run.hpp"

namespace samovar::clover {

// How a component runs a Java class. The loop over its rows is one of the methods of Component.java.
struct JavaWork {
  ctl::RecordPorts ports;
  std::function<void(const java::Object& component)> run;
  ErrorActions actions;
  // For groups: each row's group number, asked in order, and then `at_end` with the number of rows.
  std::function<int64_t(const Batch&, size_t row)> group_of;
  std::function<void(int64_t rows)> at_end;
};

// Returns a stream for each output. There is one input or none.
std::vector<Stream> run_in_java(NodeContext& node, const ScriptSource& source, const std::vector<Stream>& inputs,
                                JavaWork work);

}  // namespace samovar::clover
