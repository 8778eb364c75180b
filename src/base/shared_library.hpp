#pragma once

#include <string>

namespace samovar {

// A library that is loaded on first use, so that runs without it start sooner. It is never unloaded.
class SharedLibrary {
 public:
  // Throws an error that names the Debian package to install.
  SharedLibrary(const char* file, const char* package);

  void* symbol(const char* name) const;

 private:
  void* handle_;
  std::string file_;
};

// Declares a member that points to a C function, in a struct whose first member is `SharedLibrary library`.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define SAMOVAR_IMPORT(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(library.symbol(#name))

}  // namespace samovar
