#include "player/gl/plan.hpp"

#include <algorithm>
#include <cmath>

#include "player/gl/quad_painter.hpp"
#include "player/picture/layers.hpp"

namespace flipbook::core {
namespace {

Blends blends_of(Blend blend) {
  return {blend == Blend::add, blend == Blend::screen || blend == Blend::multiply};
}

// With the soft edge, and `spill` more.
Extent pixels_of(const Patch& patch, const Extent& part, double spill = 0) {
  return Patch().bounds_of(patch,
                           part.grown(Vec2{spill, spill} + Vec2{0.5, 0.5} / patch.density()));
}

// A mask that is a solid rectangle of whole pixels needs no surface: these bounds do its work.
std::optional<Extent> window_of(const Step& step) {
  if (!step.quad || step.effect || !is_solid(*step.quad) || !step.patch.on_whole_pixels())
    return {};
  return Patch().bounds_of(step.patch, step.patch.whole()).grown({-0.25, -0.25}).rounded_out();
}

struct Planner {
  const Picture& picture;
  const Gl& gl;
  EffectPainter& effects;
  std::vector<Step>& steps;
  FirstError& errors;
  Size canvas = picture.fit.size;
  Patch whole_stage = Patch::filling({{}, as_vec2(picture.stage)}, canvas);

  // `stage` is the innermost nested scene's, or the picture's. It is null outside of any group.
  void add(std::span<const Layer> layers, const Patch* stage) {
    while (!layers.empty()) {
      const Layer& layer = layers.front();
      layers = layers.subspan(1);
      if (const auto* quad = std::get_if<Quad>(&layer)) {
        add(*quad, stage);
      } else if (const auto* effect = std::get_if<Effect>(&layer)) {
        add(*effect, false);
      } else if (const auto* group = std::get_if<Group>(&layer)) {
        const auto take = [&](std::size_t count) {
          const auto taken = layers.first(std::min(count, layers.size()));
          layers = layers.subspan(taken.size());
          return taken;
        };
        const auto own = take(group->layer_count);
        add(*group, own, take(group->mask_count), stage ? *stage : whole_stage);
      }
    }
  }

  bool is_usable(const Effect& effect) {
    if (!effect.preset) return false;
    const Status compiled = effects.compile(*effect.preset);
    errors.note(compiled);
    return compiled && effect.opacity > 0 && std::isnormal(effect.scale);
  }

  void add(const Effect& effect, bool on_sprite) {
    const Status fits = check_surface_size(gl, canvas);
    errors.note(fits);
    if (fits && is_usable(effect))
      steps.push_back({.effect = &effect, .patch = whole_stage, .on_sprite = on_sprite});
  }

  // What fills a stage is a backdrop: blurring or bending it must not uncover its edges.
  Edges edges_of(const Patch& patch, const Patch& stage, Edges otherwise) const {
    if (patch.covers(canvas)) return Edges::repeated;
    return patch.whole().holds(patch.bounds_of(stage, stage.whole())) ? Edges::cut : otherwise;
  }

  void add(const Quad& quad, const Patch* stage) {
    const std::optional<Patch> patch = Patch::of(quad.corners, picture.stage, canvas);
    if (!patch || !(quad.alpha > 0) || (quad.frame && quad.frame->image.bytes().empty())) return;
    Step step{.quad = &quad, .patch = *patch, .on_sprite = true};
    double spill = 0;
    if (is_usable(quad.effect)) {
      step.effect = &quad.effect;
      step.edges = edges_of(*patch, stage ? *stage : whole_stage,
                            spills(*quad.effect.preset) ? Edges::faded : Edges::cut);
      spill = spill_of({&quad.effect, 1}, picture.params);
    } else if (!stage && patch->whole().grown({1, 1}).within(patch->visible(canvas)).empty()) {
      return;  // in a group, an effect might bring it into sight
    }
    step.footprint = {.bounds = pixels_of(*patch, patch->whole(), spill),
                      .blends = blends_of(quad.blend)};
    steps.push_back(step);
  }

