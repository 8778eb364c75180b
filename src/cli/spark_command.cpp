#include <thread>

#include "base/stop_signals.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "connect/spark.hpp"

namespace samovar::cli {

int spark_command(const Arguments& arguments) {
  const StopSignals signals;
  Console console(arguments.level);
  const SparkApplication application(arguments.spark.master, arguments.spark.settings, console.log(), signals.token());
  print(stdout, application.address() + '\n');
  std::fflush(stdout);
  console.write("Give that to runs as their --master. Ctrl-C ends the application.\n");
  while (!signals.token().stop_requested() && !application.has_ended())
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  if (!signals.token().stop_requested()) throw environment("the Spark application has ended");
  return 0;
}

}  // namespace samovar::cli
