#include "connect/java/jvm.hpp"

#include <unicode/unistr.h>

#include <array>
#include <map>
#include <mutex>

#include "base/byte_stream.hpp"
#include "connect/java/machine.hpp"
#include "connect/java/packed_batch.hpp"

namespace samovar::java {
namespace {

using Function = std::function<Object(std::span<const Object>)>;

thread_local const std::atomic<bool>* stop_flag = nullptr;
// What a callback threw, on its way through Java.
thread_local std::exception_ptr passing;

// Java knows a callback by a number, so that one which outlives its function finds nothing.
struct Callbacks {
  std::mutex mutex;
  std::map<int64_t, std::shared_ptr<Function>> functions;
  int64_t last = 0;
};
Callbacks& callbacks() {
  static auto* const all = new Callbacks;  // Java's threads may outlive main().
  return *all;
}

}  // namespace

struct Native {
  // The static methods of Bridge.java, and the classes that JNI needs by name.
  struct Entries {
    JNIEnv& env = thread_environment();
    jclass bridge = find("samovar/bridge/Bridge"), object = find("java/lang/Object"), string = find("java/lang/String");
    jmethodID call = entry("call", "(LO;LO;LO;[LO;J)LO;"), describe = entry("describe", "(LO;LO;)LO;"),
              loader = entry("loader", "(LO;)LO;"), callback = entry("callback", "(J)LO;"),
              from_boolean = entry("box", "(Z)LO;"), from_long = entry("box", "(J)LO;"),
              from_double = entry("box", "(D)LO;"), to_long = entry("toLong", "(LO;)J"),
              to_double = entry("toDouble", "(LO;)D"), to_text = entry("toText", "(LO;)LO;"),
              pack = entry("pack", "(LO;)LO;"), unpack = entry("unpack", "(LO;)LO;"), abort = entry("abort", "()V");

    Entries() {
      const std::string signature = spelt_out("(J[LO;)LO;");
      const std::array<JNINativeMethod, 2> natives{{
          {const_cast<char*>("callBack"), const_cast<char*>(signature.c_str()), reinterpret_cast<void*>(call_back)},
          {const_cast<char*>("isSet"), const_cast<char*>("(J)Z"), reinterpret_cast<void*>(is_set)},
      }};
      require(env.RegisterNatives(bridge, natives.data(), natives.size()) == JNI_OK);
    }

    static std::string spelt_out(std::string_view signature) {
      std::string full;
      for (const char letter : signature) full += letter == 'O' ? "java/lang/Object" : std::string(1, letter);
      return full;
    }
    void require(bool is_found) const {
      if (is_found) return;
      env.ExceptionClear();
      throw environment("samovar-bridge.jar does not belong to this program. Install Samovar again");
    }
    jclass find(const char* name) const {
      jclass found = env.FindClass(name);
      require(found != nullptr);
      return static_cast<jclass>(env.NewGlobalRef(found));
    }
    jmethodID entry(const char* name, std::string_view signature) const {
      jmethodID found = env.GetStaticMethodID(bridge, name, spelt_out(signature).c_str());
      require(found != nullptr);
      return found;
    }
  };
  static const Entries& entries() {
    static const Entries found;
    return found;
  }

  template <class Handle = jobject>
  static Handle handle(const Object& object) {
    return static_cast<Handle>(object.reference_.get());
  }

  // Takes the local reference that a JNI function has just returned, or throws what it threw.
  static Object adopt(jobject local, const std::shared_ptr<void>& loader = nullptr) {
    JNIEnv& env = thread_environment();
    check(loader);
    Object object;
    if (local == nullptr) return object;
    object.loader_ = loader;
    object.reference_.reset(env.NewGlobalRef(local),
                            [](jobject global) { thread_environment().DeleteGlobalRef(global); });
    env.DeleteLocalRef(local);
    return object;
  }

