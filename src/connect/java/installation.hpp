#pragma once

#include <functional>
#include <string>
#include <vector>

#include "data/value_settings.hpp"

// Where Java and the user's jars are. Nothing here starts a JVM, so `check` may call all of it.
namespace samovar::java {

struct Settings {
  std::string home;                     // SAMOVAR_JAVA_HOME
  std::string options;                  // SAMOVAR_JAVA_OPTIONS
  std::vector<std::string> class_path;  // SAMOVAR_CLASSPATH. A document may add its own jars and folders.
  ValueSettings values;                 // For the JVM's default locale, zone and charset.
};

// A setting is a variable of the run or else of the shell. `variable` gives "" for one that is unset.
Settings read_settings(const std::function<std::string(std::string_view)>& variable, const ValueSettings& values);
template <class Variables>
Settings settings_of(const Variables& variables, const ValueSettings& values) {
  return read_settings([&](std::string_view name) { return variables.get(name); }, values);
}

// The folder of a Java that is new enough. Throws an `environment` error that says what to install.
std::string require_java(const Settings& settings);

// The jars that come with the program. Throws an `environment` error if the bridge's own is missing.
std::vector<std::string> own_jars();
// The class path, lib/ beside the program, and the common libraries that come with it. A folder stands for the classes
// and for the jars in it.
std::vector<std::string> user_class_path(const Settings& settings);

// Whether the user's class path holds a class such as "org.h2.Driver".
bool has_class(const Settings& settings, const std::string& name);
// As require_java. Also throws if the class is missing, and says where to put `jar`, such as "Oracle's ojdbc11.jar".
void require_class(const Settings& settings, const std::string& name, std::string_view jar);
// The sentence that says where jars go.
std::string where_jars_go(std::string_view jar);

}  // namespace samovar::java
