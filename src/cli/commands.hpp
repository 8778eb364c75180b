#pragma once

#include <string>
#include <vector>

#include "base/log.hpp"
#include "connect/spark_options.hpp"
#include "runner/session_options.hpp"

namespace samovar {
struct Request;
class Session;
}  // namespace samovar

// The commands of `samovar`. Each returns its exit code, and may throw Error.
namespace samovar::cli {

constexpr int exit_failure = 1, exit_usage = 2;

struct Arguments {
  std::string file;
  std::vector<std::string> words;  // The paths to check, or the arguments of a run.
  std::vector<std::pair<std::string, std::string>> parameters;
  std::vector<std::pair<std::string, std::string>> feeds, emits;  // A step and a path.
  std::string arrow_form = "fitted";
  SessionOptions session;
  bool uses_spark = false;
  SparkOptions spark;
  std::string sheet, separator;
  LogLevel level = LogLevel::Basic;
  std::string capture, report, step, repository;
  std::string table, log_folder;  // Of a sweep.
  size_t rows = 20, jobs = 0;
  bool resumes = false, json = false, markdown = false, executes = false;
};

Request request_of(const Arguments& arguments, const Session& session);

int run_command(const Arguments& arguments);
int sweep_command(const Arguments& arguments);
int check_command(const Arguments& arguments);
int preview_command(const Arguments& arguments);
int explain_command(const Arguments& arguments);
int fields_command(const Arguments& arguments);
int sql_command(const Arguments& arguments);
int spark_command(const Arguments& arguments);
int steps_command(const Arguments& arguments);

// Parses the command line and calls one of them.
int samovar_main(int count, char** words);
// The same program under the names of Kettle's.
int pan_main(int count, char** words);
int kitchen_main(int count, char** words);
// And as Clover's runGraph.
int clover_main(int count, char** words);

}  // namespace samovar::cli
