#pragma once

#include "runner/bound_document.hpp"

namespace samovar {

struct Verdict {
  std::string file;
  std::vector<Error> problems;
};

// One cause that keeps documents from running.
struct Blocker {
  ErrorKind kind;
  std::string cause;
  size_t documents = 0;
  size_t blocks_alone = 0;  // Those with no other problem.
};

// What would stop each document from running. A folder stands for the documents in and below it. `request` gives all
// but the path.
std::vector<Verdict> check(const Session& session, const std::vector<std::string>& paths, const Request& request);

// Those that block the most documents come first.
std::vector<Blocker> rank_blockers(const std::vector<Verdict>& verdicts);

}  // namespace samovar
