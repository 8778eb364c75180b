#include "connect/javascript.hpp"

#include <JavaScriptCore/JavaScript.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "base/byte_stream.hpp"
#include "base/error.hpp"
#include "base/shared_library.hpp"

// Exported, but declared in a header that is not installed.
extern "C" void JSContextGroupSetExecutionTimeLimit(JSContextGroupRef group, double seconds,
                                                    bool (*should_end)(JSContextRef, void*), void* data);

namespace samovar::js {
namespace {

constexpr double seconds_between_checks = 0.1;

struct Api {
  SharedLibrary library{"libjavascriptcoregtk-4.1.so.0", "libjavascriptcoregtk-4.1-0"};
  SAMOVAR_IMPORT(JSContextGetGroup);
  SAMOVAR_IMPORT(JSContextGroupCreate);
  SAMOVAR_IMPORT(JSContextGroupRelease);
  SAMOVAR_IMPORT(JSContextGroupSetExecutionTimeLimit);
  SAMOVAR_IMPORT(JSEvaluateScript);
  SAMOVAR_IMPORT(JSGlobalContextCreateInGroup);
  SAMOVAR_IMPORT(JSGlobalContextRelease);
  SAMOVAR_IMPORT(JSObjectCallAsFunction);
  SAMOVAR_IMPORT(JSObjectGetProperty);
  SAMOVAR_IMPORT(JSObjectGetPropertyAtIndex);
  SAMOVAR_IMPORT(JSObjectGetTypedArrayByteLength);
  SAMOVAR_IMPORT(JSObjectGetTypedArrayByteOffset);
  SAMOVAR_IMPORT(JSObjectGetTypedArrayBytesPtr);
  SAMOVAR_IMPORT(JSObjectMake);
  SAMOVAR_IMPORT(JSObjectMakeArray);
  SAMOVAR_IMPORT(JSObjectMakeError);
  SAMOVAR_IMPORT(JSObjectMakeFunctionWithCallback);
  SAMOVAR_IMPORT(JSObjectMakeTypedArray);
  SAMOVAR_IMPORT(JSObjectSetProperty);
  SAMOVAR_IMPORT(JSObjectSetPropertyAtIndex);
  SAMOVAR_IMPORT(JSStringCreateWithCharacters);
  SAMOVAR_IMPORT(JSStringCreateWithUTF8CString);
  SAMOVAR_IMPORT(JSStringGetCharactersPtr);
  SAMOVAR_IMPORT(JSStringGetLength);
  SAMOVAR_IMPORT(JSStringRelease);
  SAMOVAR_IMPORT(JSValueGetType);
  SAMOVAR_IMPORT(JSValueMakeBoolean);
  SAMOVAR_IMPORT(JSValueMakeNull);
  SAMOVAR_IMPORT(JSValueMakeNumber);
  SAMOVAR_IMPORT(JSValueMakeString);
  SAMOVAR_IMPORT(JSValueProtect);
  SAMOVAR_IMPORT(JSValueToBoolean);
  SAMOVAR_IMPORT(JSValueToNumber);
  SAMOVAR_IMPORT(JSValueToStringCopy);
  SAMOVAR_IMPORT(JSValueUnprotect);
};

const Api& api() {
  static const Api loaded;
  return loaded;
}

// A heap with its compiled code. One that was used briefly is kept for the next context, which then need not parse the
// same modules again. Contexts share no values through it.
class Machine {
 public:
  Machine() {
    const std::lock_guard lock(mutex);
    if (idle_count > 0) group = idle.at(--idle_count);
    if (group == nullptr) group = api().JSContextGroupCreate();
  }
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() {
    std::unique_lock lock(mutex);
    if (is_sound && idle_count < idle.size() && std::chrono::steady_clock::now() - start_ < std::chrono::seconds(1)) {
      idle[idle_count++] = group;
    } else {
      lock.unlock();
      api().JSContextGroupRelease(group);
    }
  }

  JSContextGroupRef group = nullptr;
  bool is_sound = true;

