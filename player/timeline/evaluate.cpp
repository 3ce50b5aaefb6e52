#include "player/timeline/evaluate.hpp"

#include <algorithm>
#include <cmath>

#include "player/timeline/look.hpp"

namespace flipbook::core {
namespace {

constexpr double least_zoom = 0.001;  // an ease may overshoot, and 0 has no powers
constexpr Time instant = std::chrono::milliseconds(1);

std::string_view caption_of(const Timeline& timeline, const CaptionFeed& feed,
                            const Moment& moment) {
  if (!feed.clock.window.contains(moment.keyed)) return {};
  const Time time = locate(timeline, feed.clock, moment).time;
  const auto next = std::ranges::upper_bound(feed.spans, time, {}, &CaptionFeed::Span::start);
  return next == feed.spans.begin() ? std::string_view() : next[-1].text;
}

void add_captions(const Timeline& timeline, const std::vector<TimelineLayer>& layers,
                  const Moment& moment, std::string& lines) {
  for (const TimelineLayer& layer : layers) {
    if (!layer.visual() || !layer.visual()->window.contains(moment.keyed)) continue;
    if (const auto* group = std::get_if<GroupLayer>(&layer.content)) {
      add_captions(timeline, group->layers, moment, lines);
    } else if (const auto* nest = std::get_if<SceneLayer>(&layer.content)) {
      add_captions(timeline, nest->clock.scene->layers, moment_within(nest->clock, moment), lines);
    } else if (const auto* words = std::get_if<TextLayer>(&layer.content)) {
      const auto* feed = std::get_if<CaptionFeed>(&words->content);
      const std::string_view text = feed ? caption_of(timeline, *feed, moment) : "";
      lines.append(lines.empty() || text.empty() ? "" : "\n").append(text);
    }
  }
}

// From where something is a moment earlier, now and a moment later. It rests at either end of a
// move.
Carried carried_by(const Affine& before, const Affine& now, const Affine& after) {
  const auto reshaped = [&](const Affine& other) { return other.x != now.x || other.y != now.y; };
  return {before.origin.x != now.origin.x && after.origin.x != now.origin.x,
          before.origin.y != now.origin.y && after.origin.y != now.origin.y,
          reshaped(before) && reshaped(after)};
}

// What one evaluation keeps throughout.
struct Evaluation {
  const Timeline& timeline;
  bool captions;
  ClipLeads leads;
  DrawList& out;
};

// Adds to the list what the layers of one scene, or of a group in it, show.
class LayerPainter {
 public:
  LayerPainter(const Evaluation& all, const Timeline& scene, const Moment& moment,
               const Affine& to_stage, std::size_t first_viewer, Carried carried = {})
      : all_(all),
        scene_(scene),
        moment_(moment),
        outer_(to_stage),
        frame_(to_stage),
        first_viewer_(first_viewer),
        carried_(carried) {}

  void paint(const std::vector<TimelineLayer>& layers) const {
    for (const TimelineLayer& layer : layers) {
      std::visit(
          [&](const auto& content) {
            if (content.window.contains(moment_.keyed)) add(content);
          },
          layer.content);
    }
  }

 private:
  // False when it cannot be seen.
  bool place(const Visual& layer, Placement& placement, Look& look) const {
    placement = placement_at(layer.motion, moment_.keyed);
    if (!placement.is_visible()) return false;
    // Each track looks through the camera for itself, so that those of one group can part.
    placement.frame =
        scene_.camera ? outer_ * view_at(scene_, moment_.keyed, layer.parallax) * inner_ : frame_;
    look.blend = layer.blend;
    if (!layer.finish) return true;
    if (!apply_finish(*layer.finish, layer.window, moment_, placement, look, all_.out))
      return false;
    for (std::uint32_t i = 0; i < look.effect_count; ++i)
      all_.out.effects[look.first_effect + i].scale = pixel_scale();
    return true;
  }

  // The outermost stage's pixels to one of this scene's, on average over the two axes.
  double pixel_scale() const {
    return std::sqrt(std::abs(outer_.x.x * outer_.y.y - outer_.x.y * outer_.y.x));
  }

  // What this painter's groups and the camera do to `layer`.
  Carried carried(const Visual& layer) const {
    if (!scene_.camera) return carried_;
    const auto view = [&](Time by) {
      return outer_ * view_at(scene_, moment_.keyed + by, layer.parallax);
    };
    return carried_ | carried_by(view(-instant), view({}), view(instant));
  }

  // What `layer`, which is at `now`, does to those that it holds.
  Carried carrying(const Visual& layer, const Placement& now) const {
    const auto at = [&](Time by) {
      return now.frame * placement_at(layer.motion, moment_.keyed + by).to_frame({1, 1});
    };
    return carried_by(at(-instant), now.to_stage({1, 1}), at(instant));
  }

  void add(const SpriteLayer& layer) const {
    SpriteItem item{.sequence = layer.clock.sequence,
                    .size = layer.size,
                    .flip_x = layer.flip_x,
                    .flip_y = layer.flip_y,
                    .filter = layer.filter,
                    .viewer = first_viewer_ + layer.viewer};
    if (!place(layer, item.placement, item.look)) return;
    item.frame =
        locate(all_.timeline, with_lead(layer.clock, all_.leads, item.viewer), moment_).frame;
    all_.out.items.emplace_back(item);
  }

