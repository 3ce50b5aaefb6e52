#include "player/gl/step_painter.hpp"

#include <algorithm>
#include <utility>

namespace flipbook::core {

// A part of the stage's canvas to paint on. A group's has no surface until it is opened, so that
// groups which only hold each other take turns with two.
struct StepPainter::Sheet {
  Extent region;  // in whole pixels
  Canvas canvas;
  Surface::Depth depth = Surface::Depth::bits16;
  bool sees_through = false;
  bool has_light = false;  // some colour may exceed its alpha
  bool is_open = false;
  SurfacePool::Loan color, through;

  Sheet blank() const { return {region, canvas, depth, sees_through, has_light}; }

  // How a patch on its canvas reads it, in texels.
  Sampling texels(const Patch& patch) const {
    const double down = canvas.top_row_first ? 1 : -1;
    const Vec2 corner{1, canvas.top_row_first ? 1.0 : 1.0 + canvas.size.height};
    return {.texture = color->texture(),
            .uv = {{patch.x_axis.x, patch.y_axis.y * down}, corner + patch.origin * Vec2{1, down}},
            .skew = {patch.y_axis.x, patch.x_axis.y * down}};
  }

  Sampling sampling(const Patch& patch) const {
    const Sampling read = texels(patch);
    const Vec2 size = as_vec2(color->size());
    return {.texture = read.texture,
            .uv = {read.uv.scale / size, read.uv.offset / size},
            .skew = read.skew / size};
  }
};

namespace {

// What group.glsl makes of a surface.
enum class Reading { color, shade, excess };

// Transparent texels lie all round a sheet, for reads that stray from it.
Size with_border(Size size) {
  return {size.width + 2, size.height + 2};
}

}  // namespace

void StepPainter::paint(std::span<const Step> steps, const Canvas& stage) {
  Sheet sheet{.region = {{}, as_vec2(stage.size)}, .canvas = stage, .is_open = true};
  paint(steps, sheet);
}

void StepPainter::paint(std::span<const Step> steps, Sheet& sheet) {
  const Step& step = steps.front();
  if (step.is_filter()) return filter(step, sheet);
  if (step.footprint.bounds.within(sheet.region).empty()) return;
  if (step.quad) return paint_quad(step, sheet);
  paint_group(steps, sheet);
}

void StepPainter::paint_all(std::span<const Step> steps, Sheet& sheet) {
  steps = steps.subspan(last_that_hides(steps, sheet.region).value_or(0));
  for (; !steps.empty(); steps = steps.subspan(steps.front().length())) paint(steps, sheet);
}

void StepPainter::paint_quad(const Step& step, Sheet& sheet) {
  const Quad& quad = *step.quad;
  const Canvas& canvas = open(sheet);
  const Patch patch = step.patch.seen_from(sheet.region.min);
  sheet.has_light |= canvas.leaves_alpha(quad.blend);
  if (!step.effect) return errors.note(quads.paint(quad, patch, canvas));
  const Result<Sampling> input = quads.effect_input(quad, patch);
  if (!input) return errors.note(input.error());
  errors.note(effects.paint({.effect = *step.effect,
                             .params = picture.params,
                             .calm = calm,
                             .patch = patch,
                             .input = *input,
                             .tint = premultiplied(quad.color, quad.alpha),
                             .blend = quad.blend,
                             .on_sprite = true,
                             .edges = step.edges},
                            canvas));
}

void StepPainter::paint_group(std::span<const Step> steps, Sheet& under) {
  const Step& step = steps.front();
  const Group& group = *step.group;
  const Footprint& print = step.footprint;
  const Extent shown = print.bounds.within(under.region).rounded_out();
  const Extent region = region_for(print, shown);
  if (const Status fits = check_surface_size(device.gl, with_border(region.pixels())); !fits)
    return errors.note(fits);

  const Canvas canvas{0, 1, 1, region.pixels(), under.canvas.top_row_first};
  Sheet sheet{region, canvas, depth_for(device.gl, print.blends.adds)};
  sheet.canvas.keeps_light = group.blend == Blend::normal;
  sheet.sees_through = sheet.canvas.keeps_light && print.blends.shades && !print.is_filtered;
  paint_all(steps.subspan(1, step.layer_count), sheet);
  if (!sheet.is_open) return;
  Sheet mask{region, canvas, Surface::Depth::bits8};
  if (step.mask_count > 0) {
    paint_all(steps.subspan(1 + step.layer_count, step.mask_count), mask);
    if (!mask.is_open) return;
  }
  lay(sheet, mask, group, shown, under);
}

// What shows, and what effects read to make that.
Extent StepPainter::region_for(const Footprint& print, const Extent& shown) const {
  const Extent stage{{}, as_vec2(picture.fit.size)};
  const double side = std::max(stage.max.x, stage.max.y);
  const double room = std::max((device.gl.max_texture_side - side) / 2 - 2, 0.0);
  const auto around_stage = [&](double margin) {
    return stage.grown(Vec2{1, 1} * std::min(margin, room));
  };
  const Extent read = print.reads_far ? shown.joined(around_stage(side / 8)) : shown;
  const Extent held = read.grown(print.reach).within(print.painted);
  return held.within(around_stage(side / 2)).rounded_out().joined(shown);
}

void StepPainter::filter(const Step& step, Sheet& sheet) {
  if (!sheet.is_open && step.effect->preset->is_local) return;
  open(sheet);
  const Sheet input = std::exchange(sheet, sheet.blank());
  Canvas canvas = open(sheet);
  if (step.part.empty()) return;
  const Patch patch = step.patch.seen_from(sheet.region.min);
  EffectJob job{.effect = *step.effect,
                .params = picture.params,
                .calm = calm,
                .patch = patch,
                .input = input.sampling(patch),
                .on_sprite = step.on_sprite,
                .edges = step.edges,
                .part = step.part};
  if (step.edges != Edges::open) job.readable = patch.inner_pixels();
  if (!input.has_light) return errors.note(effects.paint(job, canvas));

  // A preset drops colour that has no alpha. So one run gives just the alpha, and the colour comes
  // from another, on a copy in which the light has some.
  Sheet solid = input.blank();
  solid.canvas.keeps_light = false;
  lay(input, {}, {}, input.region, solid);
  canvas.in_black = true;
  errors.note(effects.paint(job, canvas));
  job.input.texture = solid.color->texture();
  job.blend = Blend::add;
  errors.note(effects.paint(job, sheet.canvas));
}

void StepPainter::lay(const Sheet& sheet, const Sheet& mask, const Group& group,
                      const Extent& shown, Sheet& under) {
  Canvas canvas = open(under);
  const Result<Program*> used = device.use("group.glsl", mask.is_open ? masked : "");
  if (!used) return errors.note(used.error());
  Program& program = **used;
  program.set("fb_tint", premultiplied(group.color, group.alpha));
  if (mask.is_open) {
    device.gl.Uniform1i(program.location("fb_mask"), 1);
    device.bind_second(mask.color->texture());
  }
  Sampling texels = sheet.texels({.origin = shown.min - sheet.region.min});
  const Patch patch{shown.size(), shown.min - under.region.min};
  const auto draw = [&](const Surface& surface, Reading reading, Blend blend) {
    texels.texture = surface.texture();
    device.bind(texels, program);
    program.set("fb_reading", static_cast<int>(reading));
    device.draw(program, canvas, patch, patch.whole(), blend);
  };

  if (sheet.through) {
    canvas.keeps_light = false;
    canvas.in_black = true;
    draw(*sheet.through, Reading::shade, Blend::screen);
    canvas.keeps_light = true;
    canvas.in_black = false;
    draw(*sheet.color, Reading::color, Blend::add);
    canvas = under.canvas;
  } else {
    draw(*sheet.color, Reading::color, group.blend);
    under.has_light |= canvas.leaves_alpha(group.blend);
  }
  if (!sheet.has_light) return;
  // Where light is not kept, it needs alpha to be seen by whoever reads the canvas.
  if (!canvas.keeps_light && !canvas.opaque) draw(*sheet.color, Reading::excess, Blend::add);
  under.has_light = canvas.keeps_light;
}

const Canvas& StepPainter::open(Sheet& sheet) {
  if (std::exchange(sheet.is_open, true)) return sheet.canvas;
  const auto borrow = [&](SurfacePool::Loan& loan, const Uniform& fill) {
    loan = pool.borrow(with_border(sheet.canvas.size), sheet.depth);
    device.clear(canvas_on(*loan, loan->size()), fill);
    return loan->framebuffer();
  };
  sheet.canvas.framebuffer = borrow(sheet.color, {});
  if (sheet.sees_through) sheet.canvas.through = borrow(sheet.through, {1, 1, 1, 1});
  return sheet.canvas;
}

}  // namespace flipbook::core
