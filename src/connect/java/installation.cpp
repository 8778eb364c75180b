#include "connect/java/installation.hpp"

#include <unzip.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/error.hpp"
#include "base/program_folder.hpp"
#include "base/strings.hpp"

namespace samovar::java {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_version = 17;

std::string shell_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

// "" if the folder holds a JVM that the bridge can use.
std::string fault_of(const fs::path& home) {
  constexpr std::string_view key = "JAVA_VERSION=\"";
  std::ifstream release(home / "release");
  for (std::string line; std::getline(release, line);) {
    if (!line.starts_with(key)) continue;
    const std::string version = line.substr(key.size(), line.rfind('"') - key.size());
    if (parse_integer(split(version, ".").at(0)).value_or(oldest_version) < oldest_version) {
      return fmt::format("\"{}\" is Java {}", home.string(), version);
    }
  }
  return is_file(home / "lib/server/libjvm.so") ? "" : fmt::format("\"{}\" has no lib/server/libjvm.so", home.string());
}

std::vector<fs::path> candidate_homes(const Settings& settings) {
  if (!settings.home.empty()) return {settings.home};
  std::vector<fs::path> homes;
  if (const std::string home = shell_variable("JAVA_HOME"); !home.empty()) homes.emplace_back(home);
  for (const std::string& folder : split(shell_variable("PATH"), ":")) {
    if (is_file(folder + "/java")) homes.push_back(fs::canonical(folder + "/java").parent_path().parent_path());
  }
  return homes;
}

std::vector<std::string> jars_in(const std::string& folder) {
  std::vector<std::string> jars;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (equals_ignoring_case(entry.path().extension().string(), ".jar")) jars.push_back(entry.path());
  }
  std::ranges::sort(jars);
  return jars;
}

bool jar_holds(const std::string& jar, const std::string& member) {
  const std::unique_ptr<void, int (*)(unzFile)> archive(unzOpen64(jar.c_str()), unzClose);
  return archive && unzLocateFile(archive.get(), member.c_str(), 1) == UNZ_OK;
}

}  // namespace

Settings read_settings(const std::function<std::string(std::string_view)>& variable, const ValueSettings& values) {
  const auto setting = [&](const char* name) {
    const std::string value = variable(name);
    return value.empty() ? shell_variable(name) : value;
  };
  return {.home = setting("SAMOVAR_JAVA_HOME"),
          .options = setting("SAMOVAR_JAVA_OPTIONS"),
          .class_path = split(setting("SAMOVAR_CLASSPATH"), ":"),
          .values = values};
}

std::string require_java(const Settings& settings) {
  std::string first_fault;
  for (const fs::path& home : candidate_homes(settings)) {
    const std::string fault = fault_of(home);
    if (fault.empty()) return home;
    if (first_fault.empty()) first_fault = fault;
  }
  throw environment(
      "this needs Java {} or later, and {}\n  Install the package default-jre-headless, or set SAMOVAR_JAVA_HOME to "
      "the folder of one.",
      oldest_version, first_fault.empty() ? "there is none in JAVA_HOME or on the PATH" : first_fault);
}

std::vector<std::string> own_jars() {
  const std::string folder = program_folder() + "/java";
  if (!is_file(folder + "/samovar-bridge.jar")) {
    throw environment("\"{}/samovar-bridge.jar\" is missing. Install Samovar again", folder);
  }
  return jars_in(folder);
}

std::vector<std::string> user_class_path(const Settings& settings) {
  std::vector<std::string> entries = settings.class_path, paths;
  entries.insert(entries.end(), {program_folder() + "/lib", program_folder() + "/java/common"});
  for (std::string& entry : entries) {
    if (entry.ends_with("/*")) entry.resize(entry.size() - 2);
    if (std::error_code ignored; !fs::exists(entry, ignored)) continue;
    paths.push_back(fs::absolute(entry));
    for (std::string& jar : jars_in(paths.back())) paths.push_back(std::move(jar));
  }
  return paths;
}

bool has_class(const Settings& settings, const std::string& name) {
  const std::string member = replace_all(name, ".", "/") + ".class";
  return std::ranges::any_of(user_class_path(settings), [&](const std::string& path) {
    return is_file(path) ? jar_holds(path, member) : is_file(fs::path(path) / member);
  });
}

void require_class(const Settings& settings, const std::string& name, std::string_view jar) {
  require_java(settings);
  if (!has_class(settings, name)) throw environment("no jar holds the class {}\n  {}", name, where_jars_go(jar));
}

std::string where_jars_go(std::string_view jar) {
  return fmt::format("Put {} into \"{}/lib\", or name it in SAMOVAR_CLASSPATH.", jar, program_folder());
}

}  // namespace samovar::java
