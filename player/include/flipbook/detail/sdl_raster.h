/* Private to flipbook/sdl.h: paints quads into memory. SDL's software renderer cannot filter a
 * triangle, place one between pixels, or blend premultiplied colour. */
#ifndef FLIPBOOK_DETAIL_SDL_RASTER_H
#define FLIPBOOK_DETAIL_SDL_RASTER_H

#include "sdl_quad.h"

/* Premultiplied red, blue, green and alpha, each a byte in a lane of 16 bits, from the lowest. One
 * multiplication then serves all four. */
typedef Uint64 fbsdl_color;
#define FBSDL_EACH(byte) (UINT64_C(0x0001000100010001) * (byte))
#define FBSDL_OPAQUE (UINT64_C(255) << 48)

static inline fbsdl_color fbsdl_load(const Uint8* rgba) {
  const Uint32 word =
      rgba[0] | (Uint32)rgba[1] << 8 | (Uint32)rgba[2] << 16 | (Uint32)rgba[3] << 24;
  return (word | (Uint64)word << 24) & FBSDL_EACH(255);
}

static inline void fbsdl_store(fbsdl_color color, Uint8* rgba) {
  const Uint32 word = (Uint32)(color | color >> 24);
  rgba[0] = (Uint8)word;
  rgba[1] = (Uint8)(word >> 8);
  rgba[2] = (Uint8)(word >> 16);
  rgba[3] = (Uint8)(word >> 24);
}

static inline Uint8 fbsdl_alpha(fbsdl_color color) {
  return (Uint8)(color >> 48);
}

/* Divides each lane by 255, to the nearest. */
static inline fbsdl_color fbsdl_narrow(Uint64 products) {
  const Uint64 raised = products + FBSDL_EACH(128);
  return (raised + (raised >> 8 & FBSDL_EACH(255))) >> 8 & FBSDL_EACH(255);
}

static inline fbsdl_color fbsdl_fade(fbsdl_color color, unsigned byte) {
  return fbsdl_narrow(color * byte);
}

static inline fbsdl_color fbsdl_multiply(fbsdl_color a, fbsdl_color b) {
  Uint64 products = 0;
  for (int lane = 0; lane < 64; lane += 16)
    products |= (a >> lane & 255) * (b >> lane & 255) << lane;
  return fbsdl_narrow(products);
}

static inline fbsdl_color fbsdl_add(fbsdl_color a, fbsdl_color b) {
  const Uint64 carries = (a + b) >> 8 & FBSDL_EACH(1);
  return ((a + b) | carries * 255) & FBSDL_EACH(255);
}

/* `share` is out of 256. */
static inline fbsdl_color fbsdl_mix(fbsdl_color a, fbsdl_color b, unsigned share) {
  return (a * (256 - share) + b * share + FBSDL_EACH(128)) >> 8 & FBSDL_EACH(255);
}

static inline fbsdl_color fbsdl_with_alpha(fbsdl_color color, fbsdl_color alpha) {
  return (color & ~FBSDL_OPAQUE) | (alpha & FBSDL_OPAQUE);
}

static inline fbsdl_color fbsdl_blend_any(flipbook_blend blend, fbsdl_color over,
                                          fbsdl_color under) {
  const fbsdl_color through = fbsdl_fade(under, 255U - fbsdl_alpha(over));
  switch (blend) {
    case FLIPBOOK_BLEND_ADD:
      return fbsdl_add(over, under);
    case FLIPBOOK_BLEND_SCREEN:
      return over + under - fbsdl_multiply(over, under);
    case FLIPBOOK_BLEND_MULTIPLY: /* where there is nothing to multiply, it shows as it is */
      return fbsdl_add(fbsdl_add(fbsdl_multiply(over, under), through),
                       fbsdl_fade(over, 255U - fbsdl_alpha(under)));
    case FBSDL_BLEND_HIDE:
      return fbsdl_with_alpha(through, under);
    case FBSDL_BLEND_SHADE:
      return fbsdl_with_alpha(under - fbsdl_multiply(over, under), under);
    case FBSDL_BLEND_DARKEN:
      return fbsdl_with_alpha(fbsdl_add(fbsdl_multiply(over, under), through), under);
    case FBSDL_BLEND_LIGHT:
      return fbsdl_add(over, fbsdl_with_alpha(under, through));
    case FBSDL_BLEND_CUT:
      return fbsdl_fade(under, fbsdl_alpha(over));
    default: /* a group's light may be more than its alpha */
      return fbsdl_add(over, through);
  }
}

