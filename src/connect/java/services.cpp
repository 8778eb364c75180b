#include "connect/java/services.hpp"

#include <algorithm>
#include <array>

namespace samovar::java {

void Services::define_catchable(const std::string& name, Function function) {
  define(name, [function = std::move(function)](Arguments arguments) {
    try {
      return std::vector<Object>(1, function(arguments));
    } catch (const Error& error) {
      if (error.kind == ErrorKind::Unsupported) throw;
      return std::vector<Object>{static_cast<int>(error.kind), error.describe()};
    }
  });
}

const Object& Services::handle() {
  if (handle_.is_null()) {
    handle_ = Object::callback([this](Arguments call) { return functions_.at(call[0].text())(call[1].items()); });
  }
  return handle_;
}

bool may_have_effects(std::string_view source) {
  constexpr std::array<std::string_view, 22> words{
      "FileOutputStream",  "FileWriter",    "RandomAccessFile", "PrintWriter", "PrintStream",    "Files.",
      "FileUtils",         ".delete()",     ".mkdir",           ".renameTo",   ".createNewFile", "ProcessBuilder",
      "getRuntime().exec", "DriverManager", "Connection",       "Database",    "Socket",         "HttpClient",
      "Transport",         "Producer",      "JobMeta",          "new Trans"};
  return std::ranges::any_of(words, [&](std::string_view word) { return source.find(word) != std::string_view::npos; });
}

}  // namespace samovar::java
