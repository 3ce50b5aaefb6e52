/* Private to flipbook/sdl.h: draws a picture, with triangles where it can and else in memory. */
#ifndef FLIPBOOK_DETAIL_SDL_PAINTER_H
#define FLIPBOOK_DETAIL_SDL_PAINTER_H

#include "sdl_cache.h"
#include "sdl_mesh.h"
#include "sdl_raster.h"

/* NOLINTBEGIN(modernize-*): this is C */

typedef struct fbsdl_painter {
  fbsdl_cache cache;
  bool draws_meshes;
  int max_width, max_height; /* of a texture */
  Uint8* scratch;
  size_t scratch_bytes;
} fbsdl_painter;

/* Memory that lasts until it is next asked for. */
static inline Uint8* fbsdl_scratch(fbsdl_painter* painter, size_t bytes) {
  if (bytes > painter->scratch_bytes) {
    SDL_free(painter->scratch);
    painter->scratch = (Uint8*)SDL_malloc(bytes);
    painter->scratch_bytes = painter->scratch ? bytes : 0;
  }
  if (!painter->scratch) SDL_OutOfMemory();
  return painter->scratch;
}

static inline void fbsdl_free_scratch(fbsdl_painter* painter) {
  SDL_free(painter->scratch);
  painter->scratch = NULL;
  painter->scratch_bytes = 0;
}

static inline fbsdl_key fbsdl_texels_key(const fbsdl_quad* quad, fbsdl_storage storage) {
  fbsdl_key key = fbsdl_key_of(storage, quad->axes[0].texel_count, quad->axes[1].texel_count);
  key.image = quad->layer->image->id;
  key.block[0] = quad->axes[0].block;
  key.block[1] = quad->axes[1].block;
  return key;
}

static inline bool fbsdl_image_serves_as_texels(const fbsdl_quad* quad) {
  return quad->layer->image->opaque && !quad->shrunk;
}

static inline bool fbsdl_paint_cached(fbsdl_painter* painter, const fbsdl_quad* quad, Uint8* pixels,
                                      SDL_Rect area) {
  const Uint8* texels = quad->layer->image ? quad->layer->image->pixels : NULL;
  if (texels && !fbsdl_image_serves_as_texels(quad)) {
    const fbsdl_key key = fbsdl_texels_key(quad, FBSDL_MEMORY);
    fbsdl_entry* entry = fbsdl_find(&painter->cache, &key);
    if (!entry) return false;
    if (!entry->filled) fbsdl_make_texels(quad, entry->pixels);
    entry->filled = true;
    texels = entry->pixels;
  }
  fbsdl_paint(quad, texels, pixels, area);
  return true;
}

static inline bool fbsdl_fill(fbsdl_entry* entry, const Uint8* pixels) {
  entry->filled = SDL_UpdateTexture(entry->texture, NULL, pixels, 4 * entry->key.width) == 0;
  return entry->filled;
}

/* ---- With triangles ------------------------------------------------------------------------- */

static inline bool fbsdl_draw_textured(fbsdl_painter* painter, const fbsdl_quad* quad) {
  const fbsdl_key key =
      fbsdl_texels_key(quad, quad->layer->nearest ? FBSDL_NEAREST_TEXTURE : FBSDL_LINEAR_TEXTURE);
  fbsdl_entry* entry = fbsdl_find(&painter->cache, &key);
  if (!entry) return false;
  if (!entry->filled) {
    const Uint8* texels = quad->layer->image->pixels;
    if (!fbsdl_image_serves_as_texels(quad)) {
      Uint8* made = fbsdl_scratch(painter, fbsdl_bytes(&key));
      if (!made) return false;
      fbsdl_make_texels(quad, made);
      texels = made;
    }
    if (!fbsdl_fill(entry, texels)) return false;
  }
  return fbsdl_draw_mesh(painter->cache.renderer, quad, entry->texture);
}

