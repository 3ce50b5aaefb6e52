#include "player/audio/shared_library.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace flipbook::core {

void* load_library(std::initializer_list<const char*> names) {
  for (const char* name : names) {
#ifdef _WIN32
    if (void* library = LoadLibraryA(name)) return library;
#else
    if (void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL)) return library;
#endif
  }
  return nullptr;
}

void* find_function(void* library, const char* name) {
  if (!library) return nullptr;
#ifdef _WIN32
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
#else
  return dlsym(library, name);
#endif
}

}  // namespace flipbook::core
