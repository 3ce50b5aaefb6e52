/* Private to flipbook/sdl.h: draws a picture's layers in order, and each group on a sheet. */
#ifndef FLIPBOOK_DETAIL_SDL_PICTURE_H
#define FLIPBOOK_DETAIL_SDL_PICTURE_H

#include "sdl_painter.h"

/* NOLINTBEGIN(modernize-*): this is C */

typedef struct fbsdl_layers {
  const flipbook_layer* const* items;
  size_t count;
} fbsdl_layers;

/* What layers are drawn on: memory, or else one of the renderer's targets. */
typedef struct fbsdl_sheet {
  SDL_Rect area; /* of the picture, that it holds */
  int depth;     /* how many others are in use; 0 for the game's own target */
  Uint8* pixels; /* premultiplied, in rows as wide as `area` */
  SDL_Texture* texture;
  SDL_Rect viewport;
  SDL_Point origin; /* the point of the picture that is at the viewport's top left */
  /* A normal group's layers go on blending with what is under it. Unless all of them are normal
   * too, that takes a second sheet, for how much of each colour shows through them. */
  const struct fbsdl_sheet* through;
} fbsdl_sheet;

static inline fbsdl_layers fbsdl_children(const flipbook_layer* group) {
  const fbsdl_layers children = {group->children, group->child_count};
  return children;
}

static inline fbsdl_layers fbsdl_mask(const flipbook_layer* group) {
  const fbsdl_layers mask = {group->mask, group->mask_count};
  return mask;
}

/* ---- How far layers reach ------------------------------------------------------------------- */

static inline SDL_Rect fbsdl_reach(fbsdl_layers layers, SDL_Rect clip);

static inline SDL_Rect fbsdl_group_reach(const flipbook_layer* group, SDL_Rect clip) {
  return fbsdl_reach(fbsdl_children(group),
                     group->mask_count > 0 ? fbsdl_reach(fbsdl_mask(group), clip) : clip);
}

/* The pixels of `clip` that they may touch. */
static inline SDL_Rect fbsdl_reach(fbsdl_layers layers, SDL_Rect clip) {
  SDL_Rect reach = {0, 0, 0, 0};
  for (size_t i = 0; i < layers.count; ++i) {
    const flipbook_layer* layer = layers.items[i];
    const SDL_Rect so_far = reach;
    fbsdl_quad quad;
    if (layer->kind == FLIPBOOK_LAYER_GROUP) {
      const SDL_Rect inner = fbsdl_group_reach(layer, clip);
      SDL_UnionRect(&so_far, &inner, &reach);
    } else if (fbsdl_lay_quad(layer, clip, &quad)) {
      SDL_UnionRect(&so_far, &quad.bounds, &reach);
    }
  }
  return reach;
}

/* ---- Sheets --------------------------------------------------------------------------------- */

static inline SDL_Rect fbsdl_on_sheet(const fbsdl_sheet* sheet, SDL_Rect area) {
  area.x -= sheet->origin.x;
  area.y -= sheet->origin.y;
  return area;
}

/* Has the renderer draw on it. SDL keeps the viewport of a window, but not that of a texture. */
static inline bool fbsdl_turn_to(SDL_Renderer* renderer, const fbsdl_sheet* sheet) {
  if (sheet->pixels || SDL_GetRenderTarget(renderer) == sheet->texture) return true;
  const SDL_Rect clip = fbsdl_on_sheet(sheet, sheet->area);
  return SDL_SetRenderTarget(renderer, sheet->texture) == 0 &&
         (!sheet->texture || SDL_RenderSetViewport(renderer, &sheet->viewport) == 0) &&
         SDL_RenderSetClipRect(renderer, &clip) == 0;
}

/* Few sizes, so that a group that moves or grows keeps its storage. */
static inline int fbsdl_sheet_side(int needed, int most) {
  int side = 64;
  while (side < needed) side *= 2;
  return SDL_min(side, most);
}

/* A sheet of the same sort as `last`, the deepest in use, with `fill` in every channel. It lasts
 * until the next at its depth. `stage` holds all sheets. */
static inline bool fbsdl_start_sheet(fbsdl_cache* cache, const fbsdl_sheet* last, SDL_Rect area,
                                     SDL_Rect stage, Uint8 fill, fbsdl_sheet* sheet) {
  fbsdl_key key =
      fbsdl_key_of(last->pixels ? FBSDL_MEMORY : FBSDL_TARGET_TEXTURE,
                   fbsdl_sheet_side(area.w, stage.w), fbsdl_sheet_side(area.h, stage.h));
  key.image = (Uint64)last->depth + 1;
  const fbsdl_entry* entry = fbsdl_find(cache, &key);
  if (!entry) return false;
  const fbsdl_sheet made = {area,
                            last->depth + 1,
                            entry->pixels,
                            entry->texture,
                            {0, 0, key.width, key.height},
                            {area.x, area.y},
                            NULL};
  *sheet = made;
  if (sheet->pixels) {
    SDL_memset(sheet->pixels, fill, fbsdl_offset(0, area.h, area.w));
    return true;
  }
  SDL_SetRenderDrawColor(cache->renderer, fill, fill, fill, fill);
  return fbsdl_turn_to(cache->renderer, sheet) && SDL_RenderClear(cache->renderer) == 0;
}