/* Paints the quad as it lands, and leaves only its colour and its blend to the renderer. */
static inline bool fbsdl_draw_painted(fbsdl_painter* painter, const fbsdl_quad* quad) {
  const flipbook_layer* layer = quad->layer;
  /* In round sizes, so that the textures of a sprite that moves or grows can be reused. */
  const SDL_Rect area = {quad->bounds.x, quad->bounds.y, (quad->bounds.w + 63) / 64 * 64,
                         (quad->bounds.h + 63) / 64 * 64};
  fbsdl_key key = fbsdl_key_of(FBSDL_NEAREST_TEXTURE, area.w, area.h);
  key.image = layer->image->id;
  key.painted = layer->nearest ? 1 : 2;
  key.bounds = quad->bounds;
  SDL_memcpy(key.corners, layer->corners, sizeof key.corners);
  fbsdl_entry* entry = fbsdl_find(&painter->cache, &key);
  if (!entry) return false;
  if (!entry->filled) {
    flipbook_layer plain = *layer;
    for (int i = 0; i < 4; ++i) plain.color[i] = 1;
    plain.blend = FLIPBOOK_BLEND_NORMAL;
    fbsdl_quad plain_quad = *quad;
    plain_quad.layer = &plain;
    Uint8* pixels = fbsdl_scratch(painter, fbsdl_bytes(&key));
    if (!pixels) return false;
    SDL_memset(pixels, 0, fbsdl_bytes(&key));
    if (!fbsdl_paint_cached(painter, &plain_quad, pixels, area) || !fbsdl_fill(entry, pixels))
      return false;
  }

  const flipbook_image image = {sizeof image, 0, area.w, area.h, NULL, false};
  flipbook_layer painted = *layer;
  painted.image = &image;
  for (int i = 0; i < 4; ++i) {
    const int u = i == 1 || i == 2, v = i >= 2;
    const flipbook_vertex corner = {(float)(area.x + u * area.w), (float)(area.y + v * area.h),
                                    (float)u, (float)v};
    painted.corners[i] = corner;
  }
  fbsdl_quad painted_quad;
  return !fbsdl_lay_quad(&painted, quad->bounds, &painted_quad) ||
         fbsdl_draw_mesh(painter->cache.renderer, &painted_quad, entry->texture);
}

static inline bool fbsdl_draw_quad(fbsdl_painter* painter, const fbsdl_quad* quad) {
  if (!quad->layer->image) return fbsdl_draw_mesh(painter->cache.renderer, quad, NULL);
  const bool fits = quad->axes[0].texel_count <= painter->max_width &&
                    quad->axes[1].texel_count <= painter->max_height;
  return fits && fbsdl_suits_mesh(quad) ? fbsdl_draw_textured(painter, quad)
                                        : fbsdl_draw_painted(painter, quad);
}

/* ---- In memory ------------------------------------------------------------------------------ */

/* Reads back the part of the target that the layers touch, paints on that, and puts it back. */
static inline bool fbsdl_paint_layers(fbsdl_painter* painter, const flipbook_layer* const* layers,
                                      size_t count, SDL_Rect clip, bool hides_target) {
  SDL_Renderer* renderer = painter->cache.renderer;
  fbsdl_quad quad;
  SDL_Rect area = {0, 0, 0, 0};
  for (size_t i = 0; i < count; ++i) {
    const SDL_Rect so_far = area;
    if (fbsdl_lay_quad(layers[i], clip, &quad)) SDL_UnionRect(&so_far, &quad.bounds, &area);
  }
  if (SDL_RectEmpty(&area)) return true;

  const fbsdl_key key = fbsdl_key_of(FBSDL_NEAREST_TEXTURE, clip.w, clip.h);
  const fbsdl_entry* canvas = fbsdl_find(&painter->cache, &key);
  Uint8* pixels = canvas ? fbsdl_scratch(painter, fbsdl_bytes(&key)) : NULL;
  if (!pixels) return false;
  SDL_Rect viewport;
  SDL_RenderGetViewport(renderer, &viewport);
  const SDL_Rect source = {viewport.x + area.x, viewport.y + area.y, area.w, area.h};
  if (!hides_target &&
      SDL_RenderReadPixels(renderer, &source, SDL_PIXELFORMAT_RGBA32, pixels, 4 * area.w) != 0)
    return false;
  for (size_t i = 0; i < count; ++i) {
    if (fbsdl_lay_quad(layers[i], clip, &quad) && !fbsdl_paint_cached(painter, &quad, pixels, area))
      return false;
  }
  const SDL_Rect used = {0, 0, area.w, area.h};
  return SDL_UpdateTexture(canvas->texture, &used, pixels, 4 * area.w) == 0 &&
         SDL_SetTextureBlendMode(canvas->texture, SDL_BLENDMODE_NONE) == 0 &&
         SDL_RenderCopy(renderer, canvas->texture, &used, &area) == 0;
}

