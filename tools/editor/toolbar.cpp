// The bars along the top and the bottom of the window.
#include <algorithm>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "tools/common/units/units.hpp"
#include "tools/editor/filing.hpp"
#include "tools/editor/operations/recovery.hpp"
#include "tools/editor/panels.hpp"

namespace flipbook::core::editor {
namespace {

using ui::Icon, ui::px;

bool toolbar_button(Icon icon, std::string_view name, std::string_view tip, bool enabled = true) {
  // A narrow window has room only for the icons.
  const bool labelled = ImGui::GetWindowWidth() > px(1140);
  return ui::tool(name, {.icon = icon, .tip = tip, .labelled = labelled, .enabled = enabled});
}

void scene_list(Workbench& bench) {
  const OpenScene& open = *bench.open;
  ImGui::SetNextItemWidth(px(190));
  const char* unsaved_mark = open.document.modified() ? " •" : "";
  if (ui::begin_list("scene", fmt::format("{}{}", file_stem(open.file.path()), unsaved_mark))) {
    std::vector<std::string> ids = bench.catalog.scenes;
    const std::vector<std::string> unsaved = editing::recoverable_scenes(bench.root);
    std::ranges::copy_if(unsaved, std::back_inserter(ids), [&](const std::string& id) {
      return std::ranges::count(bench.catalog.scenes, id) == 0;
    });
    for (const std::string& id : ids) {
      const bool is_open = scene_file(id) == open.file.path();
      const bool has_work = !is_open && std::ranges::count(unsaved, id) > 0;
      if (ui::list_item(id, is_open, Icon::none, has_work ? "work to recover" : "") && !is_open)
        switch_scene(bench, scene_file(id));
    }
    if (ids.empty()) ui::text("No scene is saved yet", ui::hue::faint);
    ui::end_list();
  }
  ImGui::SameLine(0, px(6));
}

std::string selected_clip(const Workbench& bench) {
  const auto track = bench.selection.track();
  const auto* sprite = track ? std::get_if<SpriteTrack>(&bench.scene().tracks[*track]) : nullptr;
  return sprite ? sprite->clip : "";
}

void findings_list(Workbench& bench) {
  for (int row = 0; const Finding& finding : bench.findings) {
    const editing::Selection about = editing::selection_at(finding.place, bench.scene());
    const std::string whose =
        about.track() ? track_name(bench.scene().tracks[*about.track()]) + ": " : "";
    const ImVec2 top = ImGui::GetCursorScreenPos();
    ui::notice(Icon::alert, whose + finding.message, finding.color());
    const ImVec2 bottom{top.x + ImGui::GetContentRegionAvail().x, ImGui::GetItemRectMax().y};
    ImGui::SetCursorScreenPos(top);
    if (ImGui::InvisibleButton(std::to_string(row).c_str(), ImMax(bottom - top, {1, 1}))) {
      bench.selection = about;
      bench.reveal_selection = true;
      ImGui::CloseCurrentPopup();
    }
    ui::mark(std::to_string(row++));
    if (ImGui::IsItemHovered())
      ui::fill({top - px(3, 2), bottom + px(3, 2)}, ui::rgb(0xffffff, 18), px(4));
  }
}

// Returns where it begins.
float findings_button(Workbench& bench) {
  const auto errors = std::ranges::count(bench.findings, true, &Finding::is_error);
  const auto warnings = std::ssize(bench.findings) - errors;
  const std::string summary =
      errors + warnings == 0 ? "No problems"
      : errors == 0          ? format_count(warnings, "warning")
      : warnings == 0 ? format_count(errors, "error")
                      : format_count(errors, "error") + ", " + format_count(warnings, "warning");
  const bool clean = bench.findings.empty();
  const ui::Button look{.icon = clean ? Icon::tick : Icon::alert,
                        .tip = "What sceneplay check finds in this scene",
                        .look = ui::Button::Look::flat,
                        .color = clean ? ui::hue::dim : bench.findings[0].color()};
  ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - ui::width_of(summary, look));
  if (ui::button(summary, look) && !clean) ImGui::OpenPopup("findings");
  const float left = ImGui::GetItemRectMin().x;
  ImGui::SetNextWindowPos({ImGui::GetItemRectMax().x, ImGui::GetItemRectMin().y - px(4)},
                          ImGuiCond_Always, {1, 1});
  ImGui::SetNextWindowSizeConstraints(px(560, 0), px(560, 360));
  if (ImGui::BeginPopup("findings", ImGuiWindowFlags_NoMove)) {
    findings_list(bench);
    ImGui::EndPopup();
  }
  return left;
}

}  // namespace

