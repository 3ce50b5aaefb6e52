// Through EGL, which needs no display.
#include <array>
#include <cstdlib>
#include <vector>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "player/platform/shared_library.hpp"
#include "system/gl/headless_context.hpp"

namespace flipbook::core {
namespace {

struct Egl : SharedLibrary {
  Egl() : SharedLibrary({"libEGL.so.1", "libEGL.so"}) {}

  FLIPBOOK_IMPORT(eglBindAPI);
  FLIPBOOK_IMPORT(eglCreateContext);
  FLIPBOOK_IMPORT(eglDestroyContext);
  FLIPBOOK_IMPORT(eglGetCurrentContext);
  FLIPBOOK_IMPORT(eglGetPlatformDisplay);
  FLIPBOOK_IMPORT(eglGetProcAddress);
  FLIPBOOK_IMPORT(eglInitialize);
  FLIPBOOK_IMPORT(eglMakeCurrent);
};

const Egl& egl() {
  static const Egl library;
  return library;
}

// A display is shared by the whole process, so none is ever terminated.
std::vector<EGLDisplay> headless_displays() {
  std::vector displays{
      egl().eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr)};
  const auto query_devices =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(egl().eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  if (query_devices) query_devices(devices.size(), devices.data(), &count);
  for (EGLint i = 0; i < count; ++i) {
    displays.push_back(egl().eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
  }
  return displays;
}

class EglContext final : public HeadlessContext {
 public:
  explicit EglContext(EGLDisplay display) : display_(display) {}
  EglContext(const EglContext&) = delete;
  EglContext& operator=(const EglContext&) = delete;

  ~EglContext() override {
    if (!context_) return;
    if (egl().eglGetCurrentContext() == context_) make_current(EGL_NO_CONTEXT);
    egl().eglDestroyContext(display_, context_);
  }

  bool start(EGLenum api) {
    constexpr EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    constexpr EGLint desktop[] = {EGL_CONTEXT_MAJOR_VERSION,
                                  3,
                                  EGL_CONTEXT_MINOR_VERSION,
                                  3,
                                  EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                  EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                  EGL_NONE};
    if (!egl().eglInitialize(display_, nullptr, nullptr) || !egl().eglBindAPI(api)) return false;
    context_ = egl().eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                      api == EGL_OPENGL_API ? desktop : es);
    return context_ && make_current(context_);
  }

 private:
  bool make_current(EGLContext context) const {
    return egl().eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
  }

  EGLDisplay display_;
  EGLContext context_ = EGL_NO_CONTEXT;
};

}  // namespace

Result<std::unique_ptr<HeadlessContext>> HeadlessContext::enter(GlApi api) {
  // Mesa warns about each GPU that it cannot open before it falls back to software.
  setenv("EGL_LOG_LEVEL", "fatal", 0);
  const auto displays = egl().complete ? headless_displays() : std::vector<EGLDisplay>();
  for (const EGLenum kind : {EGL_OPENGL_API, EGL_OPENGL_ES_API}) {
    if (api == GlApi::es && kind != EGL_OPENGL_ES_API) continue;
    for (EGLDisplay display : displays) {
      auto context = std::make_unique<EglContext>(display);
      if (context->start(kind)) return std::unique_ptr<HeadlessContext>(std::move(context));
    }
  }
  return unsupported_error(
      "no EGL driver offers OpenGL 3.3 without a display; install Mesa's (on Debian, libegl1, "
      "libegl-mesa0 and libgl1-mesa-dri)");
}

void* HeadlessContext::find_function(const char* name) {
  return egl().complete ? reinterpret_cast<void*>(egl().eglGetProcAddress(name)) : nullptr;
}

}  // namespace flipbook::core
