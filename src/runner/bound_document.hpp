#pragma once

#include "document/xml.hpp"
#include "engine/plan.hpp"
#include "runner/session.hpp"

namespace samovar {

enum class Dialect { Kettle, Clover };

// A document bound into a plan, for one use: a run, a check, a preview or an explanation. Nothing outside has changed.
class BoundDocument {
 public:
  // Never throws for a fault of the document; that goes into problems().
  BoundDocument(const Session& session, const std::string& path, const NamedValues& parameters);

  const std::string& path() const { return path_; }
  Dialect dialect() const { return dialect_; }
  Plan& plan() { return plan_; }
  const Plan& plan() const { return plan_; }
  // The plan may run only if there are none.
  const std::vector<Error>& problems() const { return problems_; }

  // Adds the operators of a capture or a preview, unless there are problems.
  void extend(const std::function<void(Plan&)>& addition);
  // Optimises the plan and looks for the files that it needs. Call it once, last.
  void finish();

 private:
  void bind(const Session& session, const NamedValues& parameters);
  void record_problems(const std::function<void()>& work);

  std::string path_;
  XmlDocument document_;
  Dialect dialect_ = Dialect::Kettle;
  RunContext context_;
  Plan plan_;
  std::vector<Error> problems_;
};

}  // namespace samovar
