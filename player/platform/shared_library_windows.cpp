#include "player/platform/shared_library.hpp"
#include "player/platform/win32.hpp"

namespace flipbook::core {

// Beside the program or in the system's folder, and never in the current one, which is anybody's.
SharedLibrary::SharedLibrary(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (!handle_)
      handle_ =
          LoadLibraryExW(win32::widen(name).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  }
}

void* SharedLibrary::require(const char* name) {
  const FARPROC function = handle_ ? GetProcAddress(static_cast<HMODULE>(handle_), name) : nullptr;
  complete = complete && function != nullptr;
  return reinterpret_cast<void*>(function);
}

}  // namespace flipbook::core
