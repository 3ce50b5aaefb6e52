// Not on Windows: it has no OpenGL ES.
#include <cstring>

#include "tests/player/gl/studio.hpp"

using namespace flipbook::test;

namespace {

const GLubyte* string_without_extensions(GLenum name) {
  if (name == GL_EXTENSIONS) return reinterpret_cast<const GLubyte*>("");
  return reinterpret_cast<PFNGLGETSTRINGPROC>(Offscreen::loader()("glGetString"))(name);
}

void* load_without_extensions(const char* name) {
  if (std::strcmp(name, "glGetString") != 0) return Offscreen::loader()(name);
  return reinterpret_cast<void*>(string_without_extensions);
}

// Every use of 16 bits: a reduction, a blur, and added light under a full-screen effect.
std::vector<Layer> translucent_layers(Studio& studio, const Frame& frame) {
  Quad glowing = place(frame, 30, 4, 0.3, 20);
  glowing.effect = studio.effect(builtin("bloom"));
  Quad light = place(frame);
  light.blend = Blend::add;
  return {light, light, light, place(frame, 9, 9), glowing, studio.effect(builtin("blur"))};
}

// Premultiplied, as a window would hold it.
Image draw_on(GlApi api, const GlLoader& loader, Size size, const Picture& picture) {
  const auto offscreen = Offscreen::create(size, Offscreen::Precision::window, api);
  REQUIRE_OK(offscreen);
  const auto renderer = GlRenderer::create(loader);
  REQUIRE_OK(renderer);
  REQUIRE_OK((*renderer)->draw(picture, (*offscreen)->target()));
  Gl gl;
  REQUIRE_OK(gl.load(loader));
  Image image(size);
  gl.ReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, image.row(0));
  REQUIRE(gl.GetError() == GL_NO_ERROR);
  return image;
}

}  // namespace

TEST_CASE("a translucent picture is the same on ES with and without its extensions") {
  const Frame frame =
      make_frame({61, 47}, [](int x, int y) { return rgba(4 * x, 250, 5 * y, 2 * (x + y)); });
  Studio studio({64, 48});
  studio.renderer.reset();
  const Picture picture = studio.picture(translucent_layers(studio, frame));
  const Image expected = draw_on(GlApi::any, Offscreen::loader(), studio.stage, picture);
  CHECK(pixel_at(expected, 30, 24).a > 128);
  CHECK(largest_difference(draw_on(GlApi::es, Offscreen::loader(), studio.stage, picture),
                           expected) <= 1);
  CHECK(largest_difference(draw_on(GlApi::es, load_without_extensions, studio.stage, picture),
                           expected) <= 2);
}

TEST_CASE("hard edges cover the same pixels on ES, also when they run through their centres") {
  const Frame frame = pattern_frame({3, 3});
  Studio studio({48, 8});
  studio.renderer.reset();
  std::vector<Layer> layers;
  double x = 0;
  for (const double offset : {0.02, 0.3, 0.48, 0.5, 0.52, 0.98}) {
    Quad quad = place(frame, x + offset, offset, 2);
    quad.filter = Filter::nearest;
    layers.emplace_back(quad);
    x += 8;
  }
  if (GENERATE(false, true)) layers.emplace_back(studio.effect(builtin("invert")));
  const Picture picture = studio.picture(layers);
  const Image expected = draw_on(GlApi::any, Offscreen::loader(), studio.stage, picture);
  CHECK(pixel_at(expected, 27, 4).a == 255);
  CHECK(largest_difference(draw_on(GlApi::es, Offscreen::loader(), studio.stage, picture),
                           expected) == 0);
}

// CMakeLists.txt runs this with the others, to show that they ran on what it meant them to.
TEST_CASE("the context is plain ES 3.0", "[.plain_es]") {
  const Studio studio({1, 1});
  CHECK_THAT(reinterpret_cast<const char*>(studio.gl.GetString(GL_VERSION)),
             has_text("OpenGL ES 3.0"));
  CHECK(studio.gl.deep_format == DeepFormat::floating);
  CHECK_FALSE(studio.gl.indexed_blending);
  CHECK_FALSE(studio.gl.srgb_switch);
}
