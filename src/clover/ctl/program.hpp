#pragma once

#include <deque>

#include "clover/ctl/library.hpp"
#include "expr/source_text.hpp"

// A script after parsing and type checking.
namespace samovar::clover {
class NodeContext;
}

namespace samovar::clover::ctl {

struct ScriptType {
  // A list's or a map's items, and a map's keys. Any where that is not known.
  const ScriptType& item() const;
  const ScriptType& key() const;
  std::string name() const;

  Kind kind = Kind::Any;
  std::vector<ScriptType> parts;  // The item's type, then the key's.
  const Metadata* metadata = nullptr;
  int scale = 0;  // Of a decimal variable of TL.
};

ScriptType type_of_field(const FieldMetadata& field);

// With the parts that each has.
enum class Op {
  Constant,
  Variable,
  Field,      // record
  Item,       // list, map, record or bytes; index or key, which TL leaves out to append
  Call,       // arguments of a builtin
  Invoke,     // arguments of the script's own function
  Assign,     // variable, field or item; value
  Choose,     // condition, value if true, value if false
  Otherwise,  // value, value if that fails
  Block,      // statements
  If,         // condition, statement, statement
  Loop,       // condition, body, update
  ForEach,    // variable, collection, body
  Switch,     // assignment of the subject, then cases and statements
  Case,       // condition, unless it is the default
  Try,        // body, handler, perhaps a variable for the message
  Break,
  Continue,
  Return,  // value
};

struct Source {
  Source(std::string name, std::string content)
      : name(std::move(name)), content(std::move(content)), text(this->content) {}

  std::string name, content;  // A file's name, or "".
  SourceText text;
};

struct Function;

struct Node {
  // `line 2, column 7: message`
  Error located(Error error) const;

  Op op = Op::Block;
  ScriptType type{Kind::Void};
  std::vector<Node> parts;
  size_t slot = 0;          // Of a variable, a field, or the room for a result.
  bool is_global = false;   // The slot is not in the function's frame.
  bool is_postfix = false;  // An Assign gives the old value; a Loop tests after its body; a Field of null is null.
  bool changes_variables = false;
  Value value;
  const Builtin* builtin = nullptr;
  std::string nulls;  // See apply().
  std::shared_ptr<void> data;
  size_t site = 0;
  const Function* function = nullptr;
  const Source* source = nullptr;
  size_t position = 0, depth = 0;
};

struct Function {
  std::string name;
  std::vector<ScriptType> parameters;  // They have the first slots.
  ScriptType result;
  Node body;
  size_t slots = 0;
};

// By port; null where there is no edge.
struct RecordPorts {
  std::vector<const Metadata*> inputs, outputs;
};

struct Program {
  Program(Language language, Version version, const ValueSettings& settings, RecordPorts ports);

  // The first globals are the input records, and then the output records.
  size_t output_slot(size_t port) const { return ports.inputs.size() + port; }
  bool is_port(const Node& node) const {
    return node.op == Op::Variable && node.is_global && node.slot < output_slot(ports.outputs.size());
  }
  // Null if there is none that takes so many arguments. A function of TL takes any number.
  const Function* find(std::string_view name, size_t arguments = 0) const;

  Environment environment;
  RecordPorts ports;
  std::deque<Source> sources;
  Function top_level;
  std::deque<Function> functions;
  std::vector<bool> varies;  // For each global: whether a function other than init and preExecute assigns it.
  std::vector<std::vector<bool>> fields_read;  // For each input.
  size_t sites = 0;
};

// Both throw for the first error, with its line and column. `node` gives the sequences, lookup tables and so on, and
// may be null.
void compile_script(Program& program, std::string name, std::string text, NodeContext* node);
// The expression becomes the function "expression". `variables` become the globals after the records.
void compile_expression(Program& program, std::string text, NodeContext* node,
                        std::span<const std::pair<std::string, ScriptType>> variables = {});

}  // namespace samovar::clover::ctl
