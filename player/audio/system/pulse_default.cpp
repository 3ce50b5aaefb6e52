#include "player/audio/system/pulse_default.hpp"

#if __has_include(<pulse/pulseaudio.h>)

#include <memory>
#include <optional>

#include <pulse/pulseaudio.h>

#include "player/platform/shared_library.hpp"

namespace flipbook::core {
namespace {

struct PulseFunctions : SharedLibrary {
  PulseFunctions() : SharedLibrary({"libpulse.so.0"}) {}

  FLIPBOOK_IMPORT(pa_mainloop_new);
  FLIPBOOK_IMPORT(pa_mainloop_free);
  FLIPBOOK_IMPORT(pa_mainloop_get_api);
  FLIPBOOK_IMPORT(pa_mainloop_iterate);
  FLIPBOOK_IMPORT(pa_context_new);
  FLIPBOOK_IMPORT(pa_context_unref);
  FLIPBOOK_IMPORT(pa_context_connect);
  FLIPBOOK_IMPORT(pa_context_disconnect);
  FLIPBOOK_IMPORT(pa_context_get_state);
  FLIPBOOK_IMPORT(pa_context_get_server_info);
  FLIPBOOK_IMPORT(pa_operation_unref);
};

void note_default_sink(pa_context* /*context*/, const pa_server_info* info, void* answer) {
  *static_cast<std::optional<std::string>*>(answer) =
      info && info->default_sink_name ? info->default_sink_name : "";
}

}  // namespace

std::string pulse_default_sink() {
  const PulseFunctions pulse;
  if (!pulse.complete) return {};
  const std::unique_ptr<pa_mainloop, void (*)(pa_mainloop*)> loop(pulse.pa_mainloop_new(),
                                                                  pulse.pa_mainloop_free);
  const std::unique_ptr<pa_context, void (*)(pa_context*)> context(
      loop ? pulse.pa_context_new(pulse.pa_mainloop_get_api(loop.get()), "Flipbook") : nullptr,
      pulse.pa_context_unref);
  if (!context ||
      pulse.pa_context_connect(context.get(), nullptr, PA_CONTEXT_NOAUTOSPAWN, nullptr) < 0)
    return {};

  std::optional<std::string> answer;
  pa_operation* question = nullptr;
  while (!answer && PA_CONTEXT_IS_GOOD(pulse.pa_context_get_state(context.get())) != 0 &&
         pulse.pa_mainloop_iterate(loop.get(), 1, nullptr) >= 0) {
    if (!question && pulse.pa_context_get_state(context.get()) == PA_CONTEXT_READY)
      question = pulse.pa_context_get_server_info(context.get(), note_default_sink, &answer);
  }
  if (question) pulse.pa_operation_unref(question);
  pulse.pa_context_disconnect(context.get());
  return answer.value_or("");
}

}  // namespace flipbook::core

#else

std::string flipbook::core::pulse_default_sink() {
  return {};
}

#endif