 private:
  static inline std::mutex mutex;
  static inline std::array<JSContextGroupRef, 8> idle{};
  static inline size_t idle_count = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

using String = std::unique_ptr<OpaqueJSString, void (*)(JSStringRef)>;

String owned(JSStringRef string) { return {string, api().JSStringRelease}; }

// Only the C string gives a string of one byte a character, on which scripts run faster.
String string_of(std::string_view text) {
  bool is_plain = true;
  for (const char byte : text) is_plain &= static_cast<signed char>(byte) > 0;
  if (is_plain) return owned(api().JSStringCreateWithUTF8CString(std::string(text).c_str()));
  std::u16string units(text.size(), 0);
  int32_t size = 0;
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8WithSub(units.data(), units.size(), &size, text.data(), text.size(), 0xFFFD, nullptr, &status);
  if (U_FAILURE(status)) throw invalid("a text of {} bytes is too long for a script", text.size());
  return owned(api().JSStringCreateWithCharacters(reinterpret_cast<const JSChar*>(units.data()), size));
}

// Calls a function of the API whose last argument receives what was thrown.
template <class Function, class... Arguments>
auto checked(Function function, JSContextRef context, Arguments... arguments) {
  JSValueRef thrown = nullptr;
  const auto result = function(context, arguments..., &thrown);
  if (thrown != nullptr) throw invalid("{}", Value(context, thrown).text());
  return result;
}

JSObjectRef as_object(JSContextRef context, JSValueRef value) {
  if (api().JSValueGetType(context, value) != kJSTypeObject) throw invalid("an object was expected");
  return const_cast<JSObjectRef>(value);
}

}  // namespace

struct Context::State {
  // The API's functions carry no data of ours, so they find the context that their thread has entered.
  static inline thread_local State* entered = nullptr;

  template <class Function, class... Parameters>
  Value run(Function function, Parameters... arguments) {
    State* const outer = std::exchange(entered, this);
    JSValueRef thrown = nullptr;
    const JSValueRef result = function(context, arguments..., &thrown);
    entered = outer;
    if (ending) std::rethrow_exception(ending);
    if (thrown == nullptr) return {context, result};
    owner.host().set("thrown", {context, thrown});
    throw invalid("{}", Value(context, thrown).text());
  }

  static JSValueRef call(JSContextRef context, JSObjectRef function, JSObjectRef /*self*/, size_t count,
                         const JSValueRef* values, JSValueRef* thrown) {
    State& state = *entered;
    std::string message = "the script was ended";
    try {
      if (!state.ending) return state.callbacks.at(function)({state.owner, {values, count}}).value_;
    } catch (const Error& error) {
      message = error.message;
      if (error.kind == ErrorKind::Unsupported) state.ending = std::current_exception();
    } catch (...) {
      state.ending = std::current_exception();
    }
    const JSValueRef text = state.owner.make(message).value_;
    *thrown = api().JSObjectMakeError(context, 1, &text, nullptr);
    return nullptr;
  }

  static bool should_end(JSContextRef context, void* data) {
    State& state = *static_cast<State*>(data);
    if (!state.ending && state.is_stopped()) state.ending = std::make_exception_ptr(Cancelled());
    if (!state.ending) state.watch(context);
    return state.ending != nullptr;
  }
  void watch(JSContextRef watched) {
    api().JSContextGroupSetExecutionTimeLimit(api().JSContextGetGroup(watched), seconds_between_checks, should_end,
                                              this);
  }

