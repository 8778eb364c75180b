#pragma once

#include "clover/component.hpp"

// What a script reaches outside its records. Several nodes may call one object at once, each from its own thread and
// only while the graph runs. A single value is a constant column.
namespace samovar::clover {

class ScriptSequence {
 public:
  virtual ~ScriptSequence() = default;

  virtual int64_t next() = 0;
  virtual int64_t current() = 0;
  virtual void reset() = 0;
};

class ScriptLookup {
 public:
  virtual ~ScriptLookup() = default;

  virtual const Metadata& metadata() const = 0;
  // The types of the values that find() takes. Empty if it takes any, as a query's parameters do.
  virtual std::vector<Type> key_types() const = 0;
  // The records with this key, in the order in which `get` and `next` give them.
  virtual Batch find(std::span<const Column> key) = 0;
  virtual void put(const Batch& records) = 0;
};

class ScriptEntry {
 public:
  virtual ~ScriptEntry() = default;

  // Its type and container.
  virtual const FieldMetadata& metadata() const = 0;
  virtual Column get() = 0;
  virtual void set(Column value) = 0;
};

// Called while a node is bound, with an id or a name. They throw if the graph has no such thing.
std::shared_ptr<ScriptSequence> script_sequence(NodeContext& node, std::string_view name);
std::shared_ptr<ScriptLookup> script_lookup(NodeContext& node, std::string_view name);
// An entry of the dictionary.
std::shared_ptr<ScriptEntry> script_entry(NodeContext& node, std::string_view name);

}  // namespace samovar::clover
