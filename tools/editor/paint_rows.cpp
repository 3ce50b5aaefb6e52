// Each track's header and bar, with its thumbnails, waveform, keyframes or cues.
#include <algorithm>

#include <fmt/core.h>

#include "player/timeline/evaluate.hpp"
#include "player/timeline/scene_times.hpp"
#include "tools/common/units/units.hpp"
#include "tools/editor/lanes.hpp"
#include "tools/editor/operations/keys.hpp"
#include "tools/editor/operations/retime.hpp"

namespace flipbook::core::editor {
namespace {

using ui::px;

class RowPainter {
 public:
  RowPainter(Workbench& bench, const Lanes& lanes, std::size_t row, const Grip& lit)
      : bench_(bench),
        lanes_(lanes),
        row_(row),
        lit_(lit.on_track() && lit.track == index_ ? lit : Grip()) {}

  void paint() {
    const ui::Scope scope(fmt::format("tracks[{}]", index_));
    const ImRect lane = lanes_.lane(row_);
    const ImRect header(lanes_.headers.Min.x, lane.Min.y, lanes_.headers.Max.x, lane.Max.y);
    if (selected_) ui::fill({header.Min, lane.Max}, ui::faded(ui::hue::accent, 26));
    ui::fill({{header.Min.x, lane.Max.y - px(1)}, lane.Max}, ui::rgb(0xffffff, 10));
    paint_header(header);
    ImGui::PushClipRect(lane.Min, lane.Max, true);
    ui::mark("lane", lane);
    if (const auto* cues = std::get_if<CueTrack>(&track_)) {
      paint_cues(*cues);
    } else {
      paint_bar();
      paint_keyframes();
    }
    ImGui::PopClipRect();
  }

 private:
  void paint_header(ImRect header) {
    ui::mark("header", header);
    if (selected_) ui::fill({header.Min, header.Max - px(0, 1)}, ui::faded(ui::hue::accent, 50));
    ui::fill({header.Min + px(0, 2), {header.Min.x + px(3), header.Max.y - px(3)}}, color_);
    const float middle = header.GetCenter().y;
    ui::draw_icon(kind_look(track_).icon, {header.Min.x + px(19), middle}, color_);
    const auto add_badge = [&](ui::Icon icon, ImU32 color) {
      ui::draw_icon(icon, {header.Max.x - px(13), middle}, color, 14);
      header.Max.x -= px(18);
    };
    const std::string place = fmt::format("tracks[{}]", index_);
    const auto finding = std::ranges::find_if(bench_.findings, [&](const Finding& each) {
      return editing::is_within(each.place, place);
    });
    if (finding != bench_.findings.end()) add_badge(ui::Icon::alert, finding->color());
    if (!track_condition(track_).empty()) {
      ui::mark("when",
               {header.Max.x - px(20), middle - px(7), header.Max.x - px(6), middle + px(7)});
      add_badge(ui::Icon::fork, ui::hue::key);
    }
    if (audio_ && audio_->muted) add_badge(ui::Icon::muted, ui::hue::dim);
    if (lit_.kind == Grip::Kind::header) add_badge(ui::Icon::grip, ui::hue::faint);
    ui::draw_text({header.Min + px(35, 0), header.Max - px(6, 0)}, track_name(track_),
                  ui::hue::text);
  }

  void paint_bar() {
    const bool muted = audio_ && audio_->muted;
    ui::fill(bar_, ui::mixed(ui::hue::well, color_, muted ? 0.1F : 0.3F), px(4));
    ImGui::PushClipRect(bar_.Min + px(1, 1), bar_.Max - px(1, 1), true);
    if (const auto* sprite = bench_.resolved()->layer_as<SpriteLayer>(index_))
      paint_thumbnails(*sprite);
    if (audio_) paint_sound(*audio_);
    if (!times_.empty())
      ui::fill({{bar_.Min.x, bar_.Max.y - px(12)}, bar_.Max}, ui::rgb(0x000000, 110));
    const ImRect label(std::max(bar_.Min.x, lanes_.area.Min.x) + px(9), bar_.Min.y,
                       bar_.Max.x - px(6), bar_.Max.y - px(times_.empty() ? 0 : 11));
    ui::draw_text(label, caption(), ui::mixed(color_, ui::hue::text, 0.7F), ui::context().small);
    ImGui::PopClipRect();

    const ImU32 edge =
        selected_ ? ui::hue::text : ui::faded(color_, lit_.kind >= Grip::Kind::bar ? 255 : 150);
    canvas_.AddRect(bar_.Min, bar_.Max, edge, px(4), 0, px(1));
    ui::mark("bar", bar_);
    paint_handle("in", bar_.Min.x, lit_.kind == Grip::Kind::start);
    paint_handle("out", bar_.Max.x - px(4), lit_.kind == Grip::Kind::end);
    if (bench_.tool == Tool::cut && lit_.on_track() &&
        editing::can_split(track_, bench_.playhead(), bench_.timing())) {
      const float x = lanes_.x_of(bench_.playhead());
      ui::fill({x - px(2), bar_.Min.y, x + px(3), bar_.Max.y}, ui::hue::text);
    }
  }

