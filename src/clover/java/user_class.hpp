#pragma once

#include "clover/ctl/program.hpp"
#include "clover/script_source.hpp"
#include "connect/java/jvm.hpp"

namespace samovar::clover {

// A node's Java class, compiled or loaded while the node is bound.
struct UserClass {
  // The source's form is not a script. `ports` give the types of the fields that the form of 2007 names.
  UserClass(const NodeContext& node, const ScriptSource& source, const ctl::RecordPorts& ports = {});

  java::Classes classes;
  java::Object type;
  std::vector<std::string> attributes;  // The node's, names and values in turn.
  std::optional<std::string> text;      // Unless it came compiled.
};

// For DataRecordMetadata.java. Null gives null.
java::Object metadata_to_java(const Metadata* record, const ValueSettings& settings);
java::Object metadata_to_java(const std::vector<const Metadata*>& records, const ValueSettings& settings);

}  // namespace samovar::clover
