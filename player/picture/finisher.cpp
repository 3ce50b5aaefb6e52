#include "player/picture/finisher.hpp"

#include <algorithm>

namespace flipbook::core {
namespace {

constexpr std::size_t most_layers_compared = 128;  // past this, a Group costs less than the search

// Tinting each layer tints their sum, but not their product.
bool multiplies(const Layer& layer) {
  const auto* quad = std::get_if<Quad>(&layer);
  const auto* group = std::get_if<Group>(&layer);
  const Blend blend = quad ? quad->blend : group ? group->blend : Blend::normal;
  return blend == Blend::multiply || blend == Blend::screen;
}

}  // namespace

void Finisher::enclose(std::size_t first, const Corners& area, bool is_stage) {
  for (std::size_t at = first; at < layers_.size(); at += length_of(layers_[at])) {
    if (!std::holds_alternative<Effect>(layers_[at])) continue;
    wrap(first, layers_.size(), area, is_stage);
    return;
  }
}

void Finisher::filter(std::size_t first, std::span<const Effect> effects, const Corners& area) {
  if (!effects.empty() && first < layers_.size())
    wrap(first, layers_.size(), area).effects = effects;
}

void Finisher::clip(std::size_t first, Region region, bool is_stage) {
  const Region given = region;
  const Box shown = region.bounds_of(whole_stage());
  // A side that is off the stage cuts nothing that can be seen.
  const Vec2 slack = Vec2{shown.right - shown.left, shown.bottom - shown.top} * 1e-9;
  if (region.box.left <= shown.left + slack.x) region.box.left = -open_side;
  if (region.box.top <= shown.top + slack.y) region.box.top = -open_side;
  if (region.box.right >= shown.right - slack.x) region.box.right = open_side;
  if (region.box.bottom >= shown.bottom - slack.y) region.box.bottom = open_side;

  std::size_t end = first;            // of those that are kept
  std::optional<std::size_t> masked;  // the first that geometry cannot cut
  for (std::size_t at = first, length = 0; at < layers_.size(); at += length) {
    length = length_of(layers_[at]);
    const auto share = region.box.empty() ? Box() : share_within(reach_of(at), region);
    if (share && share->empty()) continue;
    if (!masked && !(share && is_whole(*share))) {
      // An effect must keep its area, and a tile that is turned would be left with a jagged edge.
      auto* quad = std::get_if<Quad>(&layers_[at]);
      if (share && quad && !quad->effect.preset && (quad->smooth_edges || is_upright(region.map))) {
        *quad = part_of(*quad, *share);
      } else {
        masked = end;
      }
    }
    for (std::size_t i = 0; i < length; ++i) layers_[end++] = layers_[at + i];
  }
  layers_.resize(end);
  if (!masked) return;
  const Corners kept = corners_of(common_part(region.box, shown), region.map);
  layers_.emplace_back(Quad{.corners = kept});
  attach_mask(*masked, end, is_stage ? given.corners() : kept, is_stage);
}

void Finisher::mask(std::size_t first, std::size_t mask_first) {
  if (first == mask_first || mask_first == layers_.size()) return layers_.resize(first);
  const auto* sole =
      mask_first + 1 == layers_.size() ? std::get_if<Quad>(&layers_.back()) : nullptr;
  if (!sole || sole->effect.preset || (sole->frame && !sole->frame->image.opaque))
    return attach_mask(first, mask_first, whole_stage().corners(), false);
  const Quad window = *sole;
  layers_.pop_back();
  clip(first, region_of(window.corners));
  coat(first, {.alpha = window.alpha * (window.color.a / 255.0)});
}

void Finisher::coat(std::size_t first, const Coat& coat, bool one_track) {
  const bool only_tints = coat.alpha >= 1 && coat.tint.a == 255 && coat.blend == Blend::normal;
  if (only_tints && coat.tint == white) return;
  const bool suits_each =
      one_track ||
      (only_tints && std::ranges::none_of(std::span(layers_).subspan(first), multiplies));
  if (!suits_each && may_overlap(first)) wrap(first, layers_.size(), whole_stage().corners());
  for (std::size_t at = first; at < layers_.size(); at += length_of(layers_[at]))
    apply_coat(coat, layers_[at]);
}

Group* Finisher::sole_group(std::size_t first, std::size_t end) {
  return first + length_of(layers_[first]) == end ? std::get_if<Group>(&layers_[first]) : nullptr;
}

Group& Finisher::wrap(std::size_t first, std::size_t end, const Corners& area, bool is_stage) {
  const Group group{.layer_count = static_cast<std::uint32_t>(end - first),
                    .mask_count = static_cast<std::uint32_t>(layers_.size() - end),
                    .corners = area,
                    .is_stage = is_stage};
  layers_.insert(layers_.begin() + static_cast<std::ptrdiff_t>(first), group);
  return std::get<Group>(layers_[first]);
}

void Finisher::attach_mask(std::size_t first, std::size_t mask_first, const Corners& area,
                           bool is_stage) {
  Group* group = sole_group(first, mask_first);
  if (group && group->mask_count == 0 && (group->is_stage || !is_stage)) {
    group->mask_count = static_cast<std::uint32_t>(layers_.size() - mask_first);
  } else {
    wrap(first, mask_first, area, is_stage);
  }
}

Corners Finisher::reach_of(std::size_t at) const {
  const Layer& layer = layers_[at];
  if (const auto* quad = std::get_if<Quad>(&layer)) {
    const double spill = spill_of(effects_in(layer), picture_.params);
    return spill > 0 ? corners_of(bounds_of(quad->corners).grown(spill), {}) : quad->corners;
  }
  const auto* group = std::get_if<Group>(&layer);
  if (!group) return whole_stage().corners();
  Box held, mask;
  const auto filter = [&](const Layer& filtering) {
    for (const Effect& effect : effects_in(filtering)) {
      if (!effect.preset->is_local) held.include(bounds_of(group->corners));
      held = held.grown(spill_of({&effect, 1}, picture_.params));
    }
  };
  const std::size_t mask_first = at + 1 + group->layer_count;
  for (std::size_t i = at + 1; i < at + length_of(layer); i += length_of(layers_[i])) {
    if (i < mask_first && std::holds_alternative<Effect>(layers_[i])) {
      filter(layers_[i]);
    } else {
      (i < mask_first ? held : mask).include(bounds_of(reach_of(i)));
    }
  }
  filter(layer);
  if (group->mask_count > 0 && held.overlaps(mask)) held = common_part(held, mask);
  return corners_of(held, {});
}

bool Finisher::may_overlap(std::size_t first) {
  reaches_.clear();
  for (std::size_t at = first; at < layers_.size(); at += length_of(layers_[at])) {
    if (reaches_.size() == most_layers_compared) return true;
    const Corners reach = reach_of(at);
    for (const Corners& other : reaches_) {
      if (!are_apart(reach, other)) return true;
    }
    reaches_.push_back(reach);
  }
  return false;
}

}  // namespace flipbook::core
