#include "engine/run_context.hpp"

#include "base/error.hpp"
#include "data/batch.hpp"

namespace samovar {

size_t Origins::add_file(std::string name) {
  constexpr size_t most_files = size_t{1} << (63 - origin_line_bits);
  const std::lock_guard lock(mutex_);
  if (files_.size() == most_files) throw invalid("the run reads more than the limit of {} files", most_files);
  files_.push_back(std::move(name));
  return files_.size() - 1;
}

std::string Origins::describe(int64_t origin) const {
  const std::lock_guard lock(mutex_);
  return fmt::format("\"{}\", line {}", files_.at(origin_file(origin)), origin_line(origin));
}

}  // namespace samovar
