#include "player/timeline/evaluate.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "player/timeline/look.hpp"

namespace flipbook::core {
namespace {

constexpr double least_zoom = 0.001;  // an ease may overshoot, and 0 has no powers
constexpr Time instant = std::chrono::milliseconds(1);

// Indices into the layer's lines.
std::span<const std::uint32_t> lines_at(const Timeline& timeline, const TextLayer& layer,
                                        const Moment& moment) {
  if (layer.captioned && !layer.captioned->window.contains(moment.keyed)) return {};
  const Time time =
      layer.captioned ? locate(timeline, *layer.captioned, moment).time : moment.keyed;
  const auto next = std::ranges::upper_bound(layer.spans, time, {}, &TextLayer::Span::start);
  if (next == layer.spans.begin()) return {};
  return next[-1].lines;
}

// Which layers of one scene are left out.
struct GateView {
  const ShutGates* shut;
  std::size_t shift = 0;

  bool hides(const TimelineLayer& layer) const {
    return layer.gate != 0 && is_shut(*shut, shift + layer.gate);
  }
  GateView within(const SceneLayer& nest) const { return {shut, shift + nest.gate_shift}; }
};

struct CaptionGatherer {
  const Timeline& timeline;
  const Flags* flags;
  FilledText lines;

  void add(const std::vector<TimelineLayer>& layers, const Moment& moment, const ValueScope* scope,
           GateView gates) {
    for (const TimelineLayer& layer : layers) {
      if (gates.hides(layer) || !layer.visual() || !layer.visual()->window.contains(moment.keyed))
        continue;
      const auto* text = std::get_if<TextLayer>(&layer.content);
      if (const auto* group = std::get_if<GroupLayer>(&layer.content)) {
        add(group->layers, moment, scope, gates);
      } else if (const auto* nest = std::get_if<SceneLayer>(&layer.content)) {
        const ValueScope within{nest->values, scope};
        add(nest->clock.scene->layers, moment_within(nest->clock, moment), &within,
            gates.within(*nest));
      } else if (text && text->captioned) {
        for (const std::uint32_t i : lines_at(timeline, *text, moment)) {
          if (!text->lines[i].words.text.empty())
            lines.add_line(text->lines[i].words, scope, flags);
        }
      }
    }
  }
};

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
  const Flags* flags;
  DrawList& out;
  std::list<FilledText>::iterator spare = out.texts.begin();

  FilledText& empty_text() {
    FilledText& text = spare == out.texts.end() ? out.texts.emplace_back() : *spare++;
    text.clear();
    return text;
  }
};

// Adds to the list what the layers of one scene, or of a group in it, show.
class LayerPainter {
 public:
  LayerPainter(Evaluation& all, const Timeline& scene, const Moment& moment, const Affine& to_stage,
               std::size_t first_viewer, GateView gates, Carried carried = {})
      : all_(all),
        scene_(scene),
        moment_(moment),
        outer_(to_stage),
        frame_(to_stage),
        first_viewer_(first_viewer),
        gates_(gates),
        carried_(carried) {}

  void paint(const std::vector<TimelineLayer>& layers) const {
    for (const TimelineLayer& layer : layers) {
      if (gates_.hides(layer)) continue;
      std::visit(
          [&](const auto& content) {
            if (shows(content.window)) add(content);
          },
          layer.content);
    }
  }

 private:
  // What ends where a loop begins is the intro's, and must not flash at the start of each lap.
  bool shows(Window window) const {
    const bool is_lap = moment_.lapped > Time::zero() && &scene_ == &all_.timeline;
    return window.contains(moment_.keyed) && !(is_lap && window.out_inclusive == scene_.loop->from);
  }

  // A group whose whole mask is left out has none.
  bool is_left_out(const std::vector<TimelineLayer>& mask) const {
    return !mask.empty() &&
           std::ranges::all_of(mask, [&](const TimelineLayer& one) { return gates_.hides(one); });
  }

