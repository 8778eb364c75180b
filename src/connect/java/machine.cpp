#include "connect/java/machine.hpp"

#include <iomanip>
#include <mutex>
#include <sstream>
#include <thread>

#include "base/error.hpp"
#include "base/shared_library.hpp"
#include "base/strings.hpp"

namespace samovar::java {
namespace {

std::atomic<JavaVM*> machine = nullptr;
thread_local JNIEnv* entered = nullptr;

std::vector<std::string> options_of(const Settings& settings) {
  // -Xrs leaves Ctrl-C to StopSignals. The JVM and JavaScriptCore each pass on the faults that are not theirs.
  std::vector<std::string> options = {"-Xrs", "-XX:-UsePerfData", "-Djava.awt.headless=true",
                                      "-Djava.class.path=" + join(own_jars(), ":"),
                                      "-Dfile.encoding=" + settings.values.charset};
  const std::vector<std::string> locale = split(settings.values.locale + "__", "_");
  options.push_back("-Duser.language=" + locale.at(0));
  options.push_back("-Duser.country=" + locale.at(1));
  if (!settings.values.zone.empty()) options.push_back("-Duser.timezone=" + settings.values.zone);
  bool names_collector = false;
  std::istringstream words(settings.options);
  for (std::string word; words >> std::quoted(word, '"', '\0');) {
    names_collector |= word.starts_with("-XX:+Use") && word.ends_with("GC");
    options.push_back(word);
  }
  // It starts soonest, and costs least while objects die young.
  if (!names_collector) options.emplace_back("-XX:+UseSerialGC");
  return options;
}

// System.exit(0) must not pass for a run that has finished.
void end_process(jint status) {
  std::fputs("error: Java code called System.exit, which ended the run\n", stderr);
  std::_Exit(status == 0 ? EXIT_FAILURE : status);
}

struct Attachment {
  Attachment() {
    if (machine.load()->AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&entered), nullptr) != JNI_OK) {
      throw environment("the JVM has no room for another thread");
    }
  }
  ~Attachment() {
    machine.load()->DetachCurrentThread();
    entered = nullptr;
  }
};

}  // namespace

void start_machine(const Settings& settings) {
  static std::mutex mutex;
  static bool has_failed = false;  // A process gets one try.
  const std::lock_guard lock(mutex);
  if (machine != nullptr) return;
  const std::string home = require_java(settings);
  std::vector<std::string> words = options_of(settings);
  const SharedLibrary library((home + "/lib/server/libjvm.so").c_str(), "default-jre-headless");
  SAMOVAR_IMPORT(JNI_CreateJavaVM);
  std::vector<JavaVMOption> options;
  for (std::string& word : words) options.push_back({word.data(), nullptr});
  options.push_back({const_cast<char*>("exit"), reinterpret_cast<void*>(end_process)});
  JavaVMInitArgs arguments{JNI_VERSION_10, static_cast<jint>(options.size()), options.data(), JNI_FALSE};
  // The JVM cannot guard the stack of a process's first thread well, so it starts on another.
  std::thread([&] {
    JavaVM* created = nullptr;
    void* environment = nullptr;
    has_failed = has_failed || JNI_CreateJavaVM(&created, &environment, &arguments) != JNI_OK;
    if (has_failed) return;
    created->DetachCurrentThread();
    machine = created;
  }).join();
  if (has_failed) throw environment("the Java in \"{}\" does not start. Check SAMOVAR_JAVA_OPTIONS", home);
}

JNIEnv& thread_environment() {
  // A thread that Java started is in already.
  if (entered == nullptr && machine.load()->GetEnv(reinterpret_cast<void**>(&entered), JNI_VERSION_10) != JNI_OK) {
    thread_local std::optional<Attachment> attachment;
    attachment.emplace();
  }
  return *entered;
}

}  // namespace samovar::java
