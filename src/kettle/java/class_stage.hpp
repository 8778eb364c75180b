#pragma once

#include "connect/java/jvm.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {

// One copy of a User Defined Java Class step, as it is bound.
struct ClassPlan {
  java::Classes java;
  java::Object classes;  // samovar.kettle.UserClasses
  // Tags and their values in turn.
  std::vector<std::string> parameters, info_steps, target_steps;
  std::vector<std::pair<std::string, Stream>> sources;  // Each with the step that it comes from; the info steps last.
  std::vector<std::string> targets;                     // The steps that get a port of their own.
  Schema input, output;
  bool clears_fields, distributes, has_effects;
  bool rejects_input;  // Error rows have the fields of the first source, not those of the output.
};

// The first stream has every row, and one for each target follows.
std::vector<Stream> run_class(StepContext& step, ClassPlan plan);

}  // namespace samovar::kettle
