// Through WGL, which needs a window. It is never shown.
#include <cstdint>

#include <windows.h>

#include "system/gl/headless_context.hpp"

namespace flipbook::core {
namespace {

class WglContext final : public HeadlessContext {
 public:
  WglContext() = default;
  WglContext(const WglContext&) = delete;
  WglContext& operator=(const WglContext&) = delete;

  ~WglContext() override {
    if (context_) wglDeleteContext(context_);  // which leaves it, if it is current
    if (window_) DestroyWindow(window_);
  }

  bool start() {
    if (!open_window()) return false;
    // Only an old kind of context can give the function that makes the new kind.
    HGLRC old = wglCreateContext(device_);
    if (!old) return false;
    if (wglMakeCurrent(device_, old)) context_ = create_core_context();
    wglDeleteContext(old);
    return context_ && wglMakeCurrent(device_, context_);
  }

 private:
  bool open_window() {
    const WNDCLASSW kind{.style = CS_OWNDC,
                         .lpfnWndProc = DefWindowProcW,
                         .hInstance = GetModuleHandleW(nullptr),
                         .lpszClassName = L"Flipbook offscreen"};
    RegisterClassW(&kind);  // it fails from the second time on
    window_ = CreateWindowExW(0, kind.lpszClassName, L"", WS_POPUP, 0, 0, 1, 1, nullptr, nullptr,
                              kind.hInstance, nullptr);
    if (!window_) return false;
    device_ = GetDC(window_);
    const PIXELFORMATDESCRIPTOR format{
        .nSize = sizeof format,
        .nVersion = 1,
        .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
        .iPixelType = PFD_TYPE_RGBA,
        .cColorBits = 24};
    return SetPixelFormat(device_, ChoosePixelFormat(device_, &format), &format) != FALSE;
  }

  HGLRC create_core_context() const {
    // From WGL_ARB_create_context, whose header is not in Microsoft's kit.
    constexpr int major = 0x2091, minor = 0x2092, profile = 0x9126, core = 1;
    constexpr int attributes[] = {major, 3, minor, 3, profile, core, 0};
    const auto create = reinterpret_cast<HGLRC(WINAPI*)(HDC, HGLRC, const int*)>(
        find_function("wglCreateContextAttribsARB"));
    return create ? create(device_, nullptr, attributes) : nullptr;
  }

  HWND window_ = nullptr;
  HDC device_ = nullptr;  // the window's own
  HGLRC context_ = nullptr;
};

}  // namespace

Result<std::unique_ptr<HeadlessContext>> HeadlessContext::enter(GlApi api) {
  if (api == GlApi::es) return unsupported_error("Windows has no OpenGL ES of its own");
  auto context = std::make_unique<WglContext>();
  if (context->start()) return std::unique_ptr<HeadlessContext>(std::move(context));
  return unsupported_error(
      "no graphics driver offers OpenGL 3.3; install your card's driver or, on a machine without "
      "one, put Mesa's opengl32.dll beside this program");
}

// The driver gives all but the functions of OpenGL 1.1, and may say so with -1 to 3.
void* HeadlessContext::find_function(const char* name) {
  PROC function = wglGetProcAddress(name);
  const auto number = reinterpret_cast<std::intptr_t>(function);
  if (number >= -1 && number <= 3) function = GetProcAddress(GetModuleHandleW(L"opengl32"), name);
  return reinterpret_cast<void*>(function);
}

}  // namespace flipbook::core
