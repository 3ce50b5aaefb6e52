// The timeline: its tools, its view, and what the mouse does in it.
#include <algorithm>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "tools/editor/commands.hpp"
#include "tools/editor/lane_drag.hpp"
#include "tools/editor/panels.hpp"

namespace flipbook::core::editor {
namespace {

using ui::Icon, ui::px;

bool add_button(const Track& kind, std::string_view tip) {
  const auto [name, icon, color] = kind_look(kind);
  const bool labelled = ImGui::GetWindowWidth() > px(860);
  return ui::tool(name, {.icon = icon, .tip = tip, .labelled = labelled, .icon_color = color});
}

bool add_menu(const Track& kind, std::string_view tip) {
  const char* name = kind_look(kind).name;
  if (add_button(kind, tip)) ImGui::OpenPopup(name);
  return ui::begin_popup(name, px(200));
}

void choose_file_to_add(Workbench& bench, const char* title, NameFilter wanted) {
  pick_file(bench, title, std::move(wanted), [&bench](const auto& file) { add_file(bench, file); });
}

void sprite_menu(Workbench& bench) {
  if (ui::list_item("New clip from video…", false, Icon::add)) choose_footage(bench);
  if (ui::list_item("Picture from a file…", false, Icon::folder))
    choose_file_to_add(bench, "Choose a picture", is_image_name);
  if (!bench.catalog.clips.empty() || !bench.catalog.images.empty()) ImGui::Separator();
  if (const auto chosen = list_pictures(bench.catalog, ""))
    chosen->clip.empty() ? add_image_track(bench, chosen->image)
                         : add_clip_track(bench, chosen->clip);
}

void audio_menu(Workbench& bench) {
  if (ui::list_item("Sound from a file…", false, Icon::folder))
    choose_file_to_add(bench, "Choose a sound", editing::is_sound_name);
  const std::vector<std::string>& sounds = bench.catalog.sounds;
  if (!sounds.empty()) ImGui::Separator();
  if (const auto chosen = ui::list_items(sounds, "", [](std::size_t) { return Icon::note; }))
    add_audio_track(bench, sounds[*chosen]);
}

void add_track_buttons(Workbench& bench) {
  ImGui::Dummy({px(28), ImGui::GetFrameHeight()});
  ui::draw_centred(ui::last_item(), "ADD", ui::hue::faint, ui::context().small);
  ImGui::SameLine(0, px(2));
  if (add_menu(SpriteTrack(), "Add a clip or a picture at the playhead")) {
    sprite_menu(bench);
    ui::end_list();
  }
  if (add_menu(AudioTrack(), "Add a sound at the playhead")) {
    audio_menu(bench);
    ui::end_list();
  }
  if (add_menu(FxTrack(), "Add an effect at the playhead")) {
    if (const auto chosen = ui::list_items(bench.catalog.presets, ""))
      add_fx_track(bench, bench.catalog.presets[*chosen]);
    ui::end_list();
  }
  if (add_button(TextTrack(), "Add text at the playhead")) add_text_track(bench);
  if (add_button(CueTrack(), "Add a track of tokens for the game")) add_cue_track(bench);
}

void selection_buttons(Workbench& bench) {
  const editing::Selection chosen = bench.selection;
  if (ui::tool(Icon::key, "Keyframe", "Add a keyframe or a cue at the playhead (K)", false,
               can_add_item(bench)))
    add_item(bench, *chosen.track(), bench.playhead());
  if (ui::tool(Icon::flag, "Marker", "Add a marker at the playhead (M)"))
    add_marker_at_playhead(bench);
  if (ui::tool(Icon::copy, "Duplicate", "Duplicate (Ctrl+D)", false, !chosen.tracks.empty()))
    duplicate_selection(bench);
  if (ui::tool(Icon::bin, "Delete", "Delete (Delete)", false, !chosen.empty()))
    delete_selection(bench);
}

void rate_list(Workbench& bench) {
  ImGui::SetNextItemWidth(px(92));
  const auto name = [](FrameRate rate) { return fmt::format("{:.5g} fps", rate.per_second()); };
  if (ui::begin_list("rate", name(bench.transport.rate))) {
    std::vector<FrameRate> rates{{12, 1}, {15, 1}, {24, 1}, {25, 1}, {30, 1}, {50, 1}, {60, 1}};
    for (const Sequence& clip : bench.timeline().sequences) {
      if (std::ranges::count(rates, clip.rate) == 0) rates.push_back(clip.rate);
    }
    std::ranges::sort(rates, {}, &FrameRate::per_second);
    for (const FrameRate rate : rates) {
      if (ui::list_item(name(rate), rate == bench.transport.rate)) bench.transport.rate = rate;
    }
    ui::end_list();
  } else {
    ui::tip("The frames that the playhead steps by, and that drags snap to");
  }
  ImGui::SameLine(0, px(4));
}

void context_menu(Workbench& bench, Time at) {
  ImGui::SetNextWindowSizeConstraints(px(230, 0), ImGui::GetIO().DisplaySize);
  if (!ImGui::BeginPopup("menu", ImGuiWindowFlags_NoMove)) return;
  const editing::Selection chosen = bench.selection;
  if (can_add_item(bench) && !chosen.item) {
    const bool has_cues = std::holds_alternative<CueTrack>(bench.scene().tracks[*chosen.track()]);
    if (ui::list_item(has_cues ? "Add a cue here" : "Add a keyframe here", false, Icon::key))
      add_item(bench, *chosen.track(), at);
  }
  if (!chosen.tracks.empty()) {
    if (ui::list_item("Cut at the playhead", false, Icon::scissors, "Ctrl+K"))
      cut_at_playhead(bench, chosen.tracks);
    if (ui::list_item("Duplicate", false, Icon::copy, "Ctrl+D")) duplicate_selection(bench);
  }
  if (ui::list_item("Delete", false, Icon::bin, "Delete")) delete_selection(bench);
  ui::end_list();
}

class TimelinePanel {
 public:
  void operator()(Workbench& bench) {
    lay_out();
    draw_tools(bench);
    bench.catch_up();
    lanes_.rows = editing::row_order(bench.scene());
    follow_scene(bench);

    const ImRect surface({lanes_.headers.Min.x, lanes_.ruler.Min.y}, lanes_.area.Max);
    ImGui::SetCursorScreenPos(surface.Min);
    ImGui::InvisibleButton("lanes", ImMax(surface.GetSize(), {1, 1}),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle);
    const bool hovered = ImGui::IsItemHovered();
    move_view(hovered);
    take_mouse(bench, hovered);
    context_menu(bench, menu_time_);
    bench.catch_up();
    lanes_.rows = editing::row_order(bench.scene());
    scroll_bars(bench);

    const Grip lit = drag_     ? drag_->grip
                     : hovered ? grip_at(bench, lanes_, ImGui::GetMousePos())
                               : Grip();
    paint_rows(bench, lanes_, lit);
    paint_ruler(bench, lanes_, lit);
    paint_playhead(bench, lanes_);
    paint_clock(bench);
    show_feedback(bench, lit);
  }

