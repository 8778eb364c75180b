#pragma once

#include <memory>

namespace samovar {

// Owns an ArrowSchema or an ArrowArray, unless a consumer takes it over first.
template <class Node>
std::shared_ptr<Node> released_at_end(const Node& node) {
  return {new Node(node), [](Node* owned) {
            if (owned->release != nullptr) owned->release(owned);
            delete owned;
          }};
}

}  // namespace samovar
