// Draws pictures with OpenGL 3.3, OpenGL ES 3.0 or WebGL 2, in the caller's context.
//
// Every call, and the destructor, needs that context to be current. Calls work from any GL state
// and leave it as it was.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "formats/base/error.hpp"
#include "formats/base/limits.hpp"
#include "player/picture/picture.hpp"

namespace flipbook::core {

#ifdef __EMSCRIPTEN__
inline constexpr bool is_webgl = true;
#else
inline constexpr bool is_webgl = false;
#endif

using GlLoader = std::function<void*(const char* name)>;

// A GL viewport in a framebuffer, which is taken to hold premultiplied colour.
struct RenderTarget {
  unsigned framebuffer = 0;
  int x = 0;  // from the left
  int y = 0;  // from the bottom
  Size size;
  bool reduced_flashing = false;  // the `calm` input of presets
};

struct GlCounters {
  std::uint64_t uploads = 0;           // of frames
  std::uint64_t allocations = 0;       // of textures for frames
  std::uint64_t passes = 0;            // draw calls and clears
  std::uint64_t offscreen_passes = 0;  // those of them that are not on the target
  std::uint64_t texture_bytes = 0;     // held now, for frames, effects and groups
};

// Frames' textures take at most this, or what a single picture needs where that is more.
inline constexpr std::uint64_t frame_texture_budget = 256 * mebibyte;

class GlRenderer {
 public:
  // The loader is not kept, and WebGL needs none.
  static Result<std::unique_ptr<GlRenderer>> create(const GlLoader& loader);
  ~GlRenderer();

  // Draws all that it can and returns the first error: an effect that doesn't compile is left out.
  // Picture::fit must be made for the target's size.
  Status draw(const Picture& picture, const RenderTarget& target);

  Status compile(const Preset& preset);  // to learn whether it does
  // Spares an effect's first frame the wait for its shader, and changes no pixel. False when that
  // has been done before. A failure is left for the draw to report. WebGL compiles in the
  // background, so there it takes a call in each of several frames.
  bool prepare(const EffectUse& use, const RenderTarget& target);

  // For a lost context: forgets every object without calling GL. Later draws are errors.
  void abandon();

  GlCounters counters() const;

 private:
  struct Parts;
  explicit GlRenderer(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

}  // namespace flipbook::core
