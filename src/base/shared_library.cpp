#include "base/shared_library.hpp"

#include <dlfcn.h>

#include "base/error.hpp"

namespace samovar {

SharedLibrary::SharedLibrary(const char* file, const char* package)
    : handle_(dlopen(file, RTLD_LAZY | RTLD_LOCAL)), file_(file) {
  if (handle_ == nullptr) throw environment("{}. Install the package {}", dlerror(), package);
}

void* SharedLibrary::symbol(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw environment("{} is too old: it lacks {}", file_, name);
  return address;
}

}  // namespace samovar
