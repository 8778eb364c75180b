#pragma once

#include <atomic>
#include <concepts>

#include "base/error.hpp"
#include "connect/java/installation.hpp"
#include "data/batch.hpp"

// The bridge to the one JVM of the process. Its other half is java/bridge/.
//
//     const java::Classes classes(settings);
//     const java::Object reader = classes.make("samovar.jdbc.Reader", {url, fetch_size});
//     const Batch rows = reader.call("next", {rows_wanted}).batch();
//
// Any thread may call, and Java runs on the calling thread. A call costs a microsecond or two, so pass batches.
namespace samovar::java {

// A reference to a Java object, or null. Copies share it. Only null can be made before the first Classes.
class Object {
 public:
  Object() = default;
  Object(bool value);    // Boolean
  Object(double value);  // Double
  // Long, which an `int` parameter also takes.
  Object(std::integral auto value) : Object(from_integer(static_cast<int64_t>(value))) {}
  Object(std::string_view text);  // String
  Object(const std::string& text) : Object(std::string_view(text)) {}
  Object(const char* text) : Object(std::string_view(text)) {}
  Object(const std::vector<std::string>& texts);     // String[]
  Object(const std::vector<Object>& items);          // Object[]
  Object(const Batch& batch);                        // samovar.bridge.Batch, a copy without the origins
  static Object from_bytes(std::string_view bytes);  // byte[]

  // A samovar.bridge.Callback, which Java calls on any thread, for as long as the result or a copy of it lives. What
  // `function` throws passes through Java as a samovar.bridge.Abort, and is thrown again by the call that entered Java.
  static Object callback(std::function<Object(std::span<const Object> arguments)> function);

  // Calls the one method with this name and number of parameters; it need not be public. The thread's context class
  // loader is that of the Classes which this object came from. Throws Exception or Cancelled.
  Object call(std::string_view method, std::initializer_list<Object> arguments = {}) const;

  bool is_null() const { return reference_ == nullptr; }
  // The object must be of the type that is asked for, and only text() and items() take null.
  bool boolean() const;
  int64_t integer() const;  // Of any Number.
  double number() const;
  std::string text() const;  // toString(), or "".
  std::string bytes() const;
  std::vector<Object> items() const;  // Of an array of objects.
  std::vector<std::string> texts() const;
  Batch batch() const;

 private:
  friend class Classes;
  friend struct Native;

  static Object from_integer(int64_t value);

  std::shared_ptr<void> reference_, loader_;
};

// What Java threw. A samovar.bridge.Failure gives its own kind and message. A missing class and a full heap are
// `environment` errors. Any other is `invalid`, with the class, the message and those of its causes.
struct Exception : Error {
  Exception(Error error, Object thrown) : Error(std::move(error)), thrown(std::move(thrown)) {}

  Object thrown;
};

// The bridge's classes and the user's. Equal class paths share one loader, so making another is cheap.
class Classes {
 public:
  // Starts the JVM if need be, with the home, options, locale and zone of the first settings that succeed.
  explicit Classes(const Settings& settings);

  // Both choose by the number of parameters, as Object::call does. Names are dotted.
  Object make(std::string_view class_name, std::initializer_list<Object> arguments = {}) const;
  Object call(std::string_view class_name, std::string_view static_method,
              std::initializer_list<Object> arguments = {}) const;

 private:
  Object loader_;
};

// While it lives, this thread's calls end when the flag is set: the thread is interrupted, and a target that is a
// samovar.bridge.Cancellable is told. A call that then fails throws Cancelled. Making one costs nothing.
class StopWhen {
 public:
  explicit StopWhen(const std::atomic<bool>& cancelled);
  StopWhen(const StopWhen&) = delete;
  StopWhen& operator=(const StopWhen&) = delete;
  ~StopWhen();

 private:
  const std::atomic<bool>* outer_;
};

}  // namespace samovar::java
