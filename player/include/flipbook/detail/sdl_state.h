/* Private to flipbook/sdl.h: borrows the game's renderer, to draw in pixels of its viewport. */
#ifndef FLIPBOOK_DETAIL_SDL_STATE_H
#define FLIPBOOK_DETAIL_SDL_STATE_H

#include "sdl_quad.h"

/* NOLINTBEGIN(modernize-*): this is C */

typedef struct fbsdl_state {
  float scale_x, scale_y;
  SDL_Color color;
  SDL_BlendMode blend;
  bool clips;
  SDL_Rect clip, clip_in_pixels;
  SDL_Rect viewport, viewport_in_pixels;
  SDL_Point logical_size, target_size;

  /* Only over SDL 3. */
  bool has_viewport;
  float logical_scale_x, logical_scale_y;
} fbsdl_state;

/* sdl2-compat, which some systems have in place of SDL 2, numbers its patches from 50. */
static inline bool fbsdl_is_over_sdl3(void) {
  SDL_version version;
  SDL_GetVersion(&version);
  return version.patch >= 50;
}

static inline SDL_Rect fbsdl_scale_rect(SDL_Rect rect, double x, double y) {
  const SDL_Rect scaled = {(int)SDL_floor(rect.x * x), (int)SDL_floor(rect.y * y),
                           (int)SDL_floor(rect.w * x + 0.5), (int)SDL_floor(rect.h * y + 0.5)};
  return scaled;
}

/* SDL 2 keeps its viewport and clip in pixels, and a logical size is only a scale. SDL 3 scales
 * both as it draws, and then fits the logical size into the target. */
static inline void fbsdl_unscale_sdl3(SDL_Renderer* renderer, fbsdl_state* state) {
  SDL_Rect whole;
  SDL_RenderSetViewport(renderer, NULL);
  SDL_RenderGetViewport(renderer, &whole);
  state->has_viewport = !SDL_RectEquals(&whole, &state->viewport);
  SDL_RenderSetScale(renderer, 1, 1);
  SDL_RenderGetScale(renderer, &state->logical_scale_x, &state->logical_scale_y);
  SDL_RenderGetViewport(renderer, &whole);
  whole = fbsdl_scale_rect(whole, state->logical_scale_x, state->logical_scale_y);

  SDL_Rect viewport = whole;
  if (state->has_viewport)
    viewport = fbsdl_scale_rect(state->viewport, state->scale_x, state->scale_y);
  if (state->logical_size.x > 0) {
    SDL_RenderSetLogicalSize(renderer, 0, 0);
    SDL_Rect target;
    SDL_RenderGetViewport(renderer, &target);
    viewport.x += (target.w - whole.w) / 2;
    viewport.y += (target.h - whole.h) / 2;
  }
  SDL_RenderSetViewport(renderer, &viewport);
  const SDL_Rect clip = fbsdl_scale_rect(state->clip, state->scale_x, state->scale_y);
  SDL_RenderSetClipRect(renderer, state->clips ? &clip : NULL);
}

static inline void fbsdl_rescale_sdl3(SDL_Renderer* renderer, const fbsdl_state* state) {
  if (state->logical_size.x > 0)
    SDL_RenderSetLogicalSize(renderer, state->logical_size.x, state->logical_size.y);
  SDL_RenderSetScale(renderer, state->scale_x / state->logical_scale_x,
                     state->scale_y / state->logical_scale_y);
  SDL_RenderSetViewport(renderer, state->has_viewport ? &state->viewport : NULL);
  SDL_RenderSetClipRect(renderer, state->clips ? &state->clip : NULL);
}

/* Drawing a group leaves the game's target, and SDL forgets how a texture was viewed. */
static inline void fbsdl_restore_view(SDL_Renderer* renderer, const fbsdl_state* state) {
  SDL_Point logical;
  SDL_RenderGetLogicalSize(renderer, &logical.x, &logical.y);
  if (logical.x != state->logical_size.x || logical.y != state->logical_size.y)
    SDL_RenderSetLogicalSize(renderer, state->logical_size.x, state->logical_size.y);
  SDL_Rect viewport;
  SDL_RenderSetScale(renderer, state->scale_x, state->scale_y);
  SDL_RenderGetViewport(renderer, &viewport);
  if (!SDL_RectEquals(&viewport, &state->viewport))
    SDL_RenderSetViewport(renderer, &state->viewport);
  SDL_RenderSetScale(renderer, 1, 1);
  SDL_RenderGetViewport(renderer, &viewport);
  if (!SDL_RectEquals(&viewport, &state->viewport_in_pixels))
    SDL_RenderSetViewport(renderer, &state->viewport_in_pixels);
}

static inline void fbsdl_rescale(SDL_Renderer* renderer, const fbsdl_state* state) {
  if (SDL_GetRenderTarget(renderer)) fbsdl_restore_view(renderer, state);
  SDL_RenderSetScale(renderer, state->scale_x, state->scale_y);
  SDL_RenderSetClipRect(renderer, state->clips ? &state->clip : NULL);
  if (!state->clips) return;
  /* SDL rounds the clip that it reports at a scale, so that may not have given the same pixels. */
  SDL_Rect pixels;
  SDL_RenderSetScale(renderer, 1, 1);
  SDL_RenderGetClipRect(renderer, &pixels);
  if (!SDL_RectEquals(&pixels, &state->clip_in_pixels))
    SDL_RenderSetClipRect(renderer, &state->clip_in_pixels);
  SDL_RenderSetScale(renderer, state->scale_x, state->scale_y);
}

static inline fbsdl_state fbsdl_borrow(SDL_Renderer* renderer) {
  fbsdl_state state;
  SDL_zero(state);
  SDL_RenderGetScale(renderer, &state.scale_x, &state.scale_y);
  SDL_GetRenderDrawColor(renderer, &state.color.r, &state.color.g, &state.color.b, &state.color.a);
  SDL_GetRenderDrawBlendMode(renderer, &state.blend);
  state.clips = SDL_RenderIsClipEnabled(renderer) == SDL_TRUE;
  SDL_RenderGetClipRect(renderer, &state.clip);
  SDL_RenderGetViewport(renderer, &state.viewport);
  SDL_RenderGetLogicalSize(renderer, &state.logical_size.x, &state.logical_size.y);

  if (fbsdl_is_over_sdl3()) fbsdl_unscale_sdl3(renderer, &state);
  SDL_RenderSetScale(renderer, 1, 1);
  SDL_RenderGetClipRect(renderer, &state.clip_in_pixels);
  SDL_RenderGetViewport(renderer, &state.viewport_in_pixels);
  SDL_Texture* target = SDL_GetRenderTarget(renderer);
  if (target) {
    SDL_QueryTexture(target, NULL, NULL, &state.target_size.x, &state.target_size.y);
  } else {
    SDL_GetRendererOutputSize(renderer, &state.target_size.x, &state.target_size.y);
  }
  return state;
}

static inline void fbsdl_give_back(SDL_Renderer* renderer, const fbsdl_state* state) {
  SDL_SetRenderDrawColor(renderer, state->color.r, state->color.g, state->color.b, state->color.a);
  SDL_SetRenderDrawBlendMode(renderer, state->blend);
  (fbsdl_is_over_sdl3() ? fbsdl_rescale_sdl3 : fbsdl_rescale)(renderer, state);
}

/* NOLINTEND(modernize-*) */

#endif