  Context& owner;
  std::function<bool()> is_stopped;
  Machine machine;
  JSGlobalContextRef context = api().JSGlobalContextCreateInGroup(machine.group, nullptr);
  JSObjectRef host = api().JSObjectMake(context, nullptr, nullptr);
  std::unordered_map<JSObjectRef, Callback> callbacks;
  std::exception_ptr ending;
};

bool Value::is_null() const {
  const JSType type = api().JSValueGetType(context_, value_);
  return type == kJSTypeNull || type == kJSTypeUndefined;
}
bool Value::boolean() const { return api().JSValueToBoolean(context_, value_); }
double Value::number() const { return checked(api().JSValueToNumber, context_, value_); }

void Value::with_units(const std::function<void(std::u16string_view)>& use) const {
  const String string = owned(api().JSValueToStringCopy(context_, value_, nullptr));
  if (!string) throw invalid("a value of the script cannot be turned into text");
  use({reinterpret_cast<const char16_t*>(api().JSStringGetCharactersPtr(string.get())),
       api().JSStringGetLength(string.get())});
}

std::string Value::text() const {
  std::string text;
  with_units([&text](std::u16string_view units) {
    if (std::ranges::all_of(units, [](char16_t unit) { return unit < 0x80; })) {
      text.assign(units.begin(), units.end());
      return;
    }
    text.resize(std::min<size_t>(units.size() * 3, INT32_MAX));
    int32_t size = 0;
    UErrorCode status = U_ZERO_ERROR;
    u_strToUTF8WithSub(text.data(), text.size(), &size, units.data(), units.size(), '?', nullptr, &status);
    if (U_FAILURE(status)) throw invalid("a text of {} characters is too long", units.size());
    text.resize(size);
  });
  return text;
}

Value Value::operator[](std::string_view name) const {
  return {context_, checked(api().JSObjectGetProperty, context_, as_object(context_, value_), string_of(name).get())};
}
void Value::set(std::string_view name, Value value) const {
  api().JSObjectSetProperty(context_, as_object(context_, value_), string_of(name).get(), value.value_, 0, nullptr);
}
Value Value::at(size_t index) const {
  return {context_, checked(api().JSObjectGetPropertyAtIndex, context_, as_object(context_, value_), index)};
}
void Value::put(size_t index, Value value) const {
  api().JSObjectSetPropertyAtIndex(context_, as_object(context_, value_), index, value.value_, nullptr);
}

std::span<char> Value::bytes() const {
  JSObjectRef array = as_object(context_, value_);
  char* start = static_cast<char*>(checked(api().JSObjectGetTypedArrayBytesPtr, context_, array));
  if (start == nullptr) return {};
  return {start + checked(api().JSObjectGetTypedArrayByteOffset, context_, array),
          checked(api().JSObjectGetTypedArrayByteLength, context_, array)};
}

Context::Context(std::function<bool()> is_stopped) : state_(new State{*this, std::move(is_stopped)}) {
  api().JSValueProtect(state_->context, state_->host);
  state_->watch(state_->context);
}
Context::~Context() {
  state_->machine.is_sound = !state_->ending;
  api().JSValueUnprotect(state_->context, state_->host);
  api().JSGlobalContextRelease(state_->context);
}

Value Context::evaluate(std::string_view source, std::string_view url) {
  return state_->run(api().JSEvaluateScript, string_of(source).get(), nullptr, string_of(url).get(), 1);
}

Value Context::call(Value function, std::initializer_list<Value> arguments) {
  std::array<JSValueRef, 8> values{};
  size_t count = 0;
  for (const Value& argument : arguments) values.at(count++) = argument.value_;
  return state_->run(api().JSObjectCallAsFunction, as_object(state_->context, function.value_), nullptr, count,
                     values.data());
}

void Context::add(std::string_view name, Callback callback) {
  JSObjectRef function = api().JSObjectMakeFunctionWithCallback(state_->context, nullptr, State::call);
  state_->callbacks[function] = std::move(callback);
  host().set(name, {state_->context, function});
}

int64_t Context::Arguments::whole(double number) {
  if (!(std::abs(number) < 0x1p62)) throw invalid("{} is not a usable whole number", number);
  return static_cast<int64_t>(number);
}

void Context::throw_if_stopped() const {
  if (state_->is_stopped()) throw Cancelled();
}

Value Context::host() const { return {state_->context, state_->host}; }
Value Context::null() const { return {state_->context, api().JSValueMakeNull(state_->context)}; }
Value Context::make(bool value) const { return {state_->context, api().JSValueMakeBoolean(state_->context, value)}; }
Value Context::make(double value) const { return {state_->context, api().JSValueMakeNumber(state_->context, value)}; }
Value Context::make(std::string_view text) const {
  return {state_->context, api().JSValueMakeString(state_->context, string_of(text).get())};
}
Value Context::make(const Bytes& bytes) const {
  const Value result = typed_array(Elements::Int8, bytes.content.size());
  std::ranges::copy(bytes.content, result.bytes().data());
  return result;
}
Value Context::array() const {
  return {state_->context, checked(api().JSObjectMakeArray, state_->context, 0, nullptr)};
}

Value Context::object(std::initializer_list<std::pair<std::string_view, Value>> members) const {
  const Value result(state_->context, api().JSObjectMake(state_->context, nullptr, nullptr));
  for (const auto& [name, value] : members) result.set(name, value);
  return result;
}

Value Context::typed_array(Elements elements, size_t size) const {
  constexpr std::array types{kJSTypedArrayTypeInt8Array, kJSTypedArrayTypeInt32Array, kJSTypedArrayTypeFloat64Array};
  const JSTypedArrayType type = types[static_cast<size_t>(elements)];
  return {state_->context, checked(api().JSObjectMakeTypedArray, state_->context, type, size)};
}

}  // namespace samovar::js
