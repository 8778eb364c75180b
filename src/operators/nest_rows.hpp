#pragma once

#include "engine/plan.hpp"
#include "expr/expression.hpp"
#include "formats/tree_output.hpp"

namespace samovar {

// A document with holes for the rows of several inputs.
struct TreeTemplate {
  // A fixed text, or one of an input's texts in its current row.
  struct Piece {
    std::string text;
    std::optional<size_t> input;
    size_t column = 0;
  };
  struct Value {
    std::vector<Piece> pieces;  // It is null if all of them are.
    bool is_literal = false;
  };
  struct Attribute {
    Value name, value;
    bool stays = false;  // A null is written as empty text.
  };
  // Once for each row of an input whose key is that of the current row of the loop above.
  struct Loop {
    size_t input;
    std::vector<size_t> key;
    std::vector<Piece> parent_key;
  };

  Value name, value;
  std::optional<Loop> loop;  // For an array, it repeats the content. Otherwise the element.
  bool is_array = false, is_hidden = false, stays = false;
  std::vector<Attribute> attributes;
  std::vector<TreeTemplate> children;
};

struct Nesting {
  std::vector<Stream> inputs;
  std::vector<std::vector<Expr>> texts;  // For each input.
  TreeTemplate tree;
  std::function<std::unique_ptr<TreeOutput>()> make_output;
  // These make a document for so many rows of the first loop at a time, or for its rows with equal texts there.
  uint64_t rows_in_document = 0;
  std::vector<size_t> document_key;
};

// The input of the first loop. Unless another loop has it too, it is not held in memory, as the other inputs are.
std::optional<size_t> main_input(const TreeTemplate& tree);

// Rows whose last field is the next piece of the document or, if there are several documents, a whole one. The fields
// before it are those of the main input, with the document's first row.
Stream nest_rows(Builder& builder, Nesting nesting);

}  // namespace samovar