  std::string_view text(const TextLayer& layer) const {
    const auto* feed = std::get_if<CaptionFeed>(&layer.content);
    if (!feed) return std::get<std::string>(layer.content);
    return all_.captions ? caption_of(all_.timeline, *feed, moment_) : std::string_view();
  }

  void add(const TextLayer& layer) const {
    TextItem item{text(layer), layer.language, &layer.style};
    item.carried = carried(layer);
    item.reveal = std::clamp(layer.reveal.at(moment_.keyed), 0.0, 1.0);
    if (!item.text.empty() && item.reveal > 0 && place(layer, item.placement, item.look))
      all_.out.items.emplace_back(item);
  }

  void add(const RectLayer& layer) const {
    Curve::Reader read(moment_.keyed);
    RectItem item{.size = {read(layer.width), read(layer.height)},
                  .color = color_at(layer.color, moment_.keyed),
                  .gradient = layer.gradient ? &*layer.gradient : nullptr,
                  .radius = std::max(read(layer.radius), 0.0)};
    if (item.size.x > 0 && item.size.y > 0 && place(layer, item.placement, item.look))
      all_.out.items.emplace_back(item);
  }

  void add(const FxLayer& layer) const {
    Effect item = effect_at(layer, moment_, all_.out);
    item.scale = pixel_scale();
    if (item.opacity > 0) all_.out.items.emplace_back(item);
  }

  void add(const GroupLayer& layer) const {
    GroupItem item{as_vec2(scene_.stage)};
    if (!place(layer, item.placement, item.look)) return;
    LayerPainter within = *this;
    within.inner_ = inner_ * item.placement.to_frame(item.size);
    within.frame_ = outer_ * within.inner_;
    within.carried_ = carried_ | carrying(layer, item.placement);
    all_.out.items.emplace_back(item);
    within.paint(layer.layers);
    if (layer.mask) {
      all_.out.items.emplace_back(MaskStart());
      within.paint(*layer.mask);
    }
    all_.out.items.emplace_back(GroupEnd());
  }

  void add(const SceneLayer& layer) const {
    const Timeline& scene = *layer.clock.scene;
    GroupItem item{.size = layer.size, .is_stage = true};
    if (item.size.x == 0 || item.size.y == 0 || !place(layer, item.placement, item.look)) return;
    const Vec2 stage = as_vec2(scene.stage);
    const Affine fitted{{item.size.x / stage.x, 0}, {0, item.size.y / stage.y}};
    const Affine to_stage = item.placement.to_stage(item.size) * fitted;
    all_.out.items.emplace_back(item);
    if (scene.background.a > 0) {
      all_.out.items.emplace_back(
          RectItem{stage, {.anchor = {0, 0}, .frame = to_stage}, scene.background});
    }
    LayerPainter(all_, scene, moment_within(layer.clock, moment_), to_stage,
                 first_viewer_ + layer.first_viewer,
                 carried(layer) | carrying(layer, item.placement))
        .paint(scene.layers);
    all_.out.items.emplace_back(GroupEnd());
  }

  const Evaluation& all_;
  const Timeline& scene_;
  Moment moment_;
  Affine outer_;  // from this scene's stage to the outermost
  Affine inner_;  // from this group's frame to this scene, as it is before any camera
  Affine frame_;  // both
  std::size_t first_viewer_;
  Carried carried_;  // by all but this scene's camera
};

}  // namespace

Placement placement_at(const Motion& motion, Time time) {
  Curve::Reader read(time);
  return {.position = {read(motion.x), read(motion.y)},
          .anchor = {read(motion.anchor_u), read(motion.anchor_v)},
          .scale = read(motion.scale),
          .rotation = read(motion.rot),
          .alpha = std::clamp(read(motion.alpha), 0.0, 1.0),
          .stretch = {read(motion.scale_x), read(motion.scale_y)}};
}

Affine view_at(const Timeline& scene, Time time, double parallax) {
  if (!scene.camera || parallax == 0) return {};
  const CameraMotion& camera = *scene.camera;
  Curve::Reader read(time);
  const Vec2 centre = as_vec2(scene.stage) / 2;
  const Vec2 target = centre + (Vec2{read(camera.x), read(camera.y)} - centre) * parallax;
  // A power, so that the zoom stays above 0 for any parallax.
  const double zoom = std::pow(std::max(read(camera.zoom), least_zoom), parallax);
  return Placement{centre, target, zoom, -read(camera.rot) * parallax}.to_frame({1, 1});
}

ClipPosition locate(const Timeline& timeline, const ClipClock& clock, const Moment& moment) {
  return locate(timeline.sequences[clock.sequence], clock.loop, clock.read(moment));
}

std::string captions_at(const Timeline& timeline, const Playhead& playhead) {
  std::string lines;
  if (timeline.has_captions)
    add_captions(timeline, timeline.layers, moment_at(timeline, playhead), lines);
  return lines;
}

void evaluate(const Timeline& timeline, const Playhead& playhead, bool captions, DrawList& out,
              ClipLeads leads) {
  out.stage = timeline.stage;
  out.background = timeline.background;
  out.pixel_art = timeline.pixel_art;
  out.items.clear();
  out.effects.clear();
  out.params.clear();
  const Evaluation all{timeline, captions, leads, out};
  LayerPainter(all, timeline, moment_at(timeline, playhead), {}, 0).paint(timeline.layers);
}

}  // namespace flipbook::core