/* For a quad, whose colour is never more than its alpha. Most are normal, and make no call. */
static inline fbsdl_color fbsdl_blend(flipbook_blend blend, fbsdl_color over, fbsdl_color under) {
  if (blend != FLIPBOOK_BLEND_NORMAL) return fbsdl_blend_any(blend, over, under);
  return over + fbsdl_fade(under, 255U - fbsdl_alpha(over));
}

static inline fbsdl_color fbsdl_premultiply(const Uint8* rgba) {
  return fbsdl_fade(fbsdl_load(rgba) | FBSDL_OPAQUE, rgba[3]);
}

/* A layer's colour, without its alpha. */
static inline fbsdl_color fbsdl_tint(const flipbook_layer* layer) {
  const Uint8 rgba[4] = {fbsdl_byte(layer->color[0]), fbsdl_byte(layer->color[1]),
                         fbsdl_byte(layer->color[2]), 255};
  return fbsdl_load(rgba);
}

static inline size_t fbsdl_offset(int x, int y, int width) {
  return 4 * ((size_t)y * (size_t)width + (size_t)x);
}

static inline fbsdl_color fbsdl_average(const flipbook_image* image, SDL_Rect block) {
  Uint64 sums[4] = {0, 0, 0, 0};
  for (int y = block.y; y < block.y + block.h; ++y) {
    const Uint8* pixel = image->pixels + fbsdl_offset(block.x, y, image->width);
    for (int x = 0; x < block.w; ++x, pixel += 4) {
      for (int i = 0; i < 3; ++i) sums[i] += (Uint64)pixel[i] * pixel[3];
      sums[3] += (Uint64)255 * pixel[3];
    }
  }
  const double share = 1 / (255.0 * block.w * block.h);
  Uint8 mean[4];
  for (int i = 0; i < 4; ++i) mean[i] = (Uint8)fbsdl_round((double)(Sint64)sums[i] * share);
  return fbsdl_load(mean);
}

/* The quad's image as it is filtered: premultiplied, so that hidden colour cannot bleed into an
 * edge, and with each block averaged. */
static inline void fbsdl_make_texels(const fbsdl_quad* quad, Uint8* texels) {
  const flipbook_image* image = quad->layer->image;
  if (!quad->shrunk) {
    const size_t end = fbsdl_offset(0, image->height, image->width);
    for (size_t i = 0; i < end; i += 4)
      fbsdl_store(fbsdl_premultiply(image->pixels + i), texels + i);
    return;
  }
  const int width = quad->axes[0].block, height = quad->axes[1].block;
  for (int y = 0; y < image->height; y += height) {
    for (int x = 0; x < image->width; x += width, texels += 4) {
      const SDL_Rect block = {x, y, SDL_min(width, image->width - x),
                              SDL_min(height, image->height - y)};
      fbsdl_store(fbsdl_average(image, block), texels);
    }
  }
}

static inline fbsdl_color fbsdl_read_nearest(const fbsdl_axis* axes, const Uint8* texels,
                                             double across, double down) {
  const int x = (int)fbsdl_clamp(fbsdl_texel(&axes[0], across), 0, axes[0].texel_count - 1);
  const int y = (int)fbsdl_clamp(fbsdl_texel(&axes[1], down), 0, axes[1].texel_count - 1);
  return fbsdl_load(texels + fbsdl_offset(x, y, axes[0].texel_count));
}

/* In 256ths of a texel, from the centre of the first. */
static inline int fbsdl_fine_texel(const fbsdl_axis* axis, double place) {
  return fbsdl_round(256 * fbsdl_clamp(fbsdl_texel(axis, place) - 0.5, 0, axis->texel_count - 1));
}

