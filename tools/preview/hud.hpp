// What the preview draws over the picture: the transport bar, loading progress and errors.
#pragma once

#include <flipbook/flipbook.hpp>

#include "formats/base/geometry.hpp"

namespace flipbook::preview {

struct HudContent {
  State state;
  std::vector<Marker> marks;
  std::vector<std::string> errors;
  float bar_opacity = 0;
  core::Vec2 mouse;
};

// Needs an open GlWindow for all of its life. Positions are pixels of the framebuffer.
class Hud {
 public:
  explicit Hud(float scale);

  void draw(const HudContent& content, core::Size window);

  // As of the last draw.
  bool is_on_bar(core::Vec2 point) const;
  bool is_on_button(core::Vec2 point) const;
  double fraction_at(core::Vec2 point) const;  // along the scrubber, from 0 to 1

 private:
  void draw_bar(const HudContent& content) const;
  void draw_loop(const HudContent& content) const;
  void draw_marks(const HudContent& content) const;
  void draw_label(const std::string& text, float x, std::uint32_t color, float opacity) const;
  void draw_loading(double progress) const;
  void draw_errors(const std::vector<std::string>& errors) const;
  float x_of(Time time, Time duration) const;

  float unit_;  // one pixel of a standard display
  float width_ = 0;
  float height_ = 0;
  float track_left_ = 0;
  float track_right_ = 0;
  float track_y_ = 0;
};

}  // namespace flipbook::preview