  void add(const Group& group, std::span<const Layer> layers, std::span<const Layer> mask,
           const Patch& stage) {
    if (!(group.alpha > 0)) return;
    const Patch area = Patch::of(group.corners, picture.stage, canvas).value_or(stage);
    const std::size_t at = steps.size();
    steps.emplace_back();
    add(layers, group.is_stage ? &area : &stage);
    for (const Effect& effect : group.effects) add(effect, true);
    Footprint print = settle(at + 1, group, area, stage);
    if (!print.is_filtered && group.mask_count == 0 && group.alpha >= 1 && group.color == white &&
        group.blend == Blend::normal) {
      steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(at));
      return;
    }

    const std::size_t mask_at = steps.size();
    if (group.mask_count > 0) {
      add(mask, &stage);
      const Footprint cut = settle(mask_at, group, area, stage);
      const auto window = steps.size() == mask_at + 1 ? window_of(steps.back()) : std::nullopt;
      if (window) steps.pop_back();
      print.bounds = print.bounds.within(window.value_or(cut.bounds));
      print.painted = print.painted.joined(cut.painted);
      print.reach = print.reach + cut.reach;
      print.reads_far |= cut.reads_far;
    }
    if (print.bounds.empty()) return steps.resize(at);
    steps[at] = {.group = &group,
                 .footprint = print,
                 .layer_count = mask_at - at - 1,
                 .mask_count = steps.size() - mask_at};
  }

  // Adds up the steps from `first` on, and fits the effects among them to the group.
  Footprint settle(std::size_t first, const Group& group, const Patch& area, const Patch& stage) {
    Footprint all;
    Extent held;  // the bounds so far, in the area's points
    for (std::size_t i = first; i < steps.size(); i += steps[i].length()) {
      Step& step = steps[i];
      if (step.is_filter()) {
        step.patch = area;
        step.edges =
            edges_of(area, stage, group.is_stage && !step.on_sprite ? Edges::cut : Edges::open);
        fit_effect(step, held, all);
        held = step.part;
      } else {
        const Extent& bounds = step.footprint.bounds;
        held =
            held.joined(step.quad && !step.effect ? area.bounds_of(step.patch, step.patch.whole())
                                                  : area.bounds_of(Patch(), bounds));
        all.bounds = all.bounds.joined(bounds);
        const Blends blends = outer_blends(step);
        all.blends = {all.blends.adds || blends.adds, all.blends.shades || blends.shades};
      }
      all.painted = all.painted.joined(all.bounds);
    }
    return all;
  }

  void fit_effect(Step& step, const Extent& held, Footprint& all) const {
    const Preset& preset = *step.effect->preset;
    const Patch& area = step.patch;
    // Then it is a sprite in all but name.
    if (step.edges == Edges::open && !preset.is_local && !spills(preset) &&
        area.whole().holds(held))
      step.edges = Edges::cut;

    const double spill = spill_of({step.effect, 1}, picture.params);
    const Extent source = preset.is_local ? held : held.joined(area.whole());
    if (!source.empty()) step.part = source.grown({spill, spill});
    if (step.edges != Edges::open) step.part = step.part.within(area.whole());
    const Vec2 reach = pixels_of(area, {}, spill).size() / 2;
    const Extent bounds = step.part.empty() ? Extent() : pixels_of(area, step.part);
    all.bounds = preset.is_local ? bounds.within(all.bounds.grown(reach)) : bounds;
    all.reach = all.reach + reach;
    all.reads_far |= !preset.is_local;
    all.is_filtered = true;
  }
};

}  // namespace

Blends outer_blends(const Step& step) {
  const Blends own = step.footprint.blends;
  if (!step.group) return own;
  if (step.group->blend != Blend::normal) return blends_of(step.group->blend);
  return step.footprint.is_filtered ? Blends{.adds = own.adds || own.shades} : own;
}

void plan_steps(const Picture& picture, const Gl& gl, EffectPainter& effects,
                std::vector<Step>& steps, FirstError& errors) {
  steps.clear();
  Planner{picture, gl, effects, steps, errors}.add(picture.layers, nullptr);
}

std::optional<std::size_t> last_that_hides(std::span<const Step> steps, const Extent& region) {
  std::optional<std::size_t> last;
  for (std::size_t i = 0; i < steps.size(); i += steps[i].length()) {
    const Step& step = steps[i];
    if (step.quad && !step.effect &&
        hides_canvas(*step.quad, step.patch.seen_from(region.min), region.pixels()))
      last = i;
  }
  return last;
}

}  // namespace flipbook::core
