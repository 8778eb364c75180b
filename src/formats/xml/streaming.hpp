#pragma once

#include "formats/xml/xpath.hpp"

namespace samovar::xml {

// The elements that a document is read in, one at a time. Paths give the same on a tree of one such piece and the start
// tags around it as on the whole document.
struct Pieces {
  std::vector<XPathStep> steps;  // Tests for the elements from the top down to a piece. None: the whole document.
  bool at_any_depth = false;     // The one step may match anywhere. Only outermost matches are pieces.
  bool are_rows = false;         // The loop path selects exactly the pieces.
  bool ignores_prefixes = false;
  bool keeps_surroundings = false;  // All that came before a piece stays, apart from other pieces.
};

// The smallest pieces that hold all that a loop path reads, and all that `fields` read from the nodes that it selects.
Pieces smallest_pieces(const XPath& loop, std::span<const XPath> fields);

// Builds a tree from the events of a document, and calls `visit` with each node that a loop path selects as soon as its
// piece is complete. For any number of documents.
class LoopReader final : public Handler {
 public:
  LoopReader(const XPath& loop, const Pieces& pieces, Tree& tree, const XPathEvaluator& evaluator,
             std::function<void(NodeId)> visit)
      : loop_(loop), pieces_(pieces), tree_(tree), evaluator_(evaluator), visit_(std::move(visit)) {}

  // Calls `parse`, which sends the events here.
  void read(const std::function<void()>& parse);
  // Outside the pieces.
  bool saw_default_namespace() const { return saw_default_namespace_; }

  void start_element(const char* name, const char** attributes) override;
  void end_element() override;
  void text(std::string_view piece) override;
  void cdata(bool starts) override;
  void comment(std::string_view text) override;
  void instruction(std::string_view target, std::string_view data) override;

 private:
  bool keeps() const { return piece_ != 0 || pieces_.steps.empty() || pieces_.keeps_surroundings; }
  bool fits(const XPathStep& step, NodeId element) const;
  void drop_blank_text();
  void visit_all();

  const XPath& loop_;
  const Pieces& pieces_;
  Tree& tree_;
  const XPathEvaluator& evaluator_;
  std::function<void(NodeId)> visit_;
  // Of the open elements down to the piece, and how many of them fit the steps to a piece.
  size_t depth_ = 0, matched_ = 0;
  NodeId piece_ = 0, after_piece_ = 0;
  bool saw_default_namespace_ = false;
};

}  // namespace samovar::xml
