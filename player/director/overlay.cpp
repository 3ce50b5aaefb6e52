#include "player/director/overlay.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace flipbook::core {
namespace {

// Sizes are given for a stage of 1920x1080.
double unit_of(Size stage) {
  return std::min(stage.width / 1920.0, stage.height / 1080.0);
}

void set_label_size(TextStyle& style, double size) {
  style.size = std::max(9.0, std::round(size));  // still legible on a pixel-art stage
  style.outline_width = std::max(1.0, style.size / 18);
  style.outline_color = {0, 0, 0, 190};
}

}  // namespace

void Overlay::draw(const Director& director, DrawList& out) {
  const Playback* playback = director.playing();
  if (playback && playback->rewinding()) draw_tape(*playback, out);
  if (playback || director.performing()) draw_skip(director, out);
}

void Overlay::draw_tape(const Playback& playback, DrawList& out) {
  const Time time = playback.time();
  out.items.emplace_back(Effect{tape_.get(), static_cast<std::uint32_t>(out.params.size()),
                                playback.timeline().duration - time});
  for (const PresetParam& param : tape_->params) out.params.push_back(param.initial);

  // Hours, minutes, seconds and the frames of a 30 fps tape.
  const std::int64_t frames = FrameRate{30, 1}.index_at(time);
  // Short enough to allocate nothing. Clang 19 cannot link format_to_n against Debian 12's fmt.
  const std::size_t written = fmt::format("{}:{:02}:{:02}:{:02}", frames / 108'000,
                                          frames / 1800 % 60, frames / 30 % 60, frames % 30)
                                  .copy(time_code_.data(), time_code_.size());
  const double unit = unit_of(out.stage);
  set_label_size(tape_style_, 64 * unit);
  tape_style_.bold = true;
  tape_style_.color = {235, 245, 235, 255};
  tape_style_.letter_spacing = 3 * unit;
  const Vec2 margin{std::round(96 * unit), std::round(72 * unit)};
  out.items.emplace_back(TextItem{"◀◀", "en", &tape_style_, {margin, {0, 0}}});
  out.items.emplace_back(TextItem{{time_code_.data(), written},
                                  "en",
                                  &tape_style_,
                                  {{out.stage.width - margin.x, margin.y}, {1, 0}}});
}

void Overlay::draw_skip(const Director& director, DrawList& out) {
  const Timeline& timeline = *director.shown_timeline();
  const double unit = unit_of(out.stage) * style.scale;
  const double right = std::round(style.corner.x * out.stage.width);
  const double bottom = std::round(style.corner.y * out.stage.height);
  set_label_size(hint_style_, 34 * unit);
  const Vec2 bar{std::round(hint_style_.size * 6.2), std::max(2.0, std::round(8 * unit))};

  if (style.show_hint && director.hint_visible()) {
    hint_style_.font = style.font;
    hint_style_.color = style.hint_color;
    out.items.emplace_back(TextItem{style.hint.empty() ? timeline.hint_text : style.hint,
                                    timeline.language,
                                    &hint_style_,
                                    {{right, bottom - 2 * bar.y}, {1, 1}}});
  }
  if (const double progress = director.skip_progress(); style.show_bar && progress > 0) {
    const Placement left_end{{right - bar.x, bottom}, {0, 1}};
    out.items.emplace_back(RectItem{bar, left_end, style.track_color});
    out.items.emplace_back(RectItem{{bar.x * progress, bar.y}, left_end, style.bar_color});
  }
}

}  // namespace flipbook::core
