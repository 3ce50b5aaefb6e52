#pragma once

#include <algorithm>
#include <string>

#include "formats/base/color.hpp"
#include "formats/base/geometry.hpp"

namespace flipbook::core {

struct CutsceneLook {
  bool show_dialogue = true;
  bool show_bars = true;
  bool show_fades = true;
  bool box_at_top = false;
  std::string font;  // a project path; empty for the built-in one
  Color text_color{242, 243, 247, 255};
  Color box_color{16, 20, 34, 235};
  Color accent_color{246, 200, 105, 255};
  double scale = 1;

  bool operator==(const CutsceneLook&) const = default;
};

// Sizes are given for a stage of 1920x1080, but stay legible on a pixel-art one.
inline double scenery_unit(Size stage) {
  return std::max(0.24, std::min(stage.width / 1920.0, stage.height / 1080.0));
}

}  // namespace flipbook::core
