// What the player draws over a scene: the skip hint and bar, and the rewind's tape skin.
#pragma once

#include <array>

#include "player/director/director.hpp"
#include "player/timeline/draw_list.hpp"

namespace flipbook::core {

struct SkipStyle {
  bool show_hint = true;
  bool show_bar = true;
  std::string hint;  // empty for the project's translation, else English
  std::string font;  // a project path; empty for the built-in one
  Color hint_color = white;
  Color bar_color = white;
  Color track_color{0, 0, 0, 140};  // behind the bar
  double scale = 1;
  Vec2 corner{0.96, 0.95};  // bottom right of hint and bar, from 0 to 1 across the stage
};

// The items that it adds point into it, and are valid until the next call.
class Overlay {
 public:
  void draw(const Director& director, DrawList& out);

  SkipStyle style;

 private:
  void draw_tape(const Playback& playback, DrawList& out);
  void draw_skip(const Director& director, DrawList& out);

  std::shared_ptr<const Preset> tape_ = rewind_preset();
  TextStyle tape_style_;
  TextStyle hint_style_;
  std::array<char, 16> time_code_{};
};

}  // namespace flipbook::core