void draw_toolbar(Workbench& bench) {
  scene_list(bench);
  const editing::Document& document = bench.open->document;
  if (toolbar_button(Icon::page, "New", "A new scene (Ctrl+N)")) show_new_scene(bench);
  if (toolbar_button(Icon::save, "Save", "Save the scene (Ctrl+S)")) save_scene(bench);
  ui::divider();
  const std::string *undone = document.undo_label(), *redone = document.redo_label();
  if (toolbar_button(Icon::undo, "Undo",
                     fmt::format("Undo {} (Ctrl+Z)", undone ? *undone : "nothing"),
                     undone != nullptr))
    bench.undo();
  if (toolbar_button(Icon::redo, "Redo",
                     fmt::format("Redo {} (Ctrl+Y)", redone ? *redone : "nothing"),
                     redone != nullptr))
    bench.redo();
  ui::divider();
  if (toolbar_button(Icon::film, "Clips", "The project's clips, and new ones from video"))
    show_clips(bench);
  if (toolbar_button(Icon::drop, "Replace Color",
                     "Replace Color: copy a clip with one colour changed or keyed out"))
    show_recolor(bench, selected_clip(bench));
  if (toolbar_button(Icon::sweep, "GC", "GC: move unused clips to the trash, or back"))
    show_sweep(bench);
  ui::divider();
  if (toolbar_button(Icon::output, "Export", "Export the scene, or pack the project (Ctrl+E)"))
    show_export(bench);

  ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - px(86) - px(58) - px(8) -
                       ui::width_of("Language"));
  ImGui::AlignTextToFramePadding();
  ui::text("Language", ui::hue::dim);
  ImGui::SameLine(0, px(8));
  ImGui::SetNextItemWidth(px(84));
  if (std::string language = bench.language();
      ui::choose("language", language, bench.catalog.languages))
    bench.set_language(language);
  ImGui::SameLine(0, px(4));
  if (ui::button("Keys", {.tip = "The keyboard's shortcuts (F1)", .look = ui::Button::Look::flat}))
    show_shortcuts(bench);
}

void draw_status_bar(Workbench& bench) {
  constexpr double seconds_shown = 6;  // but a warning stays until it is clicked
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImRect room(corner + px(4, 0),
                    {findings_button(bench) - px(12), corner.y + ImGui::GetFrameHeight()});
  Workbench::Notice& notice = bench.notice;
  const bool hovered = ImGui::IsWindowHovered() && room.Contains(ImGui::GetMousePos());
  const bool expired =
      notice.tone < Tone::warning && ImGui::GetTime() > notice.since + seconds_shown;
  if (expired || (hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left))) notice = {};
  if (notice.text.empty()) {
    const Timeline& timeline = bench.timeline();
    const std::string about =
        bench.tool == Tool::cut
            ? "Click a track to cut it at the playhead. V goes back to selecting."
            : fmt::format("{}   ·   {} × {}   ·   {}", timeline.file, timeline.stage.width,
                          timeline.stage.height,
                          format_count(std::ssize(bench.scene().tracks), "track"));
    return ui::draw_text(room, about, bench.tool == Tool::cut ? ui::hue::dim : ui::hue::faint,
                         ui::context().small);
  }
  constexpr std::array tones{ui::hue::text, ui::hue::good, ui::hue::warning, ui::hue::error};
  ui::draw_text(room, notice.text, tones[static_cast<int>(notice.tone)]);
  if (hovered && ui::width_of(notice.text) > room.GetWidth()) ui::show_tip(notice.text);
}

}  // namespace flipbook::core::editor
