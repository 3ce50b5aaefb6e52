#include "tests/player/gl/studio.hpp"

#include <cmath>
#include <numbers>

#include "tests/support/memory_files.hpp"

std::ostream& flipbook::core::operator<<(std::ostream& out, Color color) {
  return out << format_color(color);
}

namespace flipbook::test {
namespace {

template <class T>
T required(Result<T> result) {
  REQUIRE_OK(result);
  return std::move(*result);
}

}  // namespace

Color rgba(int r, int g, int b, int a) {
  const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
  return {byte(r), byte(g), byte(b), byte(a)};
}

Color pixel_at(const Image& image, int x, int y) {
  const std::uint8_t* p = image.row(y) + 4 * x;
  return {p[0], p[1], p[2], p[3]};
}

int largest_difference(Color a, Color b) {
  return std::max({abs(a.r - b.r), abs(a.g - b.g), abs(a.b - b.b), abs(a.a - b.a)});
}

int largest_difference(const Image& a, const Image& b) {
  REQUIRE(a.size() == b.size());
  return std::transform_reduce(
      a.row(0), a.row(a.size().height), b.row(0), 0, [](int x, int y) { return std::max(x, y); },
      [](int x, int y) { return abs(x - y); });
}

double mean_difference(const Image& a, const Image& b) {
  REQUIRE(a.size() == b.size());
  return std::transform_reduce(a.row(0), a.row(a.size().height), b.row(0), 0.0, std::plus(),
                               [](int x, int y) { return abs(x - y); }) /
         static_cast<double>(a.bytes().size());
}

Frame make_frame(Size size, const std::function<Color(int x, int y)>& paint) {
  static std::uint64_t last_id = 0;
  Frame frame{++last_id, Image(size)};
  frame.image.opaque = true;
  std::uint8_t* out = frame.image.row(0);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Color color = paint(x, y);
      for (const std::uint8_t channel : {color.r, color.g, color.b, color.a}) *out++ = channel;
      frame.image.opaque &= color.a == 255;
    }
  }
  return frame;
}

Frame solid_frame(Size size, Color color) {
  return make_frame(size, [&](int, int) { return color; });
}

Frame pattern_frame(Size size) {
  const auto wave = [](double angle) { return static_cast<int>(128 + 110 * std::sin(angle)); };
  return make_frame(size, [&](int x, int y) {
    return rgba(wave(x * 0.17 + y * 0.05), wave(x * 0.06 - y * 0.15), wave(x * 0.11 + y * 0.12));
  });
}

Quad place(const Frame& frame, double x, double y, double scale, double turn) {
  const double w = frame.image.size().width;
  const double h = frame.image.size().height;
  const double c = scale * std::cos(turn * std::numbers::pi / 180);
  const double s = scale * std::sin(turn * std::numbers::pi / 180);
  const auto at = [&](double u, double v) { return Vec2{x + u * c - v * s, y + u * s + v * c}; };
  return {&frame, {at(0, 0), at(w, 0), at(w, h), at(0, h)}, {0, 0, w, h}};
}

std::shared_ptr<const Preset> builtin(std::string_view name) {
  return name == "rewind" ? rewind_preset() : required(load_preset(MemoryFiles(), name));
}

std::shared_ptr<const Preset> own_preset(std::string_view text) {
  return required(parse_preset("own", "fx/own.frag", text));
}

Studio::Studio(Size size)
    : stage(size),
      offscreen(required(Offscreen::create(size))),
      renderer(required(GlRenderer::create(Offscreen::loader()))) {
  REQUIRE_OK(gl.load(Offscreen::loader()));
}

Effect Studio::effect(const std::shared_ptr<const Preset>& preset, double ms,
                      const std::map<std::string, float>& changes) {
  presets_.push_back(preset);
  const auto first = static_cast<std::uint32_t>(params_.size());
  for (const PresetParam& param : preset->params) {
    params_.push_back(changes.contains(param.name) ? Uniform{changes.at(param.name)}
                                                   : param.initial);
  }
  return {preset.get(), first, from_ms(ms)};
}

Picture Studio::picture(std::vector<Layer> layers) const {
  return {stage, fit_stage(stage, offscreen->target().size, false), background, std::move(layers),
          params_};
}

Image Studio::read() {
  Image image;
  offscreen->read(image);
  REQUIRE(gl.GetError() == GL_NO_ERROR);
  return image;
}

Image Studio::draw(std::vector<Layer> layers) {
  offscreen->clear();
  RenderTarget target = offscreen->target();
  target.reduced_flashing = calm;
  REQUIRE_OK(renderer->draw(picture(std::move(layers)), target));
  return read();
}

}  // namespace flipbook::test
