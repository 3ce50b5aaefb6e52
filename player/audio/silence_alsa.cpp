#include <cstdarg>

#include "player/audio/device_stream.hpp"
#include "player/platform/shared_library.hpp"

namespace flipbook::core {

void silence_alsa() {
#ifdef __linux__
  using Handler = void (*)(const char*, int, const char*, int, const char*, std::va_list);
  const auto set_handler = reinterpret_cast<Handler (*)(Handler)>(
      SharedLibrary({"libasound.so.2"}).require("snd_lib_error_set_local"));
  if (set_handler)
    set_handler([](const char*, int, const char*, int, const char*, std::va_list) {});
#endif
}

}  // namespace flipbook::core
