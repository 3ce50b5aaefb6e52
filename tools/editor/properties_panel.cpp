// The fields of whatever is selected, under a trail that leads back to the scene.
#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "tools/editor/commands.hpp"
#include "tools/editor/form.hpp"
#include "tools/editor/panels.hpp"

namespace flipbook::core::editor {
namespace {

using ui::Icon, ui::px;

void draw_trail(Workbench& bench) {
  const editing::Selection chosen = bench.selection;
  const Track* track = chosen.track() ? &bench.scene().tracks[*chosen.track()] : nullptr;
  const auto link = [](std::string_view name, std::string_view shown) {
    const bool pressed =
        ui::press_area(name, {std::min(ui::width_of(shown), px(100)), ImGui::GetFrameHeight()});
    ui::draw_text(ui::last_item(), shown, ImGui::IsItemHovered() ? ui::hue::bright : ui::hue::dim);
    ui::draw_icon(Icon::right, {ui::last_item().Max.x + px(10), ui::last_item().GetCenter().y},
                  ui::hue::faint, 12);
    ImGui::SameLine(0, px(20));
    return pressed;
  };
  const auto title = [](Icon icon, ImU32 color, std::string_view shown) {
    ImGui::Dummy({ImGui::GetContentRegionAvail().x - px(10), ImGui::GetFrameHeight()});
    const ImRect room = ui::last_item();
    ui::draw_icon(icon, {room.Min.x + px(8), room.GetCenter().y}, color);
    ui::draw_text({room.Min + px(22, 0), room.Max}, shown, ui::hue::text, ui::context().bold);
  };
  if (chosen.empty()) return title(Icon::film, ui::hue::dim, file_stem(bench.open->file.path()));
  if (link("Scene", "Scene")) bench.selection = {};
  if (chosen.marker)
    return title(Icon::flag, ui::hue::marker, bench.scene().markers[*chosen.marker].first);
  if (!track)
    return title(Icon::copy, ui::hue::dim, fmt::format("{} tracks", chosen.tracks.size()));
  const KindLook kind = kind_look(*track);
  if (!chosen.item) return title(kind.icon, kind.color, track_name(*track));
  if (link("Track", track_name(*track))) bench.selection.item.reset();
  if (std::holds_alternative<CueTrack>(*track)) return title(Icon::bolt, kind.color, "Cue");
  title(Icon::key, ui::hue::key, "Keyframe");
}

void several_tracks_form(Workbench& bench) {
  ui::paragraph("Drag one of their bars to move them all.");
  if (ui::button("Cut", {.icon = Icon::scissors, .tip = "At the playhead (Ctrl+K)"}))
    cut_at_playhead(bench, bench.selection.tracks);
  ImGui::SameLine();
  if (ui::button("Duplicate", {.icon = Icon::copy})) duplicate_selection(bench);
  ImGui::SameLine();
  if (ui::button("Delete", {.icon = Icon::bin})) delete_selection(bench);
}

class PropertiesPanel {
 public:
  void operator()(Workbench& bench) {
    chosen_ = bench.selection;
    ImGui::SetCursorPos(px(12, 6));
    draw_trail(bench);
    const ImVec2 top = ImGui::GetWindowPos() + ImVec2(0, ImGui::GetFrameHeight() + px(12));
    ui::fill({top - px(0, 1), top + ImVec2(ImGui::GetWindowWidth(), 0)}, ui::hue::gutter);

    const std::string place = editing::place_of(chosen_, bench.scene());
    ImGui::SetCursorScreenPos(top);
    if (std::exchange(place_, place) != place) ImGui::SetNextWindowScroll({0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(12, 10));
    ImGui::BeginChild("form", {}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
    ImGui::PushID(place.c_str());
    draw_form(bench);
    ImGui::PopID();
    ImGui::EndChild();
  }

 private:
  void draw_form(Workbench& bench) {
    if (chosen_.tracks.size() > 1) return several_tracks_form(bench);
    draw_stray_findings(bench);
    Form form(bench, place_);
    if (chosen_.marker) {
      marker_form(form, *chosen_.marker);
    } else if (chosen_.item) {
      item_form(form, *chosen_.track(), *chosen_.item);
    } else if (chosen_.track()) {
      track_form(form, *chosen_.track());
    } else {
      scene_form(form, without_tracks(bench.resolved()->scene));
    }
    if (std::exchange(shown_, form.shown) != form.shown) ui::redraw_soon(0);
  }

  // Tracks would be slow to copy in every frame.
  const Scene& without_tracks(const std::shared_ptr<const Scene>& scene) {
    if (std::exchange(whole_, scene) != scene) (bare_ = *scene).tracks.clear();
    return bare_;
  }

  // Those that have no row in sight, as the last frame found.
  void draw_stray_findings(const Workbench& bench) const {
    for (int count = 0; const Finding& finding : bench.findings) {
      const bool is_ours = place_.empty()
                               ? editing::selection_at(finding.place, bench.scene()) == chosen_
                               : editing::is_within(finding.place, place_);
      if (!is_ours || shown_.contains(finding.place)) continue;
      ui::notice(Icon::alert, finding.message, finding.color(), ui::context().small);
      ui::mark(fmt::format("findings[{}]", count++));
    }
  }

  editing::Selection chosen_;  // as the frame began
  std::string place_;
  Form::Shown shown_;
  std::shared_ptr<const Scene> whole_;
  Scene bare_;
};

}  // namespace

Panel make_properties_panel() {
  return PropertiesPanel();
}

}  // namespace flipbook::core::editor