  static void check(const std::shared_ptr<void>& loader = nullptr) {
    JNIEnv& env = thread_environment();
    if (env.ExceptionCheck() == JNI_FALSE) return;
    jthrowable local = env.ExceptionOccurred();
    env.ExceptionClear();
    Object thrown = adopt(local, loader);
    if (passing) std::rethrow_exception(std::exchange(passing, nullptr));
    if (stop_flag != nullptr && *stop_flag) throw Cancelled();
    const Object advice = where_jars_go("its jar");
    jobject described =
        env.CallStaticObjectMethod(entries().bridge, entries().describe, handle(thrown), handle(advice));
    if (env.ExceptionCheck() == JNI_TRUE) {
      env.ExceptionClear();
      throw environment("Java is out of memory. Give it more with -Xmx in SAMOVAR_JAVA_OPTIONS");
    }
    const std::vector<Object> parts = adopt(described).items();
    throw Exception({static_cast<ErrorKind>(parts[0].integer()), parts[1].text()}, std::move(thrown));
  }

  template <class... Arguments>
  static Object enter(jmethodID entry, Arguments... arguments) {
    return adopt(thread_environment().CallStaticObjectMethod(entries().bridge, entry, arguments...));
  }

  static Object array(jclass type, std::span<const Object> items) {
    JNIEnv& env = thread_environment();
    Object array = adopt(env.NewObjectArray(items.size(), type, nullptr));
    for (size_t index = 0; index < items.size(); ++index) {
      env.SetObjectArrayElement(handle<jobjectArray>(array), index, handle(items[index]));
    }
    return array;
  }

  // Without a target, `member` is "class#method".
  static Object call(const std::shared_ptr<void>& loader, const Object& target, const Object& member,
                     std::span<const Object> arguments) {
    const Object values = array(entries().object, arguments);
    Object result = adopt(
        thread_environment().CallStaticObjectMethod(entries().bridge, entries().call, loader.get(), handle(target),
                                                    handle(member), handle(values), reinterpret_cast<jlong>(stop_flag)),
        loader);
    // Java code may catch an Abort, but cannot undo it.
    if (passing) std::rethrow_exception(std::exchange(passing, nullptr));
    return result;
  }

  static jobject call_back(JNIEnv* env, jclass /*bridge*/, jlong number, jobjectArray arguments) {
    try {
      std::unique_lock lock(callbacks().mutex);
      const std::shared_ptr<Function> function = callbacks().functions.at(number);
      lock.unlock();
      if (!passing) return env->NewLocalRef(handle((*function)(adopt(env->NewLocalRef(arguments)).items())));
    } catch (...) {
      passing = std::current_exception();
    }
    env->CallStaticVoidMethod(entries().bridge, entries().abort);
    return nullptr;
  }

