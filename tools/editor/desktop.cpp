// The window's layout, and the order in which its parts have their turn.
#include "tools/editor/commands.hpp"
#include "tools/editor/filing.hpp"
#include "tools/editor/panels.hpp"

namespace flipbook::core::editor {
namespace {

using ui::px;

void region(Workbench& bench, const char* name, const ImRect& where, ImVec2 padding,
            const Panel& draw) {
  ui::fill(where, ui::hue::panel);
  ImGui::SetCursorScreenPos(where.Min);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  const bool shown =
      ImGui::BeginChild(name, ImMax(where.GetSize(), {1, 1}), false,
                        ImGuiWindowFlags_AlwaysUseWindowPadding | ImGuiWindowFlags_NoScrollbar |
                            ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  if (shown) {
    const ui::Scope scope(name);
    draw(bench);
  }
  ImGui::EndChild();
  bench.catch_up();
}

// Whether the gap between two panels is being dragged.
bool splitter(const char* name, const ImRect& gap, ImGuiMouseCursor cursor) {
  ImGui::SetCursorScreenPos(gap.Min);
  ImGui::InvisibleButton(name, ImMax(gap.GetSize(), {1, 1}));
  const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
  if (lit) ImGui::SetMouseCursor(cursor);
  ui::fill(gap, lit ? ui::hue::accent : ui::hue::gutter);
  return ImGui::IsItemActive();
}

}  // namespace

void Desktop::draw(Workbench& bench, Time elapsed) {
  bench.begin_frame(elapsed);
  release_keyboard(bench);
  const ImVec2 screen = ImGui::GetIO().DisplaySize, mouse = ImGui::GetMousePos();
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(screen);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("desktop", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();

  const float gap = px(4), rule = px(1);
  const float top = ImGui::GetFrameHeight() + px(14) + rule,
              bottom = screen.y - ImGui::GetFrameHeight() - px(2) - rule;
  const float side = std::floor(screen.x - std::min(properties_width_, screen.x / 2));
  const float middle = std::floor(top + (bottom - top) * preview_share_);
  ui::fill({0, top - rule, screen.x, top}, ui::hue::gutter);
  ui::fill({0, bottom, screen.x, bottom + rule}, ui::hue::gutter);
  if (splitter("side", {side - gap, top, side, bottom}, ImGuiMouseCursor_ResizeEW))
    properties_width_ = std::max(screen.x - mouse.x - gap / 2, px(280));
  if (splitter("middle", {0, middle, side - gap, middle + gap}, ImGuiMouseCursor_ResizeNS))
    preview_share_ = std::clamp((mouse.y - gap / 2 - top) / (bottom - top), 0.2F, 0.8F);

  // First, so that a click elsewhere finds what was typed here already applied.
  region(bench, "properties", {side, top, screen.x, bottom}, {}, properties_);
  region(bench, "toolbar", {0, 0, screen.x, top - rule}, px(8, 7), draw_toolbar);
  region(bench, "timeline", {0, middle + gap, side - gap, bottom}, {}, timeline_);
  region(bench, "preview", {0, top, side - gap, middle}, {}, preview_);
  region(bench, "status", {0, bottom + rule, screen.x, screen.y}, px(6, 1), draw_status_bar);
  ImGui::End();
  handle_shortcuts(bench);
  bench.catch_up();
  draw_dialogs(bench);
  bench.catch_up();

  // Once a second, which spares a drag the wait for the disk.
  if (bench.quitting || ImGui::IsAnyMouseDown() || ImGui::GetTime() < filed_at_ + 1) return;
  filed_at_ = ImGui::GetTime();
  if (bench.dialogs.empty() && !ImGui::IsAnyItemActive()) follow_disk(bench);
  keep_recovery_current(bench);
}

}  // namespace flipbook::core::editor
