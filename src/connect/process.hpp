#pragma once

#include <functional>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

namespace samovar {

struct Command {
  std::vector<std::string> words;  // No shell reads them. A program without a slash is looked for on the PATH.
  std::string folder;
  std::map<std::string, std::string, std::less<>> environment;  // On top of this process's.
  std::string input_file = "/dev/null";
  std::string output_file;  // If set, this existing file gets its standard output.
};

enum class OutputKind { Standard, Errors };
using LineHandler = std::function<void(OutputKind, std::string_view line)>;

// Runs a program to its end, and returns its exit status as a shell would. A request to stop ends it and all that it
// started, and throws Cancelled. A very long line comes in pieces.
int run_process(const Command& command, const LineHandler& on_line, const std::stop_token& stop);

// An executable file that only this user can read, removed on destruction.
class TemporaryScript {
 public:
  TemporaryScript(const std::string& folder, std::string_view text);
  TemporaryScript(const TemporaryScript&) = delete;
  TemporaryScript& operator=(const TemporaryScript&) = delete;
  ~TemporaryScript();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace samovar