  // False when it cannot be seen. Its transitions keep to the `part` of its window.
  bool place(const Visual& layer, Placement& placement, Look& look,
             const Window& part = all_time) const {
    placement = placement_at(layer.motion, moment_.keyed);
    if (!placement.is_visible()) return false;
    // Each track looks through the camera for itself, so that those of one group can part.
    placement.frame =
        scene_.camera ? outer_ * view_at(scene_, moment_.keyed, layer.parallax) * inner_ : frame_;
    look.blend = layer.blend;
    if (!layer.finish) return true;
    if (!apply_finish(*layer.finish, layer.window.in, layer.window.within(part), moment_, placement,
                      look, all_.out))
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

  void add(const TextLayer& layer) const {
    const std::span<const std::uint32_t> lines = lines_at(all_.timeline, layer, moment_);
    if (lines.empty() || (layer.captioned && !all_.captions)) return;
    const Wording& first = layer.lines[lines[0]].words;
    TextItem item{.text = first.text,
                  .language = first.language,
                  .style = &layer.style,
                  .reveal = std::clamp(layer.reveal.at(moment_.keyed), 0.0, 1.0),
                  .runs = first.runs,
                  .viewer = first_viewer_ + layer.viewer,
                  .carried = carried(layer)};
    std::array<std::size_t, tallest_stack> ends{};  // of each line
    if (lines.size() > 1 || !first.placeholders.empty()) {
      FilledText& filled = all_.empty_text();
      for (std::size_t i = 0; i < lines.size(); ++i) {
        filled.add_line(layer.lines[lines[i]].words, values_, all_.flags);
        ends[i] = filled.text.size();
      }
      item.text = filled.text;
      item.language = filled.language;
      item.runs = filled.runs();
    }
    if (item.text.empty() || item.reveal == 0) return;

    // Lines that come and go by themselves each take an item, laid out as the whole stack.
    const bool are_apart = !layer.captioned && layer.finish &&
                           (layer.finish->transitions.in || layer.finish->transitions.out);
    for (std::size_t i = 0; i < (are_apart ? lines.size() : 1); ++i) {
      if (i > 0) item.concealed = ends[i - 1] + (ends[i - 1] > 0 ? 1 : 0);
      item.revealed = are_apart && i + 1 < lines.size() ? ends[i] : std::string_view::npos;
      if (place(layer, item.placement, item.look,
                are_apart ? layer.lines[lines[i]].window : all_time))
        all_.out.items.emplace_back(item);
    }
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
    if (layer.mask && !is_left_out(*layer.mask)) {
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
    const ValueScope scope{layer.values, values_};
    LayerPainter within(all_, scene, moment_within(layer.clock, moment_), to_stage,
                        first_viewer_ + layer.first_viewer, gates_.within(layer),
                        carried(layer) | carrying(layer, item.placement));
    within.values_ = layer.values.empty() ? values_ : &scope;
    within.paint(scene.layers);
    all_.out.items.emplace_back(GroupEnd());
  }

  Evaluation& all_;
  const Timeline& scene_;
  Moment moment_;
  Affine outer_;  // from this scene's stage to the outermost
  Affine inner_;  // from this group's frame to this scene, as it is before any camera
  Affine frame_;  // both
  std::size_t first_viewer_;
  GateView gates_;
  const ValueScope* values_ = nullptr;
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

std::string captions_at(const Timeline& timeline, const Playhead& playhead, const Flags* flags,
                        const ShutGates& shut) {
  if (!timeline.has_captions) return {};
  CaptionGatherer gatherer{timeline, flags};
  gatherer.add(timeline.layers, moment_at(timeline, playhead), nullptr, {&shut});
  return gatherer.lines.plain();
}

void evaluate(const Timeline& timeline, const Playhead& playhead, bool captions, DrawList& out,
              ClipLeads leads, const Flags* flags, const ShutGates& shut) {
  out.stage = timeline.stage;
  out.background = timeline.background;
  out.pixel_art = timeline.pixel_art;
  out.items.clear();
  out.effects.clear();
  out.params.clear();
  Evaluation all{timeline, captions, leads, flags, out};
  LayerPainter(all, timeline, moment_at(timeline, playhead), {}, 0, {&shut}).paint(timeline.layers);
}

}  // namespace flipbook::core