  void paint_handle(const char* name, float left, bool lit) {
    ui::mark(name, {left, bar_.Min.y, left + px(4), bar_.Min.y + px(14)});
    if (lit || (selected_ && bar_.GetWidth() > px(20)))
      ui::fill({left, bar_.Min.y, left + px(4), bar_.Max.y}, lit ? ui::hue::key : ui::hue::text,
               px(2));
  }

  std::string caption() const {
    if (const auto* fx = std::get_if<FxTrack>(&track_)) return fx->preset;
    if (const auto* nest = std::get_if<SceneTrack>(&track_)) return nest->scene;
    if (const auto* group = std::get_if<GroupTrack>(&track_)) {
      return format_count(std::ssize(group->tracks), "track") +
             (group->mask.empty() ? "" : ", masked");
    }
    const auto* text = bench_.resolved()->layer_as<TextLayer>(index_);
    if (!text) return "";
    if (text->captioned) return "Captions of " + std::get<TextTrack>(track_).captions;
    return text->lines.empty() ? "" : text->lines[0].words.text;
  }

  // Each shows the frame at its own left edge.
  void paint_thumbnails(const SpriteLayer& sprite) {
    const Sequence& clip = bench_.timeline().sequences[sprite.clock.sequence];
    const float height = bar_.GetHeight() - px(2);
    const float natural =
        height * static_cast<float>(clip.size.width) / static_cast<float>(clip.size.height);
    const float width = std::round(std::clamp(natural, px(16), px(96)));
    const Time step = lanes_.time_across(std::max(width + px(1), px(40)));
    const Time end = std::min(span_.end, lanes_.time_at(lanes_.area.Max.x));
    const std::int64_t unseen =
        std::max<std::int64_t>((lanes_.time_at(lanes_.area.Min.x) - span_.start) / step, 0);
    for (Time time = span_.start + unseen * step; time < end; time += step) {
      const ClipPosition position = locate(bench_.timeline(), sprite.clock, {time, time});
      const Texture* picture = bench_.sketches.thumbnail(clip, position.frame);
      if (!picture) continue;
      const ImVec2 corner(lanes_.x_of(time) + px(1), bar_.Min.y + px(1));
      const bool held =
          clip.picture_of.size() > 1 && sprite.clock.speed > 0 && position.to_next == Time::max();
      canvas_.AddImage(picture->id(), corner, corner + ImVec2(width, height), {0, 0}, {1, 1},
                       ui::rgb(0xffffff, held ? 80 : 255));
    }
  }

  void paint_sound(const AudioTrack& audio) {
    const Waveform* wave = bench_.sketches.waveform(audio.src);
    const Time pass = trimmed_length(audio, bench_.timing().sound_length(audio));
    if (!wave || pass <= Time::zero()) return;
    const Time length = span_.end - span_.start;
    const auto faded_in = [](Time into, Time fade) {
      return into >= fade ? 1 : to_ms(into) / to_ms(fade);
    };
    const Time fade_out = audio.loop ? Time() : audio.fade_out;
    std::vector<Curve::Key> keys;
    keys.reserve(times_.size());
    for (const VolumeKeyframe& key : audio.keyframes)
      keys.push_back({times_[keys.size()], key.vol, key.ease});
    const Curve vol(audio.vol, std::move(keys));
    const float middle = std::floor(bar_.GetCenter().y);
    const int right = static_cast<int>(std::min(bar_.Max.x, lanes_.area.Max.x));
    for (int column = static_cast<int>(std::max(bar_.Min.x, lanes_.area.Min.x)); column < right;
         ++column) {
      const auto x = static_cast<float>(column);
      const Time into = std::clamp(lanes_.time_at(x) - span_.start, Time(), length);
      const Time from = audio.trim_start + into % pass;
      const double gain = std::max(vol.at(span_.start + into), 0.0) *
                          faded_in(into, audio.fade_in) * faded_in(length - into, fade_out);
      // The root lifts quiet passages into sight.
      const double level =
          std::sqrt(std::min(gain * wave->peak(from, from + lanes_.time_across(1)), 1.0));
      const float reach = std::round(static_cast<float>(level) * (bar_.GetHeight() / 2 - px(2)));
      ui::fill({x, middle - reach, x + 1, middle + reach + 1},
               ui::faded(color_, audio.muted ? 70 : 230));
    }
    const auto slope = [&](float silent_x, Time loud) {
      const ImVec2 top(lanes_.x_of(loud), bar_.Min.y);
      canvas_.AddTriangleFilled({silent_x, bar_.Max.y}, {silent_x, bar_.Min.y}, top,
                                ui::rgb(0x000000, 90));
      canvas_.AddLine({silent_x, bar_.Max.y}, top, ui::faded(ui::hue::text, 170), px(1));
    };
    if (audio.fade_in > Time::zero()) slope(bar_.Min.x, span_.start + audio.fade_in);
    if (fade_out > Time::zero()) slope(bar_.Max.x, span_.end - fade_out);
  }