 private:
  void lay_out() {
    const ImVec2 corner = ImGui::GetWindowPos(), far = corner + ImGui::GetWindowSize() - px(11, 11);
    const float left = corner.x + px(168), top = corner.y + ImGui::GetFrameHeight() + px(11);
    lanes_.ruler = {left, top, far.x, top + px(37)};
    lanes_.area = {lanes_.ruler.GetBL(), ImMax(far, lanes_.ruler.GetBL() + px(40, 1))};
    lanes_.headers = {corner.x, lanes_.area.Min.y, left, lanes_.area.Max.y};
    ui::fill({corner.x, top - px(1), far.x + px(11), top}, ui::hue::gutter);
  }

  void draw_tools(Workbench& bench) {
    ImGui::SetCursorPos(px(8, 5));
    if (ui::tool(Icon::pointer, "Select", "Select (V)", bench.tool == Tool::select))
      bench.tool = Tool::select;
    if (ui::tool(Icon::scissors, "Cut", "Cut (C): click a track to split it at the playhead",
                 bench.tool == Tool::cut))
      bench.tool = Tool::cut;
    ui::divider();
    add_track_buttons(bench);
    ui::divider();
    bench.catch_up();
    selection_buttons(bench);
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), ImGui::GetWindowWidth() - px(222)));
    if (ui::tool(Icon::magnet, "Snap", "Snap to frames and edges (S)", bench.snapping))
      bench.snapping = !bench.snapping;
    rate_list(bench);
    const float playhead =
        std::clamp(lanes_.x_of(bench.playhead()), lanes_.area.Min.x, lanes_.area.Max.x);
    if (ui::tool(Icon::minus, "Zoom out", "Zoom out (Ctrl+wheel)")) zoom(1 / 1.6, playhead);
    if (ui::tool(Icon::add, "Zoom in", "Zoom in (Ctrl+wheel)")) zoom(1.6, playhead);
    if (ui::tool(Icon::fit, "Fit", "Show the whole scene")) fit(bench);
    ImGui::NewLine();
  }

  double seconds_across(float pixels) const { return pixels / lanes_.pixels_a_second; }

  void fit(const Workbench& bench) {
    const Time duration = bench.timing().duration;
    const double seconds = duration > Time::zero() ? std::max(to_seconds(duration), 0.5) : 5;
    lanes_.pixels_a_second = std::max(lanes_.area.GetWidth() - px(72), px(20)) / seconds;
    lanes_.first_second = -seconds_across(px(12));
    fitted_ = true;
  }

  void zoom(double factor, float about) {
    const double second = lanes_.first_second + seconds_across(about - lanes_.area.Min.x);
    const double widest = lanes_.area.GetWidth() / to_seconds(max_scene_duration);
    lanes_.pixels_a_second = std::clamp<double>(lanes_.pixels_a_second * factor, widest, px(8000));
    lanes_.first_second = second - seconds_across(about - lanes_.area.Min.x);
    fitted_ = false;
  }

  void follow_scene(Workbench& bench) {
    const bool resized = std::exchange(width_, lanes_.area.GetWidth()) != lanes_.area.GetWidth();
    if (std::exchange(scenes_opened_, bench.scenes_opened) != bench.scenes_opened) {
      lanes_.scroll = 0;
      drag_.reset();
      fit(bench);
    }
    // The view never moves under a drag, and shrinks only when it is asked to.
    if (fitted_ && !drag_ && (resized || lanes_.x_of(bench.timing().duration) > lanes_.area.Max.x))
      fit(bench);
    const Time playhead = bench.transport.playhead();
    const float x = lanes_.x_of(playhead);
    if (std::exchange(playhead_, playhead) != playhead && !drag_ &&
        (x < lanes_.area.Min.x || x > lanes_.area.Max.x))
      lanes_.first_second = to_seconds(playhead) -
                            seconds_across(width_ * (bench.transport.rewinding() ? 0.9F : 0.1F));
    if (std::exchange(bench.reveal_selection, false) && !bench.selection.tracks.empty()) {
      const ImRect lane = lanes_.lane(
          std::ranges::find(lanes_.rows, *bench.selection.tracks.begin()) - lanes_.rows.begin());
      lanes_.scroll += std::max(lane.Max.y - lanes_.area.Max.y, 0.0F) +
                       std::min(lane.Min.y - lanes_.area.Min.y, 0.0F);
    }
  }

  void move_view(bool hovered) {
    const ImGuiIO& io = ImGui::GetIO();
    ImVec2 pan;
    if (hovered && io.MouseWheel != 0 && (io.KeyCtrl || lanes_.ruler.Contains(io.MousePos))) {
      zoom(std::pow(1.25, io.MouseWheel), std::max(io.MousePos.x, lanes_.area.Min.x));
    } else if (hovered) {
      pan =
          (io.KeyShift ? ImVec2(io.MouseWheel, 0) : ImVec2(io.MouseWheelH, io.MouseWheel)) * px(54);
    }
    if (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Middle)) pan += io.MouseDelta;
    if (drag_ && (drag_->moved || drag_->grip.kind == Grip::Kind::playhead)) {
      const ImVec2 beyond = io.MousePos - ImClamp(io.MousePos, lanes_.area.Min, lanes_.area.Max);
      const Grip::Kind kind = drag_->grip.kind;
      const ImVec2 axes(kind == Grip::Kind::header ? 0 : 1,
                        kind == Grip::Kind::header || kind == Grip::Kind::bar ? 1 : 0);
      pan -= beyond * axes * 8 * std::min(io.DeltaTime, 0.05F);
    }
    lanes_.first_second =
        std::max(lanes_.first_second - seconds_across(pan.x), -seconds_across(px(12)));
    lanes_.scroll =
        std::max(std::min(lanes_.scroll - pan.y, rows_height() - lanes_.area.GetHeight()), 0.0F);
    if (pan.x != 0 && !drag_) fitted_ = false;
  }

  float rows_height() const { return Lanes::row_height() * static_cast<float>(lanes_.rows.size()); }

  void take_mouse(Workbench& bench, bool hovered) {
    const ImVec2 mouse = ImGui::GetMousePos();
    const bool pressed = hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    if (pressed || (hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Right))) {
      Grip grip = grip_at(bench, lanes_, mouse);
      if (!pressed) {
        if (grip.kind == Grip::Kind::lane) grip.kind = Grip::Kind::bar;
        if (!grip.on_track() && grip.kind != Grip::Kind::marker) return;
        std::ignore = LaneDrag(bench, lanes_, grip);  // which selects
        menu_time_ = grip.kind == Grip::Kind::header
                         ? bench.playhead()
                         : editing::nearest_frame(lanes_.time_at(mouse.x), bench.transport.rate);
        ImGui::OpenPopup("menu");
      } else if (bench.tool == Tool::cut && grip.kind >= Grip::Kind::bar) {
        cut_at_playhead(bench, {grip.track});
      } else {
        drag_.emplace(bench, lanes_, grip);
      }
    }
    if (!drag_) return;
    if (ImGui::IsItemActive()) return drag_->update(bench, lanes_);
    drag_->release(bench);
    drag_.reset();
  }

  void scroll_bars(const Workbench& bench) {
    const ImRect& area = lanes_.area;
    double down = lanes_.scroll;
    if (ui::scroll_bar("rows", {area.GetTR(), area.Max + px(11, 0)}, down, area.GetHeight(),
                       rows_height()))
      lanes_.scroll = static_cast<float>(down);
    const double margin = seconds_across(px(12)), seen = seconds_across(area.GetWidth());
    double along = lanes_.first_second + margin;
    const double whole = std::max(to_seconds(bench.timing().duration) + 5 * margin, along + seen);
    if (ui::scroll_bar("times", {area.GetBL(), area.Max + px(0, 11)}, along, seen, whole))
      lanes_.first_second = along - margin;
  }

  void paint_clock(const Workbench& bench) const {
    const ImRect room(lanes_.headers.Min.x + px(12), lanes_.ruler.Min.y,
                      lanes_.headers.Max.x - px(4), lanes_.ruler.Max.y);
    ui::draw_text(room, ui::clock_text(bench.transport.playhead()), ui::hue::bright,
                  ui::context().bold);
    const std::string frame = fmt::format("{}f", bench.transport.frame());
    ui::draw_text(
        {{room.Max.x - px(6) - ui::width_of(frame, ui::context().small), room.Min.y}, room.Max},
        frame, ui::hue::faint, ui::context().small);
  }

  void show_feedback(const Workbench& bench, const Grip& lit) const {
    using enum Grip::Kind;
    if (bench.tool == Tool::cut && lit.kind >= bar) {
      ui::draw_icon(Icon::scissors, ImGui::GetMousePos() + px(20, 4), ui::hue::text);
    } else if (lit.kind == start || lit.kind == end || lit.kind == scene_end) {
      ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    }
    if (!drag_) return;
    if (drag_->edge && lit.kind != playhead) {
      const float x = lanes_.x_of(*drag_->edge);
      ui::fill({x, lanes_.area.Min.y, x + px(1), lanes_.area.Max.y}, ui::hue::key);
    }
    if (drag_->result && drag_->moved)
      ui::show_tip(ui::clock_text(std::max(*drag_->result, Time())));
  }

  Lanes lanes_;
  std::optional<LaneDrag> drag_;
  bool fitted_ = true;  // the user has not zoomed or panned since
  Time menu_time_{};
  // As they were in the last frame.
  int scenes_opened_ = 0;
  float width_ = 0;
  Time playhead_{};
};

}  // namespace

Panel make_timeline_panel() {
  return TimelinePanel();
}

}  // namespace flipbook::core::editor