/* Turns a layer's blend into its part on `sheet`, or on that one's `through`. False for none. */
static inline bool fbsdl_split_blend(const fbsdl_sheet* sheet, bool through,
                                     flipbook_blend* blend) {
  if (sheet->through && *blend == FLIPBOOK_BLEND_MULTIPLY) *blend = FBSDL_BLEND_DARKEN;
  if (!through) return true;
  if (*blend == FLIPBOOK_BLEND_NORMAL) *blend = FBSDL_BLEND_HIDE;
  if (*blend == FLIPBOOK_BLEND_SCREEN) *blend = FBSDL_BLEND_SHADE;
  return *blend != FLIPBOOK_BLEND_ADD && *blend != FBSDL_BLEND_LIGHT;
}

/* `color` is as a layer's. */
static inline bool fbsdl_lay_sheet(SDL_Renderer* renderer, const fbsdl_sheet* sheet,
                                   const float* color, flipbook_blend blend,
                                   const fbsdl_sheet* under) {
  flipbook_layer look;
  SDL_zero(look);
  SDL_memcpy(look.color, color, sizeof look.color);
  const SDL_Rect bounds = fbsdl_on_sheet(under, sheet->area);
  const SDL_Rect whole = {bounds.x, bounds.y, sheet->viewport.w, sheet->viewport.h};
  for (const fbsdl_sheet* part = under; part; part = part->through) {
    look.blend = blend;
    if (!fbsdl_split_blend(under, part != under, &look.blend)) continue;
    if (part->pixels) {
      fbsdl_paint_in_place(&look, sheet->pixels, sheet->area, part->pixels, part->area);
    } else if (!fbsdl_turn_to(renderer, part) ||
               !fbsdl_draw_in_place(renderer, &look, sheet->texture, whole, bounds)) {
      return false;
    }
  }
  return true;
}

/* ---- Layers --------------------------------------------------------------------------------- */

static inline bool fbsdl_draw_quads(fbsdl_painter* painter, fbsdl_layers layers,
                                    const fbsdl_sheet* sheet) {
  const SDL_Rect clip = fbsdl_on_sheet(sheet, sheet->area);
  bool drawn = true;
  for (const fbsdl_sheet* part = sheet; drawn && part; part = part->through) {
    drawn = fbsdl_turn_to(painter->cache.renderer, part);
    for (size_t i = 0; drawn && i < layers.count; ++i) {
      flipbook_layer layer = *layers.items[i];
      for (int corner = 0; corner < 4; ++corner) {
        layer.corners[corner].x -= (float)sheet->origin.x;
        layer.corners[corner].y -= (float)sheet->origin.y;
      }
      fbsdl_quad quad;
      if (!fbsdl_split_blend(sheet, part != sheet, &layer.blend) ||
          !fbsdl_lay_quad(&layer, clip, &quad))
        continue;
      drawn = part->pixels ? fbsdl_paint_cached(painter, &quad, part->pixels, clip)
                           : fbsdl_draw_quad(painter, &quad);
    }
  }
  return drawn;
}

static inline bool fbsdl_are_all_normal(fbsdl_layers layers) {
  for (size_t i = 0; i < layers.count; ++i) {
    const flipbook_layer* layer = layers.items[i];
    if (layer->blend != FLIPBOOK_BLEND_NORMAL || !fbsdl_are_all_normal(fbsdl_children(layer)))
      return false;
  }
  return true;
}

/* Whether it is no more than its layers, once its effects are left out. */
static inline bool fbsdl_is_bare(const flipbook_layer* group) {
  return group->mask_count == 0 && group->blend == FLIPBOOK_BLEND_NORMAL &&
         fbsdl_tint(group) == FBSDL_EACH(255) && group->color[3] >= 1;
}

static inline bool fbsdl_draw_layers(fbsdl_painter* painter, fbsdl_layers layers,
                                     const fbsdl_sheet* sheet, SDL_Rect stage);