static inline fbsdl_color fbsdl_read_linear(const fbsdl_axis* axes, const Uint8* texels,
                                            double across, double down) {
  const int x = fbsdl_fine_texel(&axes[0], across), y = fbsdl_fine_texel(&axes[1], down);
  const unsigned rightward = (unsigned)x & 255, downward = (unsigned)y & 255;
  const Uint8* upper = texels + fbsdl_offset(x >> 8, y >> 8, axes[0].texel_count);
  if (rightward == 0 && downward == 0) return fbsdl_load(upper);
  const Uint8* lower = upper + fbsdl_offset(0, downward > 0, axes[0].texel_count);
  const int next = rightward > 0 ? 4 : 0;
  return fbsdl_mix(fbsdl_mix(fbsdl_load(upper), fbsdl_load(upper + next), rightward),
                   fbsdl_mix(fbsdl_load(lower), fbsdl_load(lower + next), rightward), downward);
}

static inline fbsdl_color fbsdl_read(const fbsdl_quad* quad, const Uint8* texels, double across,
                                     double down) {
  const fbsdl_axis* axes = quad->axes;
  if (!texels) return FBSDL_EACH(255);
  if (quad->layer->nearest) return fbsdl_read_nearest(axes, texels, across, down);
  if (!quad->shrunk) return fbsdl_read_linear(axes, texels, across, down);
  const double x = fbsdl_spread(&axes[0]), y = fbsdl_spread(&axes[1]);
  Uint64 sum = FBSDL_EACH(2);
  for (int i = 0; i < 4; ++i)
    sum += fbsdl_read_linear(axes, texels, across + (i & 1 ? x : -x), down + (i & 2 ? y : -y));
  return sum >> 2 & FBSDL_EACH(255);
}

/* The share of a pixel in its bounds that the quad takes. */
static inline double fbsdl_share(const fbsdl_quad* quad, double across, double down) {
  const fbsdl_axis* axes = quad->axes;
  if (quad->smooth) return fbsdl_coverage(&axes[0], across) * fbsdl_coverage(&axes[1], down);
  return quad->upright ||
         (across >= 0 && across < axes[0].length && down >= 0 && down < axes[1].length);
}

/* Whether an axis lays all its texels on whole pixels, one each and in the target's own order. */
static inline bool fbsdl_is_one_to_one(const fbsdl_axis* axis, double per_pixel) {
  return per_pixel > 0.5 && fbsdl_is_whole(axis->at_origin) &&
         fbsdl_is_near(axis->length, axis->texel_count) &&
         fbsdl_is_near(axis->length * axis->texels_per_pixel, axis->texel_count);
}

/* The quick way for footage that fills the stage: one row of a quad whose rows are the target's. It
 * must be untinted, hard-edged, not shrunk, filtered linearly and blended normally. */
static inline void fbsdl_stretch_row(const fbsdl_quad* quad, const Uint8* texels, double across,
                                     double down, Uint8* pixel) {
  const fbsdl_axis* axis = &quad->axes[0];
  const int y = fbsdl_fine_texel(&quad->axes[1], down), width = axis->texel_count;
  const unsigned downward = (unsigned)y & 255, alpha = fbsdl_byte(quad->layer->color[3]);
  const Uint8* upper = texels + fbsdl_offset(0, y >> 8, width);
  const Uint8* lower = upper + fbsdl_offset(0, downward > 0, width);
  /* In texels, with 32 bits of fraction. */
  const double one = 4294967296.0;
  const Sint64 step = (Sint64)(one * axis->texels_per_pixel * axis->per_x);
  const Sint64 last = (Sint64)(width - 1) << 32;
  Sint64 at = (Sint64)(one * (fbsdl_texel(axis, across) - 0.5 + 1.0 / 512));
  for (int count = quad->bounds.w; count > 0; --count, at += step, pixel += 4) {
    const Uint64 x = (Uint64)SDL_clamp(at, 0, last);
    const unsigned rightward = (unsigned)(x >> 24) & 255;
    const size_t left = 4 * (size_t)(x >> 32), right = rightward > 0 ? left + 4 : left;
    fbsdl_color color = fbsdl_mix(
        fbsdl_mix(fbsdl_load(upper + left), fbsdl_load(upper + right), rightward),
        fbsdl_mix(fbsdl_load(lower + left), fbsdl_load(lower + right), rightward), downward);
    if (alpha < 255) color = fbsdl_fade(color, alpha);
    if (fbsdl_alpha(color) < 255) color += fbsdl_fade(fbsdl_load(pixel), 255U - fbsdl_alpha(color));
    fbsdl_store(color, pixel);
  }
}

