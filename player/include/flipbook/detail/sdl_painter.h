/* Private to flipbook/sdl.h: draws a quad, with triangles where it can and else in memory. */
#ifndef FLIPBOOK_DETAIL_SDL_PAINTER_H
#define FLIPBOOK_DETAIL_SDL_PAINTER_H

#include "sdl_cache.h"
#include "sdl_mesh.h"
#include "sdl_raster.h"

/* NOLINTBEGIN(modernize-*): this is C */

typedef struct fbsdl_painter {
  fbsdl_cache cache;
  bool draws_meshes, has_targets;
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
  key.painted = 1 + layer->nearest + 2 * layer->hard_edges;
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
  return fbsdl_draw_in_place(painter->cache.renderer, layer, entry->texture, area, quad->bounds);
}

static inline bool fbsdl_draw_quad(fbsdl_painter* painter, const fbsdl_quad* quad) {
  if (!quad->layer->image) return fbsdl_draw_mesh(painter->cache.renderer, quad, NULL);
  const bool fits = quad->axes[0].texel_count <= painter->max_width &&
                    quad->axes[1].texel_count <= painter->max_height;
  return fits && fbsdl_suits_mesh(quad) ? fbsdl_draw_textured(painter, quad)
                                        : fbsdl_draw_painted(painter, quad);
}

/* NOLINTEND(modernize-*) */

#endif
