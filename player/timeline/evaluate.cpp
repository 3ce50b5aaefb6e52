#include "player/timeline/evaluate.hpp"

#include <algorithm>
#include <cmath>

namespace flipbook::core {
namespace {

const CaptionFeed* feed_of(const TimelineLayer& layer) {
  const auto* text = std::get_if<TextLayer>(&layer.content);
  return text ? std::get_if<CaptionFeed>(&text->content) : nullptr;
}

std::string_view caption_of(const Timeline& timeline, const CaptionFeed& feed, Moment moment) {
  if (!feed.clock.window.contains(moment.keyed)) return {};
  const Time time = locate(timeline, feed.clock, moment).time;
  const auto next = std::ranges::upper_bound(feed.spans, time, {}, &CaptionFeed::Span::start);
  return next == feed.spans.begin() ? std::string_view() : next[-1].text;
}

// Adds to the list what one layer shows.
struct LayerPainter {
  const Timeline& timeline;
  Moment moment;
  bool captions;
  DrawList& out;
  ClipLeads leads;
  std::size_t index = 0;  // of the layer

  Effect effect(const EffectLook& look, Window window) const {
    if (!look.preset) return {};
    const std::size_t first = out.params.size();
    out.params.insert(out.params.end(), look.params.begin(), look.params.end());
    for (const auto& [param, curve] : look.animated) {
      out.params[first + param][0] = static_cast<float>(curve.at(moment.keyed));
    }
    return {look.preset.get(), static_cast<std::uint32_t>(first), moment.running - window.in,
            std::clamp(look.opacity.at(moment.keyed), 0.0, 1.0)};
  }

  std::string_view text(const TextLayer& layer) const {
    const auto* feed = std::get_if<CaptionFeed>(&layer.content);
    if (!feed) return std::get<std::string>(layer.content);
    return captions ? caption_of(timeline, *feed, moment) : std::string_view();
  }

  void operator()(const SpriteLayer& layer) const {
    const ClipClock clock = with_lead(layer.clock, leads, index);
    if (!clock.window.contains(moment.keyed)) return;
    const Placement placement = placement_at(layer.motion, moment.keyed);
    if (!is_visible(placement)) return;
    out.items.emplace_back(SpriteItem{clock.sequence, locate(timeline, clock, moment).frame,
                                      layer.size, placement, layer.flip_x, layer.flip_y,
                                      layer.filter, layer.blend, effect(layer.effect, clock.window),
                                      timeline.layers[index].track});
  }

  void operator()(const TextLayer& layer) const {
    if (!layer.window.contains(moment.keyed)) return;
    const TextItem item{text(layer), layer.language, &layer.style,
                        placement_at(layer.motion, moment.keyed)};
    if (!item.text.empty() && is_visible(item.placement)) out.items.emplace_back(item);
  }

  void operator()(const FxLayer& layer) const {
    if (!layer.window.contains(moment.keyed)) return;
    const Effect item = effect(layer.effect, layer.window);
    if (item.opacity > 0) out.items.emplace_back(item);
  }
};

}  // namespace

Placement placement_at(const Motion& motion, Time time) {
  Curve::Reader read(time);
  return {.position = {read(motion.x), read(motion.y)},
          .anchor = {read(motion.anchor_u), read(motion.anchor_v)},
          .scale = read(motion.scale),
          .rotation = read(motion.rot),
          .alpha = std::clamp(read(motion.alpha), 0.0, 1.0)};
}

bool is_visible(const Placement& placement) {
  return placement.alpha > 0 && placement.scale != 0;
}

Moment moment_at(const Timeline& timeline, Time position) {
  if (position <= timeline.duration) return {position, position};
  if (!timeline.loop_from) return {timeline.duration, position};
  const Time period = timeline.duration - *timeline.loop_from;
  return {*timeline.loop_from + (position - timeline.duration) % period, position};
}

ClipPosition locate(const Timeline& timeline, const ClipClock& clock, Moment moment) {
  Time run = (clock.loop == Loop::none ? moment.keyed : moment.running) - clock.window.in;
  if (clock.speed != 1) run = Time(std::llround(static_cast<double>(run.count()) * clock.speed));
  return locate(timeline.sequences[clock.sequence], clock.loop, clock.offset + run);
}

bool has_captions(const Timeline& timeline) {
  return std::ranges::any_of(timeline.layers, feed_of);
}

std::string captions_at(const Timeline& timeline, Time position) {
  const Moment moment = moment_at(timeline, position);
  std::string lines;
  for (const TimelineLayer& layer : timeline.layers) {
    const CaptionFeed* feed = feed_of(layer);
    if (!feed || !std::get<TextLayer>(layer.content).window.contains(moment.keyed)) continue;
    const std::string_view text = caption_of(timeline, *feed, moment);
    lines.append(lines.empty() || text.empty() ? "" : "\n").append(text);
  }
  return lines;
}

void evaluate(const Timeline& timeline, Time position, bool captions, DrawList& out,
              ClipLeads leads) {
  out.stage = timeline.stage;
  out.background = timeline.background;
  out.pixel_art = timeline.pixel_art;
  out.items.clear();
  out.params.clear();
  LayerPainter painter{timeline, moment_at(timeline, position), captions, out, leads};
  for (; painter.index < timeline.layers.size(); ++painter.index)
    std::visit(painter, timeline.layers[painter.index].content);
}

}  // namespace flipbook::core