  bool is_chosen(std::size_t item) const { return selected_ && bench_.selection.item == item; }
  bool is_lit(std::size_t item) const {
    return lit_.kind == Grip::Kind::item && lit_.index == item;
  }
  bool in_sight(float x) const {
    return x > lanes_.area.Min.x - px(300) && x < lanes_.area.Max.x + px(12);
  }

  void paint_keyframes() {
    for (std::size_t i = 0; i < times_.size(); ++i) {
      const ImVec2 centre = lanes_.item_centre(row_, track_, times_[i]);
      if (!in_sight(centre.x)) continue;
      const auto diamond = [&](float reach, ImU32 color) {
        const ImVec2 at = centre + ImVec2(px(1) / 2, 0);
        canvas_.AddQuadFilled(at - px(0, reach), at + px(reach, 0), at + px(0, reach),
                              at - px(reach, 0), color);
      };
      const bool large = is_chosen(i) || is_lit(i);
      // One outside the bar shapes the motion, but is never reached.
      const bool reached = times_[i] >= span_.start && times_[i] <= span_.end + Time(1);
      diamond(large ? 8 : 6, ui::hue::gutter);
      diamond(large ? 6 : 4,
              is_chosen(i) ? ui::hue::text : ui::faded(ui::hue::key, reached ? 255 : 110));
      ui::mark(fmt::format("keyframes[{}]", i), {centre - px(4, 4), centre + px(4, 4)});
    }
  }

  void paint_cues(const CueTrack& cues) {
    const ImRect lane = lanes_.lane(row_);
    const float middle = lane.GetCenter().y;
    if (times_.empty())
      return ui::draw_text({lane.Min + px(16, 0), lane.Max}, "Double-click to add a cue",
                           ui::hue::faint, ui::context().small);
    ui::fill({bar_.Min.x, bar_.Max.y - px(4), bar_.Max.x, bar_.Max.y - px(2)},
             ui::faded(color_, selected_ ? 220 : 110));
    ui::mark("bar", bar_);
    std::vector<Time> in_order = times_;
    std::ranges::sort(in_order);
    for (std::size_t i = 0; i < times_.size(); ++i) {
      const ImVec2 centre = lanes_.item_centre(row_, track_, times_[i]);
      if (!in_sight(centre.x)) continue;
      canvas_.AddCircleFilled(centre, px(is_lit(i) ? 10 : 9),
                              is_chosen(i) ? ui::hue::text : color_);
      ui::draw_icon(ui::Icon::bolt, centre, ui::hue::gutter, 13);
      ui::mark(fmt::format("cues[{}]", i), {centre - px(8, 8), centre + px(8, 8)});
      const auto [first, next] = std::ranges::equal_range(in_order, times_[i]);
      const float right = next == in_order.end() ? lane.Max.x : lanes_.x_of(*next) - px(12);
      float left = centre.x + px(14);
      if (next - first == 1 && !cues.cues[i].when.empty() && left + px(10) < right) {
        ui::draw_icon(ui::Icon::fork, {left + px(4), middle}, ui::hue::key, 12);
        left += px(14);
      }
      ui::draw_text({left, middle - px(8), right, middle + px(8)},
                    next - first > 1 ? fmt::format("{} cues", next - first) : cues.cues[i].token,
                    ui::mixed(color_, ui::hue::text, 0.6F), ui::context().small);
    }
  }

  Workbench& bench_;
  const Lanes& lanes_;
  std::size_t row_;
  std::size_t index_ = lanes_.rows[row_];
  Grip lit_;
  const Track& track_ = bench_.scene().tracks[index_];
  const AudioTrack* audio_ = std::get_if<AudioTrack>(&track_);
  editing::Span span_ = bench_.timing().span(track_);
  std::vector<Time> times_ = editing::item_times(track_, bench_.timing());
  ImRect bar_ = lanes_.bar(row_, span_);
  ImU32 color_ = kind_look(track_).color;
  bool selected_ = bench_.selection.tracks.contains(index_);
  ImDrawList& canvas_ = *ImGui::GetWindowDrawList();
};

}  // namespace

void paint_rows(Workbench& bench, const Lanes& lanes, const Grip& lit) {
  ImGui::PushClipRect(lanes.headers.Min, lanes.area.Max, true);
  const float end =
      std::clamp(lanes.x_of(bench.timing().duration), lanes.area.Min.x, lanes.area.Max.x);
  ui::fill({lanes.area.Min, {end, lanes.area.Max.y}}, ui::hue::well);
  ui::fill({{end, lanes.area.Min.y}, lanes.area.Max}, ui::hue::gutter);
  for (std::size_t row = 0; row < lanes.rows.size(); ++row) {
    if (lanes.shows(row)) RowPainter(bench, lanes, row, lit).paint();
  }
  if (lanes.rows.empty()) {
    ui::draw_centred(lanes.area, "Add a track, or drop a video, a picture or a sound here",
                     ui::hue::faint);
  }
  ImGui::PopClipRect();
}

}  // namespace flipbook::core::editor
