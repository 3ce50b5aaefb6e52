#include "player/audio/miniaudio/pulse_server.hpp"
#include "player/platform/shared_library.hpp"

// Only for their types, so that the build needs none of PulseAudio's headers.
void* pa_mainloop_new();
void pa_mainloop_free(void* loop);
void* pa_mainloop_get_api(void* loop);
int pa_mainloop_iterate(void* loop, int waits, int* result);
void* pa_context_new(void* api, const char* name);
void pa_context_unref(void* context);
int pa_context_connect(void* context, const char* server, int flags, const void* spawning);
void pa_context_disconnect(void* context);
int pa_context_get_state(const void* context);

namespace flipbook::core {
namespace {

struct PulseLibrary : SharedLibrary {
  PulseLibrary() : SharedLibrary({"libpulse.so.0"}) {}

  FLIPBOOK_IMPORT(pa_mainloop_new);
  FLIPBOOK_IMPORT(pa_mainloop_free);
  FLIPBOOK_IMPORT(pa_mainloop_get_api);
  FLIPBOOK_IMPORT(pa_mainloop_iterate);
  FLIPBOOK_IMPORT(pa_context_new);
  FLIPBOOK_IMPORT(pa_context_unref);
  FLIPBOOK_IMPORT(pa_context_connect);
  FLIPBOOK_IMPORT(pa_context_disconnect);
  FLIPBOOK_IMPORT(pa_context_get_state);
};

}  // namespace

bool pulse_server_answers() {
  constexpr int start_no_server = 1;
  constexpr int ready = 4;  // the states before it lead there, and those after are failures
  const PulseLibrary pulse;
  void* loop = pulse.complete ? pulse.pa_mainloop_new() : nullptr;
  if (!loop) return false;
  void* context = pulse.pa_context_new(pulse.pa_mainloop_get_api(loop), "Flipbook");
  bool going = context && pulse.pa_context_connect(context, nullptr, start_no_server, nullptr) >= 0;
  while (going && pulse.pa_context_get_state(context) < ready)
    going = pulse.pa_mainloop_iterate(loop, 1, nullptr) >= 0;
  const bool answers = going && pulse.pa_context_get_state(context) == ready;
  close_pulse_connection(loop, context);
  return answers;
}

void close_pulse_connection(void* loop, void* context) {
  const PulseLibrary pulse;
  if (!pulse.complete) return;
  if (context) {
    pulse.pa_context_disconnect(context);
    pulse.pa_context_unref(context);
  }
  if (loop) pulse.pa_mainloop_free(loop);
}

}  // namespace flipbook::core
