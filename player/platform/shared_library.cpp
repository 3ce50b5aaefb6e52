#include "player/platform/shared_library.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace flipbook::core {

SharedLibrary::SharedLibrary(std::initializer_list<const char*> names) {
  for (const char* name : names) {
#ifdef _WIN32
    handle_ = LoadLibraryA(name);
#else
    handle_ = dlopen(name, RTLD_NOW | RTLD_LOCAL);
#endif
    if (handle_) break;
  }
}

void* SharedLibrary::require(const char* name) {
#ifdef _WIN32
  auto* function = handle_ ? GetProcAddress(static_cast<HMODULE>(handle_), name) : nullptr;
#else
  void* function = handle_ ? dlsym(handle_, name) : nullptr;
#endif
  complete = complete && function != nullptr;
  return reinterpret_cast<void*>(function);
}

}  // namespace flipbook::core
