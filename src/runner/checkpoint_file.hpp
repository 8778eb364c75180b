#pragma once

#include "kettle/job_run.hpp"
#include "runner/record_file.hpp"

namespace samovar {

// The latest checkpoint of one job. Saving is one small write: result rows are written once, however many checkpoints
// refer to them, and the file is rewritten only when most of it is out of date.
class CheckpointFile {
 public:
  CheckpointFile(std::string path, std::string key, const Resources& resources)
      : path_(std::move(path)), key_(std::move(key)), resources_(resources) {}

  std::optional<kettle::Checkpoint> load() const;
  // A job does not fail for want of a checkpoint. It is logged, and the job would start again from START.
  void save(kettle::Checkpoint checkpoint);

 private:
  using Part = kettle::ResultRows::Part;

  void append(kettle::Checkpoint& checkpoint);
  void append_sealed(const Record& record);
  uint64_t number_of(const std::shared_ptr<const Part>& part);

  std::string path_, key_;
  const Resources& resources_;
  std::optional<RecordFile> file_;
  uint64_t rewrite_at_ = 0;
  std::map<std::weak_ptr<const Part>, uint64_t, std::owner_less<>> written_;
  bool has_failed_ = false;
};

}  // namespace samovar
