#pragma once

#include "formats/document_format.hpp"

// YAML 1.1 over libyaml, with the types that Kettle's library gives to scalars.
namespace samovar::yaml {

enum class Kind { Null, Boolean, Integer, Float, Time, String, List, Map };

struct Node;
using NodePointer = std::shared_ptr<const Node>;  // An alias shares its anchor's node.

struct Node {
  Kind kind;
  uint64_t line;
  // A boolean or number as Java prints it, so that `yes` is "true" and 0x10 is "16". Others as they were written.
  std::string text;
  int64_t millis = 0;                 // Of a time.
  std::vector<NodePointer> children;  // A map has its keys and values in turn, each key once.
  size_t weight = 1, depth = 1;       // With every alias spelt out: about its bytes, and its levels.

  // Null if it is no map or has no such key.
  const Node* member(std::string_view key) const;
};

// What a scalar without quotes or a tag stands for.
Node plain_scalar(std::string text, uint64_t line);

// Calls `visit` with each document of the text that `read` gives. Throws BadDocument.
void parse(const std::function<size_t(char* out, size_t capacity)>& read, size_t memory_limit,
           const std::function<void(const Node&)>& visit);

// As YAML text again.
std::string dump(const Node& node);

}  // namespace samovar::yaml
