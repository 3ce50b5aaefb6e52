#include "tools/offscreen/egl_context.hpp"

#include <array>
#include <cstdlib>
#include <vector>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

namespace flipbook::core {
namespace {

// A display is shared by the whole process, so none is ever terminated.
std::vector<EGLDisplay> headless_displays() {
  std::vector displays{
      eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr)};
  const auto query_devices =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  if (query_devices) query_devices(devices.size(), devices.data(), &count);
  for (EGLint i = 0; i < count; ++i) {
    displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
  }
  return displays;
}

EGLContext create_core_context(EGLDisplay display) {
  constexpr std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                             3,
                                             EGL_CONTEXT_MINOR_VERSION,
                                             3,
                                             EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                             EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                             EGL_NONE};
  if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) return nullptr;
  return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
}

}  // namespace

Result<std::unique_ptr<EglContext>> EglContext::create() {
  // Mesa warns about each GPU that it cannot open before it falls back to software.
  setenv("EGL_LOG_LEVEL", "fatal", 0);
  for (EGLDisplay display : headless_displays()) {
    EGLContext handle = create_core_context(display);
    if (!handle) continue;
    auto context = std::make_unique<EglContext>(display, handle);
    if (context->make_current()) return context;
  }
  return unsupported_error(
      "no EGL driver offers OpenGL 3.3 without a display; install Mesa's (on Debian, "
      "libegl-mesa0 and libgl1-mesa-dri)");
}

EglContext::~EglContext() {
  if (eglGetCurrentContext() == context_) {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  }
  eglDestroyContext(display_, context_);
}

bool EglContext::make_current() const {
  return eglBindAPI(EGL_OPENGL_API) &&
         eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
}

void* EglContext::find_function(const char* name) {
  return reinterpret_cast<void*>(eglGetProcAddress(name));
}

}  // namespace flipbook::core
