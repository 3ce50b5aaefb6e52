// Eases, shown and chosen as curves.
#include <algorithm>

#include "tools/editor/form.hpp"

namespace flipbook::core::editor {
namespace {

using ui::px;

constexpr Ease usual_bezier{.curve = Ease::Curve::bezier, .bezier = {0.25, 0.1, 0.25, 1}};

ImVec2 point_in(const ImRect& box, double progress, double value) {
  return ImLerp(box.GetBL(), box.GetTR(),
                ImVec2(static_cast<float>(progress), static_cast<float>(value)));
}

std::string name_of(const Ease& ease) {
  return ease.curve == Ease::Curve::bezier ? "Bézier" : ease_name(ease);
}

bool ease_list(Ease& ease) {
  constexpr int columns = 6;
  if (!ui::begin_list("", name_of(ease), ui::hue::text, px(400))) return false;
  std::vector<Ease> eases = named_eases();
  eases.push_back(ease.curve == Ease::Curve::bezier ? ease : usual_bezier);
  // Those with no sides make the first row, and the rest follow in their threes.
  const auto has_sides = [](const Ease& each) { return each.curve >= Ease::Curve::sine; };
  std::ranges::stable_sort(eases, {},
                           [](const Ease& each) { return std::pair(each.curve, each.side); });
  const Ease before = ease;
  for (int column = 0; const Ease& each : eases) {
    if (column % columns != 0 &&
        !(each.curve == Ease::Curve::sine && each.side == Ease::Side::in)) {
      ImGui::SameLine(0, px(has_sides(each) && column % 3 == 0 ? 12 : 2));
      ++column;
    } else {
      column = 1;
    }
    if (ui::press_area(name_of(each), px(84, 60))) {
      ease = each;
      ImGui::CloseCurrentPopup();
    }
    const ImRect cell = ui::last_item();
    ui::fill(cell,
             each == before           ? ui::faded(ui::hue::accent, 110)
             : ImGui::IsItemHovered() ? ui::hue::hover
                                      : ui::hue::panel,
             px(4));
    draw_ease(each, {cell.Min + px(20, 10), cell.Max - px(20, 24)}, ui::hue::key);
    ui::draw_centred({{cell.Min.x, cell.Max.y - px(18)}, cell.Max}, name_of(each), ui::hue::dim,
                     ui::context().small);
  }
  ui::end_list();
  return ease != before;
}

bool bezier_handle(const char* name, const ImRect& graph, ImVec2 from, double& x, double& y) {
  const ImVec2 cursor = ImGui::GetCursorScreenPos();
  const ImVec2 at = point_in(graph, x, std::clamp(y, -0.4, 1.4));
  ImGui::SetCursorScreenPos(at - px(7, 7));
  ui::press_area(name, px(14, 14));
  ImGui::SetCursorScreenPos(cursor);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddLine(from, at, ui::hue::bright, px(1));
  canvas.AddCircleFilled(at, px(ImGui::IsItemHovered() || ImGui::IsItemActive() ? 6 : 4),
                         ui::hue::bright);
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) return false;
  const ImVec2 share = (ImGui::GetMousePos() - graph.GetBL()) / (graph.GetTR() - graph.GetBL());
  x = std::round(std::clamp<double>(share.x, 0, 1) * 100) / 100;
  y = std::round(std::clamp<double>(share.y, -2, 3) * 100) / 100;
  return true;
}

bool ease_graph(Ease& ease) {
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(150)});
  const ImRect well = ui::last_item(), graph(well.Min + px(24, 35), well.Max - px(24, 35));
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  ui::fill(well, ui::hue::well, px(4));
  canvas.AddRect(graph.Min, graph.Max, ui::hue::line, 0, 0, px(1));
  ImGui::PushClipRect(well.Min, well.Max, true);
  draw_ease(ease, graph, ui::hue::key);
  bool edited = false;
  if (ease.curve == Ease::Curve::bezier) {
    auto& [x1, y1, x2, y2] = ease.bezier;
    edited = bezier_handle("ease/from", graph, graph.GetBL(), x1, y1);
    edited |= bezier_handle("ease/to", graph, graph.GetTR(), x2, y2);
  }
  ImGui::PopClipRect();
  return edited;
}

}  // namespace

void draw_ease(const Ease& ease, const ImRect& box, ImU32 color) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const int steps = std::clamp(static_cast<int>(box.GetWidth()), 2, 120);
  for (int i = 0; i < steps; ++i)
    canvas.PathLineTo(point_in(box, 1.0 * i / steps, apply_ease(ease, 1.0 * i / steps)));
  canvas.PathLineTo(box.GetTR());
  canvas.PathStroke(color, 0, 1.5F * ui::context().scale);
}

void ease_rows(Form& form, Ease& ease) {
  form.row({"ease", "Ease", [&] { return ease_list(ease); }});
  if (ease_graph(ease)) form.changed = "Ease";
  if (ease.curve != Ease::Curve::bezier) return;
  for (const auto& [field, label, first] :
       {std::tuple("ease[0]", "x1, y1", 0), {"ease[2]", "x2, y2", 2}}) {
    Vec2 point{ease.bezier[first], ease.bezier[first + 1]};
    form.row({.field = field,
              .label = label,
              .control = [&] { return Form::pair_control(point, {-1000, 1000}); },
              .help = "A control point, as in CSS."});
    ease.bezier[first] = std::clamp(point.x, 0.0, 1.0);
    ease.bezier[first + 1] = point.y;
  }
}

}  // namespace flipbook::core::editor