/* ---- The whole picture ---------------------------------------------------------------------- */

static inline bool fbsdl_wash(SDL_Renderer* renderer, SDL_Rect area, const float* rgba) {
  const Uint8 alpha = fbsdl_byte(rgba[3]);
  if (alpha == 0 || SDL_RectEmpty(&area)) return true;
  SDL_SetRenderDrawBlendMode(renderer, alpha == 255 ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
  SDL_SetRenderDrawColor(renderer, fbsdl_byte(rgba[0]), fbsdl_byte(rgba[1]), fbsdl_byte(rgba[2]),
                         alpha);
  return SDL_RenderFillRect(renderer, &area) == 0;
}

static inline bool fbsdl_draw_bars(SDL_Renderer* renderer, SDL_Rect whole, SDL_Rect stage,
                                   float alpha) {
  const int right = stage.x + stage.w, bottom = stage.y + stage.h;
  const SDL_Rect bars[4] = {{0, 0, whole.w, stage.y},
                            {0, bottom, whole.w, whole.h - bottom},
                            {0, stage.y, stage.x, stage.h},
                            {right, stage.y, whole.w - right, stage.h}};
  const float black[4] = {0, 0, 0, alpha};
  for (int i = 0; i < 4; ++i) {
    if (!fbsdl_wash(renderer, bars[i], black)) return false;
  }
  return true;
}

/* `whole` is what the picture was composed for, and `shown` the part of it that may be drawn on.
 * The renderer's scale must be 1. This changes its colour, blend mode and clip. */
static inline bool fbsdl_draw_picture(fbsdl_painter* painter, const flipbook_picture* picture,
                                      SDL_Rect whole, SDL_Rect shown) {
  SDL_Renderer* renderer = painter->cache.renderer;
  const SDL_Rect stage = {picture->x, picture->y, picture->width, picture->height};
  if (SDL_RectEmpty(&stage)) return fbsdl_wash(renderer, whole, picture->background);
  if (!fbsdl_draw_bars(renderer, whole, stage, picture->background[3])) return false;
  SDL_Rect clip;
  if (!SDL_IntersectRect(&stage, &shown, &clip)) return true;
  if (SDL_RenderSetClipRect(renderer, &clip) != 0) return false;

  /* Nothing is drawn under a layer that hides it all. */
  fbsdl_quad quad;
  size_t first = picture->layer_count;
  bool hides_target = false;
  while (first > 0 && !hides_target) {
    hides_target = fbsdl_lay_quad(picture->layers[--first], clip, &quad) && quad.covers &&
                   fbsdl_replaces(&quad);
  }
  if (!hides_target && !fbsdl_wash(renderer, clip, picture->background)) return false;

  if (first == picture->layer_count) return true;
  if (!painter->draws_meshes) {
    return fbsdl_paint_layers(painter, picture->layers + first, picture->layer_count - first, clip,
                              hides_target);
  }
  for (size_t i = first; i < picture->layer_count; ++i) {
    if (fbsdl_lay_quad(picture->layers[i], clip, &quad) && !fbsdl_draw_quad(painter, &quad))
      return false;
  }
  return true;
}

/* NOLINTEND(modernize-*) */

#endif
