#pragma once

#include <map>

#include "connect/java/jvm.hpp"

namespace samovar::java {

// Functions that Java calls by name, through a samovar.bridge.Host made from handle(). They end with this object.
class Services {
 public:
  using Arguments = std::span<const Object>;
  using Function = std::function<Object(Arguments)>;

  // A function without a result gives null.
  template <class Work>
  void define(const std::string& name, Work work) {
    functions_[name] = [work = std::move(work)](Arguments arguments) -> Object {
      if constexpr (std::is_void_v<decltype(work(arguments))>) {
        work(arguments);
        return {};
      } else {
        return work(arguments);
      }
    };
  }
  // For Host.attempt: the user's code may catch an Error that it throws, unless that is `unsupported`.
  void define_catchable(const std::string& name, Function function);

  // Only once the JVM runs.
  const Object& handle();

 private:
  std::map<std::string, Function> functions_;
  Object handle_;
};

// Whether Java source names something with which it could change the world outside the run. Preview skips such code.
bool may_have_effects(std::string_view source);

}  // namespace samovar::java
