#include "player/text/fills.hpp"

namespace flipbook::core {

void Fills::add(FT_Library library, const Shape& shape, Color color, Vec2 at, Vec2 scale) {
  const auto part = window_.part_under(shape.box.scaled(scale).moved(at));
  if (part && (color != usual_ || !colors_.empty())) {
    Mask own(*part);
    own.add(library, shape, at, scale);
    mix_in(*part, color, &own);
  }
  coverage_.add(library, shape, at, scale);
}

void Fills::claim(const Box& area, Color color) {
  const auto part = window_.part_under(area);
  if (part && (color != usual_ || !colors_.empty())) mix_in(*part, color, nullptr);
}

void Fills::mix_in(const PixelWindow& part, Color color, const Mask* shares) {
  colors_.resize(coverage_.values().size(), usual_);
  for (int y = 0; y < part.size.height; ++y) {
    const auto row = static_cast<std::size_t>((part.y - window_.y + y) * window_.size.width +
                                              part.x - window_.x);
    for (int x = 0; x < part.size.width; ++x) {
      const int before = coverage_.values()[row + x];
      const int added = shares ? shares->values()[y * part.size.width + x] : before == 0;
      if (added == 0) continue;
      const auto mix = [&](int old, int own) {
        return static_cast<std::uint8_t>((old * before + own * added + (before + added) / 2) /
                                         (before + added));
      };
      Color& pixel = colors_[row + x];
      pixel = {mix(pixel.r, color.r), mix(pixel.g, color.g), mix(pixel.b, color.b),
               mix(pixel.a, color.a)};
    }
  }
}

}  // namespace flipbook::core