static inline bool fbsdl_draw_group(fbsdl_painter* painter, const flipbook_layer* group,
                                    const fbsdl_sheet* under, SDL_Rect stage) {
  const fbsdl_layers children = fbsdl_children(group);
  if (fbsdl_is_bare(group)) return fbsdl_draw_layers(painter, children, under, stage);
  const SDL_Rect area = fbsdl_group_reach(group, under->area);
  if (SDL_RectEmpty(&area) || !(group->color[3] > 0)) return true;

  fbsdl_cache* cache = &painter->cache;
  SDL_Renderer* renderer = cache->renderer;
  const bool is_split = group->blend == FLIPBOOK_BLEND_NORMAL && !fbsdl_are_all_normal(children);
  fbsdl_sheet through, sheet, mask;
  if (is_split && !fbsdl_start_sheet(cache, under, area, stage, 255, &through)) return false;
  if (!fbsdl_start_sheet(cache, is_split ? &through : under, area, stage, 0, &sheet)) return false;
  if (is_split) sheet.through = &through;
  if (!fbsdl_draw_layers(painter, children, &sheet, stage)) return false;

  const float white[4] = {1, 1, 1, 1}, faded[4] = {1, 1, 1, group->color[3]};
  if (group->mask_count > 0 && !(fbsdl_start_sheet(cache, &sheet, area, stage, 0, &mask) &&
                                 fbsdl_draw_layers(painter, fbsdl_mask(group), &mask, stage) &&
                                 fbsdl_lay_sheet(renderer, &mask, white, FBSDL_BLEND_CUT, &sheet)))
    return false;
  if (!is_split) return fbsdl_lay_sheet(renderer, &sheet, group->color, group->blend, under);
  return fbsdl_lay_sheet(renderer, &through, faded, FBSDL_BLEND_DARKEN, under) &&
         fbsdl_lay_sheet(renderer, &sheet, group->color, FBSDL_BLEND_LIGHT, under);
}

/* Quads go in runs, since it is slow to change the renderer's target. */
static inline bool fbsdl_draw_layers(fbsdl_painter* painter, fbsdl_layers layers,
                                     const fbsdl_sheet* sheet, SDL_Rect stage) {
  for (size_t at = 0; at < layers.count; ++at) {
    fbsdl_layers run = {layers.items + at, 0};
    for (; at < layers.count && layers.items[at]->kind != FLIPBOOK_LAYER_GROUP; ++at) ++run.count;
    if (run.count > 0 && !fbsdl_draw_quads(painter, run, sheet)) return false;
    if (at < layers.count && !fbsdl_draw_group(painter, layers.items[at], sheet, stage))
      return false;
  }
  return true;
}

/* Reads back the part of the target that the layers touch, paints on that, and puts it back. */
static inline bool fbsdl_draw_in_memory(fbsdl_painter* painter, fbsdl_layers layers,
                                        fbsdl_sheet sheet, bool hides_target) {
  SDL_Renderer* renderer = painter->cache.renderer;
  const SDL_Rect clip = sheet.area, area = fbsdl_reach(layers, clip);
  if (SDL_RectEmpty(&area)) return true;

  const fbsdl_key key = fbsdl_key_of(FBSDL_NEAREST_TEXTURE, clip.w, clip.h);
  const fbsdl_entry* canvas = fbsdl_find(&painter->cache, &key);
  sheet.area = area;
  sheet.pixels = canvas ? fbsdl_scratch(painter, fbsdl_bytes(&key)) : NULL;
  if (!sheet.pixels) return false;
  const SDL_Rect source = {sheet.viewport.x + area.x, sheet.viewport.y + area.y, area.w, area.h};
  if (!hides_target && SDL_RenderReadPixels(renderer, &source, SDL_PIXELFORMAT_RGBA32, sheet.pixels,
                                            4 * area.w) != 0)
    return false;
  const SDL_Rect used = {0, 0, area.w, area.h};
  return fbsdl_draw_layers(painter, layers, &sheet, clip) &&
         SDL_UpdateTexture(canvas->texture, &used, sheet.pixels, 4 * area.w) == 0 &&
         SDL_SetTextureBlendMode(canvas->texture, SDL_BLENDMODE_NONE) == 0 &&
         SDL_RenderCopy(renderer, canvas->texture, &used, &area) == 0;
}

static inline bool fbsdl_needs_memory(const fbsdl_painter* painter, fbsdl_layers layers) {
  bool needs = !painter->draws_meshes;
  for (size_t i = 0; !needs && !painter->has_targets && i < layers.count; ++i)
    needs = layers.items[i]->kind == FLIPBOOK_LAYER_GROUP;
  return needs;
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
 * The renderer's scale must be 1. This changes its colour, blend mode and clip, and the logical
 * size of a texture that it draws on. */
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

  const fbsdl_layers layers = {picture->layers + first, picture->layer_count - first};
  fbsdl_sheet target = {clip, 0, NULL, SDL_GetRenderTarget(renderer), {0, 0, 0, 0}, {0, 0}, NULL};
  SDL_RenderGetViewport(renderer, &target.viewport);
  if (fbsdl_needs_memory(painter, layers))
    return fbsdl_draw_in_memory(painter, layers, target, hides_target);
  if (fbsdl_draw_layers(painter, layers, &target, clip)) return true;
  fbsdl_turn_to(renderer, &target); /* it may have failed within a group */
  return false;
}

/* NOLINTEND(modernize-*) */

#endif
