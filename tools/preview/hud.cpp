#include "tools/preview/hud.hpp"

#include <algorithm>
#include <cmath>

#include <backends/imgui_impl_opengl3.h>
#include <fmt/core.h>
#include <imgui.h>

#include "formats/base/embedded.hpp"

namespace flipbook::core {
std::span<const EmbeddedFile> preview_font();
}

namespace flipbook::preview {
namespace {

constexpr float bar_height = 52;
constexpr float button_width = 44;

constexpr ImU32 ink = IM_COL32(236, 238, 244, 255);
constexpr ImU32 panel = IM_COL32(14, 15, 20, 215);
constexpr ImU32 groove = IM_COL32(255, 255, 255, 60);
constexpr ImU32 played = IM_COL32(110, 170, 255, 255);
constexpr ImU32 marker_ink = IM_COL32(255, 200, 87, 255);
constexpr ImU32 cue_ink = IM_COL32(120, 224, 170, 255);
constexpr ImU32 loop_ink = IM_COL32(196, 160, 255, 255);
constexpr ImU32 error_panel = IM_COL32(96, 16, 22, 235);

ImU32 faded(ImU32 color, float opacity) {
  const auto alpha = static_cast<ImU32>(static_cast<float>(color >> IM_COL32_A_SHIFT) * opacity);
  return (color & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

std::string clock_text(Time time) {
  const auto ms = std::chrono::floor<std::chrono::milliseconds>(time).count();
  return fmt::format("{}:{:02}.{:03}", ms / 60'000, ms / 1000 % 60, ms % 1000);
}

ImDrawList& pen() {
  return *ImGui::GetForegroundDrawList();
}

}  // namespace

Hud::Hud(float scale) : unit_(scale) {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  static constexpr ImWchar latin_greek_cyrillic[] = {0x20, 0x52F, 0x2010, 0x2027, 0};
  const auto font = core::preview_font()[0].bytes;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<std::uint8_t*>(font.data()),
                                             static_cast<int>(font.size()), std::round(15 * unit_),
                                             &config, latin_greek_cyrillic);
}

void Hud::draw(const HudContent& content, core::Size window) {
  width_ = static_cast<float>(window.width);
  height_ = static_cast<float>(window.height);
  ImGui::GetIO().DisplaySize = {width_, height_};
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
  const float clock_width = ImGui::CalcTextSize(clock_text(content.state.duration).c_str()).x;
  track_left_ = button_width * unit_ + 4 * unit_;
  track_right_ = std::max(track_left_ + 1, width_ - 2 * clock_width - 48 * unit_);
  track_y_ = std::round(height_ - bar_height * unit_ / 2);

  if (content.state.id.empty()) {
    if (content.state.phase == Phase::loading) draw_loading(content.state.load_progress);
  } else if (content.bar_opacity > 0) {
    draw_bar(content);
  }
  if (!content.errors.empty()) draw_errors(content.errors);
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool Hud::is_on_bar(core::Vec2 point) const {
  return point.y >= height_ - bar_height * unit_ && point.y < height_ && point.x >= 0 &&
         point.x < width_;
}

bool Hud::is_on_button(core::Vec2 point) const {
  return is_on_bar(point) && point.x < (button_width - 4) * unit_;
}

double Hud::fraction_at(core::Vec2 point) const {
  return std::clamp((point.x - track_left_) / (track_right_ - track_left_), 0.0, 1.0);
}

float Hud::x_of(Time time, Time duration) const {
  const auto fraction =
      static_cast<float>(time.count()) / static_cast<float>(std::max(duration, Time(1)).count());
  return std::lerp(track_left_, track_right_, std::clamp(fraction, 0.0F, 1.0F));
}

void Hud::draw_bar(const HudContent& content) const {
  const State& state = content.state;
  const auto tone = [&](ImU32 color) { return faded(color, content.bar_opacity); };
  const float u = unit_, y = track_y_;
  pen().AddRectFilled({0, height_ - bar_height * u}, {width_, height_}, tone(panel));

  if (state.paused) {
    pen().AddTriangleFilled({17 * u, y - 8 * u}, {31 * u, y}, {17 * u, y + 8 * u}, tone(ink));
  } else {
    for (const float x : {17 * u, 25 * u})
      pen().AddRectFilled({x, y - 7 * u}, {x + 4 * u, y + 7 * u}, tone(ink));
  }
  draw_loop(content);
  const float head = x_of(state.time, state.duration);
  pen().AddRectFilled({track_left_, y - 2 * u}, {track_right_, y + 2 * u}, tone(groove), 2 * u);
  pen().AddRectFilled({track_left_, y - 2 * u}, {head, y + 2 * u}, tone(played), 2 * u);
  draw_marks(content);
  pen().AddCircleFilled({head, y}, 6 * u, tone(ink), 24);

  const std::string clock = clock_text(state.time) + " / " + clock_text(state.duration);
  pen().AddText({std::round(track_right_ + 18 * u), std::round(y - ImGui::GetFontSize() / 2)},
                tone(ink), clock.c_str());
}

// The stretch that repeats is lit for as long as it does.
void Hud::draw_loop(const HudContent& content) const {
  const State& state = content.state;
  if (state.locked || state.loop_to == Time::zero()) return;
  const float u = unit_, y = track_y_;
  pen().AddRectFilled({x_of(state.loop_from, state.duration), y - 6 * u},
                      {x_of(state.loop_to, state.duration), y + 6 * u},
                      faded(loop_ink, content.bar_opacity * (state.looping ? 0.55F : 0.22F)),
                      3 * u);
  if (!state.looping || is_on_bar(content.mouse)) return;  // where a mark's label may show
  draw_label("Enter leaves the loop", x_of((state.loop_from + state.loop_to) / 2, state.duration),
             loop_ink, content.bar_opacity);
}

// Over the bar, as nearly centred on `x` as there is room for.
void Hud::draw_label(const std::string& text, float x, std::uint32_t color, float opacity) const {
  const float u = unit_;
  const ImVec2 size = ImGui::CalcTextSize(text.c_str());
  const ImVec2 at{std::round(std::max(12 * u, std::min(x - size.x / 2, width_ - size.x - 12 * u))),
                  std::round(height_ - (bar_height + 12) * u - size.y)};
  pen().AddRectFilled({at.x - 8 * u, at.y - 5 * u}, {at.x + size.x + 8 * u, at.y + size.y + 5 * u},
                      faded(panel, opacity), 4 * u);
  pen().AddText(at, faded(color, opacity), text.c_str());
}

// Markers sit above the scrubber and cues below it. The one nearest the mouse shows its text.
void Hud::draw_marks(const HudContent& content) const {
  const float u = unit_, y = track_y_;
  const Marker* nearest = nullptr;
  double least = 14 * u;
  for (const Marker& mark : content.marks) {
    const float x = x_of(mark.time, content.state.duration);
    if (mark.is_cue) {
      pen().AddCircleFilled({x, y + 13 * u}, 3 * u, faded(cue_ink, content.bar_opacity), 12);
    } else {
      pen().AddTriangleFilled({x - 4 * u, y - 16 * u}, {x + 4 * u, y - 16 * u}, {x, y - 8 * u},
                              faded(marker_ink, content.bar_opacity));
    }
    const double distance =
        std::hypot(content.mouse.x - x, content.mouse.y - (y + (mark.is_cue ? 12.0 : -12.0) * u));
    if (distance < least) {
      least = distance;
      nearest = &mark;
    }
  }
  if (!nearest) return;
  draw_label(clock_text(nearest->time) + "  " + nearest->text,
             x_of(nearest->time, content.state.duration), nearest->is_cue ? cue_ink : marker_ink,
             1);
}

void Hud::draw_loading(double progress) const {
  const float left = width_ * 0.35F, right = width_ * 0.65F, y = height_ / 2, u = unit_;
  pen().AddRectFilled({left, y - 2 * u}, {right, y + 2 * u}, groove, 2 * u);
  pen().AddRectFilled({left, y - 2 * u},
                      {std::lerp(left, right, static_cast<float>(progress)), y + 2 * u}, played,
                      2 * u);
  pen().AddText({std::round(left), std::round(y - 28 * u)}, ink, "Loading");
}

void Hud::draw_errors(const std::vector<std::string>& errors) const {
  constexpr std::size_t most_shown = 6;
  std::string text;
  for (std::size_t i = 0; i < std::min(errors.size(), most_shown); ++i)
    text += (i > 0 ? "\n" : "") + errors[i];
  if (errors.size() > most_shown) text += fmt::format("\nand {} more", errors.size() - most_shown);
  const float margin = std::round(14 * unit_);
  const float wrap = std::max(width_ - 2 * margin, 1.0F);
  pen().AddRectFilled(
      {0, 0}, {width_, ImGui::CalcTextSize(text.c_str(), nullptr, false, wrap).y + 2 * margin},
      error_panel);
  pen().AddText(nullptr, 0, {margin, margin}, ink, text.c_str(), nullptr, wrap);
}

}  // namespace flipbook::preview
