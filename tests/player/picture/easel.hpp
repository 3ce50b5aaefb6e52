// Composes a scene's tracks on a 200x100 stage, and works out single points of the picture.
#pragma once

#include <algorithm>
#include <cmath>

#include "player/clips/clip_reader.hpp"
#include "player/picture/composer.hpp"
#include "player/picture/layers.hpp"
#include "player/picture/region.hpp"
#include "player/timeline/evaluate.hpp"
#include "player/timeline/resolve.hpp"
#include "tests/support/assets.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {

using Rgba = std::array<double, 4>;  // premultiplied, from 0 to 1
using Sides = std::array<double, 4>;

inline Sides rounded(Sides values, double per_unit = 1000) {
  for (double& value : values) value = std::round(value * per_unit) / per_unit;
  return values;
}

inline Sides sides_of(const core::Corners& corners) {
  const core::Box box = core::bounds_of(corners);
  return rounded({box.left, box.top, box.right, box.bottom});
}

// The sprite "a.png" is opaque white, and 40x20.
struct Easel {
  MemoryFiles files;
  core::Project project{.width = 200, .height = 100};
  core::Size target{200, 100};
  core::Grouping grouping = core::Grouping::exact;
  core::Frame frame{7, core::Image({40, 20})};
  core::FontSet fonts;
  core::Timeline timeline;
  core::DrawList list;
  core::Composer composer;
  const core::Picture* picture = nullptr;

  Easel() {
    files.put("a.png", numbered_png(0, frame.image.size()));
    std::ranges::fill(frame.image.bytes(), 0xff);
    frame.image.opaque = true;
  }

  Easel& show(const std::string& tracks, int milliseconds = 0, const std::string& more = "") {
    using namespace core;
    Diagnostics found;
    const auto json =
        parse_json(R"({"duration": 2000, )" + more + R"("tracks": [)" + tracks + "]}", "");
    REQUIRE_OK(json);
    const auto scene = read_scene(*json, "s.json", found);
    const std::string language;
    if (scene) {
      timeline = resolve_scene(*scene, "s.json",
                               {files, project, language, sequences_in(files), {}}, found);
    }
    if (!found.errors.empty()) FAIL(describe(found.errors[0]));
    return at(milliseconds);
  }

  Easel& at(int milliseconds) {
    evaluate(timeline, {std::chrono::milliseconds(milliseconds)}, true, list);
    picture = &composer.compose(
        list, fonts, [this](const core::SpriteItem&) { return &frame; }, target, grouping);
    return *this;
  }

  // A letter for each layer: a quad, an effect or a group.
  std::string kinds() const {
    std::string letters;
    for (const core::Layer& layer : picture->layers) letters += "qeg"[layer.index()];
    return letters;
  }
  const core::Quad& quad(std::size_t at = 0) const {
    return std::get<core::Quad>(picture->layers.at(at));
  }
  const core::Group& group(std::size_t at = 0) const {
    return std::get<core::Group>(picture->layers.at(at));
  }

  Sides bounds() const {
    core::Box box;
    for (const core::Layer& layer : picture->layers) {
      if (const auto* each = std::get_if<core::Quad>(&layer))
        box.include(core::bounds_of(each->corners));
    }
    return rounded({box.left, box.top, box.right, box.bottom});
  }

  // On a clear background, with no effects, and with every blend as normal.
  Rgba color_at(double x, double y) const { return paint(picture->layers, {x, y}); }
  double alpha_at(double x, double y) const { return color_at(x, y)[3]; }

  double painted_area() const {
    double sum = 0;
    for (int y = 0; y < 100; y += 2) {
      for (int x = 0; x < 200; x += 2) sum += 4 * alpha_at(x + 0.5, y + 0.5);
    }
    return sum;
  }

 private:
  static Rgba tinted(Rgba color, core::Color tint, double alpha) {
    alpha *= tint.a / 255.0;
    return {color[0] * alpha * tint.r / 255, color[1] * alpha * tint.g / 255,
            color[2] * alpha * tint.b / 255, color[3] * alpha};
  }

  static Rgba filtered(const core::Image& image, core::Vec2 at) {
    Rgba sum{};
    const core::Vec2 first{std::floor(at.x - 0.5), std::floor(at.y - 0.5)};
    for (const double y : {first.y, first.y + 1}) {
      for (const double x : {first.x, first.x + 1}) {
        const std::uint8_t* texel =
            image.row(std::clamp(static_cast<int>(y), 0, image.size().height - 1)) +
            4 * std::clamp(static_cast<int>(x), 0, image.size().width - 1);
        const double weight = (1 - std::abs(x + 0.5 - at.x)) * (1 - std::abs(y + 0.5 - at.y));
        const Rgba part = tinted({1, 1, 1, 1}, {texel[0], texel[1], texel[2], texel[3]}, weight);
        for (std::size_t i = 0; i < 4; ++i) sum[i] += part[i];
      }
    }
    return sum;
  }

  static Rgba paint(const core::Quad& quad, core::Vec2 point) {
    const core::Vec2* corner = quad.corners.data();  // first the quick way, for strips are many
    const double above = point.y - 1e-6, below = point.y + 1e-6;
    if (corner[0].y < above && corner[1].y < above && corner[2].y < above && corner[3].y < above)
      return {};
    if (corner[0].y > below && corner[1].y > below && corner[2].y > below && corner[3].y > below)
      return {};
    const auto [s, t] =
        core::inverse_of(core::region_of(quad.corners).map)(point + core::Vec2{1e-7, 1e-7});
    if (!(s >= 0 && s < 1 && t >= 0 && t < 1)) return {};
    const auto [left, top, right, bottom] = quad.source;
    const core::Vec2 at{std::lerp(left, right, s), std::lerp(top, bottom, t)};
    return tinted(quad.frame ? filtered(quad.frame->image, at) : Rgba{1, 1, 1, 1}, quad.color,
                  quad.alpha);
  }

  static Rgba paint(std::span<const core::Layer> layers, core::Vec2 point) {
    Rgba under{};
    for (std::size_t at = 0; at < layers.size(); at += length_of(layers[at])) {
      Rgba over{};
      if (const auto* quad = std::get_if<core::Quad>(&layers[at])) over = paint(*quad, point);
      if (const auto* group = std::get_if<core::Group>(&layers[at])) {
        const auto mask = layers.subspan(at + 1 + group->layer_count, group->mask_count);
        over = tinted(paint(layers.subspan(at + 1, group->layer_count), point), group->color,
                      group->alpha * (mask.empty() ? 1 : paint(mask, point)[3]));
      }
      for (std::size_t i = 0; i < 4; ++i) under[i] = over[i] + under[i] * (1 - over[3]);
    }
    return under;
  }
};

}  // namespace flipbook::test
