#pragma once

#include <set>

#include "runner/bound_document.hpp"
#include "runner/record_file.hpp"

namespace samovar {

// What --resume needs to know of a job or a sweep: the documents that it ran, the rows that are done, and a checkpoint
// for each job. It is a private folder under $XDG_STATE_HOME/samovar, named after the document and all that it was
// given, which is removed when the run succeeds. Thread-safe.
class ResumeState {
 public:
  // `rows` are a sweep's parameters. With `resumes`, throws unless there is an unfinished run with the same documents
  // and parameters. Otherwise it forgets such a run, and keeps nothing if it cannot.
  ResumeState(const Session& session, const Request& request, const BoundDocument& document,
              const std::vector<NamedValues>& rows, bool resumes);

  bool is_kept() const;
  // For the documents whose names only the run finds out.
  void note(const XmlDocument& document);
  std::string checkpoint_path(size_t row) const;
  // For its checkpoints.
  const std::string& key() const { return key_; }
  // Before this run.
  bool was_done(size_t row) const { return done_.contains(row); }
  void mark_done(size_t row);
  void remove();

 private:
  struct Seen {
    const XmlDocument* document;
    std::string digest;
  };

  void start();
  void take_up(const std::string& document, const std::string& name_start);
  void append(const Record& record);

  const Session& session_;
  std::string folder_, key_;
  std::optional<RecordFile> manifest_;
  std::set<size_t> done_;
  mutable std::mutex mutex_;
  std::map<std::string, Seen> seen_;
};

}  // namespace samovar