  static jboolean is_set(JNIEnv* /*env*/, jclass /*bridge*/, jlong flag) {
    return *reinterpret_cast<const std::atomic<bool>*>(flag) ? JNI_TRUE : JNI_FALSE;
  }
};

Object::Object(bool value) : Object(Native::enter(Native::entries().from_boolean, static_cast<jboolean>(value))) {}
Object::Object(double value) : Object(Native::enter(Native::entries().from_double, value)) {}
Object Object::from_integer(int64_t value) { return Native::enter(Native::entries().from_long, jlong{value}); }

Object::Object(std::string_view text) {
  const auto units = icu::UnicodeString::fromUTF8(text);
  *this =
      Native::adopt(thread_environment().NewString(reinterpret_cast<const jchar*>(units.getBuffer()), units.length()));
}

Object::Object(const std::vector<std::string>& texts)
    : Object(Native::array(Native::entries().string, std::vector<Object>(texts.begin(), texts.end()))) {}
Object::Object(const std::vector<Object>& items) : Object(Native::array(Native::entries().object, items)) {}

Object::Object(const Batch& batch) {
  thread_local Buffer buffer;
  const size_t size = pack(batch, buffer);
  const Object block = Native::adopt(thread_environment().NewDirectByteBuffer(buffer.data(), size));
  *this = Native::enter(Native::entries().unpack, Native::handle(block));
}

Object Object::from_bytes(std::string_view bytes) {
  JNIEnv& env = thread_environment();
  Object array = Native::adopt(env.NewByteArray(bytes.size()));
  env.SetByteArrayRegion(Native::handle<jbyteArray>(array), 0, bytes.size(),
                         reinterpret_cast<const jbyte*>(bytes.data()));
  return array;
}

Object Object::callback(Function function) {
  std::unique_lock lock(callbacks().mutex);
  const int64_t number = ++callbacks().last;
  callbacks().functions[number] = std::make_shared<Function>(std::move(function));
  lock.unlock();
  Object result = Native::enter(Native::entries().callback, jlong{number});
  result.reference_ = {Native::handle(result), [number, kept = result](jobject /*handle*/) {
                         std::unique_lock erasing(callbacks().mutex);
                         const auto entry = callbacks().functions.extract(number);
                         erasing.unlock();  // The function may own another callback.
                       }};
  return result;
}

Object Object::call(std::string_view method, std::initializer_list<Object> arguments) const {
  return Native::call(loader_, *this, method, arguments);
}

bool Object::boolean() const { return integer() != 0; }

int64_t Object::integer() const {
  const Native::Entries& entries = Native::entries();
  const jlong value = thread_environment().CallStaticLongMethod(entries.bridge, entries.to_long, Native::handle(*this));
  Native::check();
  return value;
}

double Object::number() const {
  const Native::Entries& entries = Native::entries();
  const jdouble value =
      thread_environment().CallStaticDoubleMethod(entries.bridge, entries.to_double, Native::handle(*this));
  Native::check();
  return value;
}

std::string Object::text() const {
  return is_null() ? "" : Native::enter(Native::entries().to_text, Native::handle(*this)).bytes();
}

std::string Object::bytes() const {
  JNIEnv& env = thread_environment();
  auto* const array = Native::handle<jbyteArray>(*this);
  std::string bytes(env.GetArrayLength(array), '\0');
  env.GetByteArrayRegion(array, 0, bytes.size(), reinterpret_cast<jbyte*>(bytes.data()));
  return bytes;
}

std::vector<Object> Object::items() const {
  if (is_null()) return {};
  JNIEnv& env = thread_environment();
  auto* const array = Native::handle<jobjectArray>(*this);
  std::vector<Object> items(env.GetArrayLength(array));
  for (size_t index = 0; index < items.size(); ++index) {
    items[index] = Native::adopt(env.GetObjectArrayElement(array, index), loader_);
  }
  return items;
}

std::vector<std::string> Object::texts() const {
  std::vector<std::string> texts;
  for (const Object& item : items()) texts.push_back(item.text());
  return texts;
}

Batch Object::batch() const {
  const Object block = Native::enter(Native::entries().pack, Native::handle(*this));
  return unpack(static_cast<const char*>(thread_environment().GetDirectBufferAddress(Native::handle(block))));
}

Classes::Classes(const Settings& settings) {
  start_machine(settings);
  const Object paths = user_class_path(settings);
  loader_ = Native::enter(Native::entries().loader, Native::handle(paths));
}

Object Classes::make(std::string_view class_name, std::initializer_list<Object> arguments) const {
  return call(class_name, "new", arguments);
}

Object Classes::call(std::string_view class_name, std::string_view static_method,
                     std::initializer_list<Object> arguments) const {
  return Native::call(loader_.reference_, {}, fmt::format("{}#{}", class_name, static_method), arguments);
}

StopWhen::StopWhen(const std::atomic<bool>& cancelled) : outer_(std::exchange(stop_flag, &cancelled)) {}
StopWhen::~StopWhen() { stop_flag = outer_; }

}  // namespace samovar::java
