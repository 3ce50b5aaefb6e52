#include <dlfcn.h>

#include "player/platform/shared_library.hpp"

namespace flipbook::core {

SharedLibrary::SharedLibrary(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (!handle_) handle_ = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  }
}

void* SharedLibrary::require(const char* name) {
  void* function = handle_ ? dlsym(handle_, name) : nullptr;
  complete = complete && function != nullptr;
  return function;
}

}  // namespace flipbook::core
