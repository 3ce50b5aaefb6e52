// Times the renderer beside one bare textured quad, at 1080p, in the same context.
// It exits 1 when a plain clip misses its target.
#include <algorithm>
#include <chrono>
#include <functional>
#include <random>

#include <fmt/core.h>

#include "player/gl/gl.hpp"
#include "player/platform/disk.hpp"
#include "tools/offscreen/offscreen.hpp"

namespace {

using namespace flipbook::core;

constexpr Size screen{1920, 1080};
constexpr double target_ratio = 1.2;

// What a game would write by hand.
class BareQuad {
 public:
  BareQuad(Gl& gl, const Image& image) : gl_(gl), texture_(gl, screen, Surface::Depth::bits8) {
    texture_.upload(image);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    attach(GL_VERTEX_SHADER,
           "#version 330 core\nout vec2 uv; void main() {"
           "uv = vec2(gl_VertexID & 1, gl_VertexID >> 1); gl_Position = vec4(2 * uv - 1, 0, 1); }");
    attach(GL_FRAGMENT_SHADER,
           "#version 330 core\nin vec2 uv; out vec4 color; uniform sampler2D frame;"
           "void main() { color = texture(frame, uv); }");
    gl.LinkProgram(program_.name());
  }

  void upload(const Image& image) { texture_.upload(image); }

  void draw(Size size) {
    gl_.Viewport(0, 0, size.width, size.height);
    gl_.UseProgram(program_.name());
    gl_.BindVertexArray(vertices_.name());
    gl_.BindTexture(GL_TEXTURE_2D, texture_.texture());
    gl_.DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }

 private:
  void attach(GLenum stage, const char* source) {
    const GLuint shader = gl_.CreateShader(stage);
    gl_.ShaderSource(shader, 1, &source, nullptr);
    gl_.CompileShader(shader);
    gl_.AttachShader(program_.name(), shader);
  }

  Gl& gl_;
  Surface texture_;
  GlObject program_{gl_, GlObject::Kind::program};
  GlObject vertices_{gl_, GlObject::Kind::vertex_array};
};

// The two take turns, so that a busy machine slows both alike. Prints their medians, and
// returns the ratio.
double compare(Offscreen& offscreen, std::string_view name, int rounds,
               const std::function<void()>& ours, const std::function<void()>& bare) {
  std::array<std::vector<double>, 2> times;
  for (int turn = 0; turn < 2 * rounds; ++turn) {
    const auto start = std::chrono::steady_clock::now();
    (turn % 2 == 0 ? ours : bare)();
    offscreen.finish();
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    times[turn % 2].push_back(taken.count());
  }
  for (auto& series : times) std::ranges::sort(series);
  const double our_ms = times[0][rounds / 2];
  const double bare_ms = times[1][rounds / 2];
  fmt::print("{:<28}{:>10.2f}{:>10.2f}{:>8.2f}\n", name, our_ms, bare_ms, our_ms / bare_ms);
  return our_ms / bare_ms;
}

template <class T>
T or_exit(Result<T> result) {
  if (result) return std::move(*result);
  fmt::print(stderr, "{}\n", describe(result.error()));
  std::exit(1);
}

Frame noise_frame() {
  Frame frame{1, Image(screen)};
  std::minstd_rand random(1);
  const auto bytes = frame.image.bytes();
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<std::uint8_t>(i % 4 == 3 ? 255 : random());
  }
  frame.image.opaque = true;
  return frame;
}

// Each is two squares of 40 pixels that overlap, and fade as one.
void add_small_groups(Picture& picture) {
  const auto square = [](Vec2 at) {
    return Quad{.corners = {at, at + Vec2{40, 0}, at + Vec2{40, 40}, at + Vec2{0, 40}}};
  };
  for (int i = 0; i < 100; ++i) {
    const Vec2 at{18.0 * i, 100.0 * (i % 10)};
    picture.layers.insert(picture.layers.end(), {Group{.layer_count = 2, .alpha = 0.5}, square(at),
                                                 square(at + Vec2{20, 20})});
  }
}

bool run() {
  const auto offscreen = or_exit(Offscreen::create(screen, Offscreen::Precision::window));
  const auto renderer = or_exit(GlRenderer::create(Offscreen::loader()));
  Gl gl;
  if (!gl.load(Offscreen::loader())) return false;
  Frame frame = noise_frame();
  BareQuad bare(gl, frame.image);

  const double w = screen.width;
  const double h = screen.height;
  const Quad clip{&frame, {{{0, 0}, {w, 0}, {w, h}, {0, h}}}, {0, 0, w, h}};
  Picture picture{.stage = screen, .background = black, .layers = {clip}};
  RenderTarget target = offscreen->target();
  const auto draw_ours = [&] {
    picture.fit = {.size = target.size};
    if (const Status drawn = renderer->draw(picture, target); !drawn) or_exit<int>(drawn.error());
  };
  const auto draw_bare = [&] { bare.draw(target.size); };

  fmt::print("{}\n{:<28}{:>10}{:>10}{:>8}\n",
             reinterpret_cast<const char*>(gl.GetString(GL_RENDERER)), "median ms", "flipbook",
             "bare quad", "ratio");
  const double same = compare(*offscreen, "1080p clip, same frame", 61, draw_ours, draw_bare);
  const double fresh = compare(
      *offscreen, "1080p clip, new frame", 61,
      [&] {
        ++frame.id;
        draw_ours();
      },
      [&] {
        bare.upload(frame.image);
        draw_bare();
      });
  target.size = {1280, 720};
  const double scaled =
      compare(*offscreen, "1080p clip in a 720p window", 61, draw_ours, draw_bare);
  target.size = screen;
  fmt::print("target for those three: {}\n", target_ratio);

  picture.layers = {Group{.layer_count = 1}, clip};
  compare(*offscreen, "in a plain group", 21, draw_ours, draw_bare);
  picture.layers = {Group{.layer_count = 1, .alpha = 0.5}, clip};
  compare(*offscreen, "in a group that fades", 21, draw_ours, draw_bare);
  picture.layers = {clip};
  add_small_groups(picture);
  compare(*offscreen, "under 100 small groups", 21, draw_ours, draw_bare);

  std::vector<std::shared_ptr<const Preset>> presets;
  for (const std::string& name : builtin_preset_names()) {
    presets.push_back(or_exit(load_preset(DiskSource("/nonexistent"), name)));
  }
  presets.push_back(rewind_preset());
  for (const auto& preset : presets) {
    std::vector<Uniform> params;
    for (const PresetParam& param : preset->params) params.push_back(param.initial);
    picture.layers = {clip, Effect{preset.get()}};
    picture.params = params;
    compare(*offscreen, "1080p clip under " + preset->name, 7, draw_ours, draw_bare);
  }
  return std::max({same, fresh, scaled}) <= target_ratio;
}

}  // namespace

int main() try { return run() ? 0 : 1; } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