/* `pixels` are premultiplied RGBA, and hold `area` of the target, which holds the quad's bounds.
 * `texels` are NULL for plain colour. */
static inline void fbsdl_paint(const fbsdl_quad* shape, const Uint8* texels, Uint8* pixels,
                               SDL_Rect area) {
  /* Copies, which the compiler knows that no pixel can overwrite. */
  const flipbook_layer layer = *shape->layer;
  fbsdl_quad quad = *shape;
  quad.layer = &layer;

  const fbsdl_color tint = fbsdl_tint(&layer);
  const bool tinted = tint != FBSDL_EACH(255);
  const bool copies = texels && !tinted && quad.upright && fbsdl_replaces(shape) &&
                      fbsdl_is_one_to_one(&shape->axes[0], shape->axes[0].per_x) &&
                      fbsdl_is_one_to_one(&shape->axes[1], shape->axes[1].per_y);
  const bool stretches = texels && !tinted && quad.axes[1].per_x == 0 && quad.upright &&
                         !quad.smooth && !quad.shrunk && !layer.nearest &&
                         layer.blend == FLIPBOOK_BLEND_NORMAL;
  const SDL_Rect box = quad.bounds;
  for (int y = box.y; y < box.y + box.h; ++y) {
    Uint8* pixel = pixels + fbsdl_offset(box.x - area.x, y - area.y, area.w);
    double across = fbsdl_place(&quad.axes[0], box.x + 0.5, y + 0.5);
    double down = fbsdl_place(&quad.axes[1], box.x + 0.5, y + 0.5);
    if (copies) {
      const size_t first = fbsdl_offset((int)across, (int)down, quad.axes[0].texel_count);
      SDL_memcpy(pixel, texels + first, 4 * (size_t)box.w);
      continue;
    }
    if (stretches) {
      fbsdl_stretch_row(shape, texels, across, down, pixel);
      continue;
    }
    for (int x = 0; x < box.w; ++x, pixel += 4) {
      const Uint8 alpha = fbsdl_byte(layer.color[3] * fbsdl_share(&quad, across, down));
      fbsdl_color color = alpha > 0 ? fbsdl_read(&quad, texels, across, down) : 0;
      across += quad.axes[0].per_x;
      down += quad.axes[1].per_x;
      if (color == 0) continue;
      if (tinted) color = fbsdl_multiply(color, tint);
      if (alpha < 255) color = fbsdl_fade(color, alpha);
      fbsdl_store(fbsdl_blend(layer.blend, color, fbsdl_load(pixel)), pixel);
    }
  }
}

/* Lays `source`, which holds `bounds` of the target, on `pixels`, in a layer's colour and blend. */
static inline void fbsdl_paint_in_place(const flipbook_layer* layer, const Uint8* source,
                                        SDL_Rect bounds, Uint8* pixels, SDL_Rect area) {
  const fbsdl_color tint = fbsdl_tint(layer);
  const Uint8 alpha = fbsdl_byte(layer->color[3]);
  const flipbook_blend blend = layer->blend;
  for (int y = bounds.y; y < bounds.y + bounds.h; ++y) {
    Uint8* pixel = pixels + fbsdl_offset(bounds.x - area.x, y - area.y, area.w);
    for (int x = 0; x < bounds.w; ++x, pixel += 4, source += 4) {
      fbsdl_color color = fbsdl_load(source);
      if (blend == FBSDL_BLEND_CUT ? fbsdl_alpha(color) == 255 : color == 0) continue;
      if (tint != FBSDL_EACH(255)) color = fbsdl_multiply(color, tint);
      if (alpha < 255) color = fbsdl_fade(color, alpha);
      fbsdl_store(fbsdl_blend_any(blend, color, fbsdl_load(pixel)), pixel);
    }
  }
}

#endif
