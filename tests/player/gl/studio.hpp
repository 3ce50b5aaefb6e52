// Hand-made pictures, and a place to draw them.
#pragma once

#include <ostream>

#include "player/gl/gl.hpp"
#include "tests/support/test.hpp"
#include "tools/offscreen/offscreen.hpp"

namespace flipbook::core {
std::ostream& operator<<(std::ostream& out, Color color);
}

namespace flipbook::test {

using namespace core;

Color rgba(int r, int g, int b, int a = 255);
Color pixel_at(const Image& image, int x, int y);
int largest_difference(Color a, Color b);
int largest_difference(const Image& a, const Image& b);
double mean_difference(const Image& a, const Image& b);

Frame make_frame(Size size, const std::function<Color(int x, int y)>& paint);  // with a new id
Frame solid_frame(Size size, Color color);
Frame pattern_frame(Size size);  // opaque, colourful, with soft detail some 20 pixels wide

// The whole frame at x, y; `turn` is in degrees about that corner.
Quad place(const Frame& frame, double x = 0, double y = 0, double scale = 1, double turn = 0);

std::shared_ptr<const Preset> builtin(std::string_view name);  // or "rewind"
std::shared_ptr<const Preset> own_preset(std::string_view text);

class Studio {
 public:
  explicit Studio(Size size);  // of both stage and target

  // With the preset's defaults, except for `changes`.
  Effect effect(const std::shared_ptr<const Preset>& preset, double ms = 0,
                const std::map<std::string, float>& changes = {});

  Picture picture(std::vector<Layer> layers) const;
  Image read();
  Image draw(std::vector<Layer> layers);  // on a cleared target

  Size stage;
  Color background = transparent;
  bool calm = false;
  std::unique_ptr<Offscreen> offscreen;
  std::unique_ptr<GlRenderer> renderer;
  Gl gl;

 private:
  std::vector<std::shared_ptr<const Preset>> presets_;
  std::vector<Uniform> params_;
};

}  // namespace flipbook::test
