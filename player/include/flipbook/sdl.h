/* Flipbook in an SDL game: a player that draws through SDL_Renderer and sounds through SDL's audio.
 * It is all in headers, for C99 or C++ and SDL 2.0.18 or later. Any number of files may include it.
 *
 *   flipbook_sdl* cinema = flipbook_sdl_open(renderer, "game.fbpack");
 *   flipbook_player* player = flipbook_sdl_player(cinema);
 *   flipbook_play(player, "intro", NULL, NULL);
 *   ...
 *   flipbook_update(player, milliseconds * FLIPBOOK_MILLISECOND);
 *   flipbook_sdl_draw(cinema);
 *
 * THREADS
 *   Call these on the renderer's thread.
 *
 * LIFETIMES
 *   A flipbook_sdl owns its player, its textures and its audio device. Close it before you destroy
 *   its renderer or quit SDL.
 *
 * ERRORS
 *   A call that fails returns NULL or -1, and SDL_GetError says why. A fault in a project's files
 *   is an event of the player. SDL_LogWarn is told once of each effect, since they are left out,
 *   and of a sound device that will not open.
 *
 * Names that start with fbsdl_ are private, as are the fields of flipbook_sdl. */
#ifndef FLIPBOOK_SDL_H
#define FLIPBOOK_SDL_H

#include <SDL.h>

#if !SDL_VERSION_ATLEAST(2, 0, 18)
#error "flipbook/sdl.h needs SDL 2.0.18 or later"
#endif

#include "detail/sdl_picture.h"
#include "detail/sdl_state.h"
#include "flipbook.h"

/* NOLINTBEGIN(modernize-*): this is C */

typedef struct flipbook_sdl flipbook_sdl;

/* `root` is a pack or a project's folder. This reads no file. */
static inline flipbook_sdl* flipbook_sdl_open(SDL_Renderer* renderer, const char* root);
/* FLIPBOOK_AUDIO_DEVICE means SDL's default device here. The other two open none. */
static inline flipbook_sdl* flipbook_sdl_open_with(SDL_Renderer* renderer,
                                                   const flipbook_options* options);
/* NULL is allowed. */
static inline void flipbook_sdl_close(flipbook_sdl* sdl);

/* For all of flipbook.h, but for flipbook_destroy. */
static inline flipbook_player* flipbook_sdl_player(const flipbook_sdl* sdl);

/* Fits the stage into the current target's viewport, over what is there and within the clip. It
 * uses all the pixels that a logical size covers, and leaves the renderer's state as it was. */
static inline int flipbook_sdl_draw(flipbook_sdl* sdl);
/* As flipbook_option_at, for a point in the coordinates that you draw in. */
static inline int32_t flipbook_sdl_option_at(const flipbook_sdl* sdl, double x, double y);

/* ---- The rest is private -------------------------------------------------------------------- */

struct flipbook_sdl {
  flipbook_player* player;
  fbsdl_painter painter;
  float scale_x, scale_y; /* of the last draw */
  SDL_AudioDeviceID device;
  SDL_EventFilter watch; /* each file that includes this has its own, at another address */
  SDL_atomic_t textures_lost;
  char* warned; /* the names of effects, each ended by a zero */
  size_t warned_bytes;
};

static inline int SDLCALL fbsdl_watch(void* user, SDL_Event* event) {
  if (event->type == SDL_RENDER_DEVICE_RESET)
    SDL_AtomicSet(&((flipbook_sdl*)user)->textures_lost, 1);
  return 0;
}

static inline void SDLCALL fbsdl_feed(void* user, Uint8* stream, int bytes) {
  float* samples = (float*)stream;
  const size_t count = (size_t)bytes / sizeof *samples;
  if (flipbook_pull_audio(((flipbook_sdl*)user)->player, samples, count / 2) != FLIPBOOK_OK)
    SDL_memset(stream, 0, (size_t)bytes);
  for (size_t i = 0; i < count; ++i) samples[i] = (float)fbsdl_clamp(samples[i], -1, 1);
}

/* It starts paused. SDL converts to whatever the device takes. */
static inline void fbsdl_open_device(flipbook_sdl* sdl, int32_t sample_rate) {
  SDL_AudioSpec spec;
  SDL_zero(spec);
  spec.freq = sample_rate != 0 ? sample_rate : 48000;
  spec.format = AUDIO_F32SYS;
  spec.channels = 2;
  spec.samples = 1024;
  spec.callback = fbsdl_feed;
  spec.userdata = sdl;
  const bool started = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
  if (started) sdl->device = SDL_OpenAudioDevice(NULL, 0, &spec, NULL, 0);
  if (sdl->device != 0) return;
  SDL_LogWarn(SDL_LOG_CATEGORY_APPLICATION, "Flipbook plays without sound: %s", SDL_GetError());
  if (started) SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

static inline void fbsdl_warn_once(flipbook_sdl* sdl, const char* effect) {
  for (size_t at = 0; at < sdl->warned_bytes; at += SDL_strlen(sdl->warned + at) + 1) {
    if (SDL_strcmp(sdl->warned + at, effect) == 0) return;
  }
  SDL_LogWarn(SDL_LOG_CATEGORY_APPLICATION,
              "Flipbook leaves out the effect \"%s\": SDL_Renderer runs no shaders", effect);
  const size_t bytes = SDL_strlen(effect) + 1;
  char* names = (char*)SDL_realloc(sdl->warned, sdl->warned_bytes + bytes);
  if (!names) return;
  SDL_memcpy(names + sdl->warned_bytes, effect, bytes);
  sdl->warned = names;
  sdl->warned_bytes += bytes;
}

static inline void fbsdl_warn_of_effects(flipbook_sdl* sdl, fbsdl_layers layers) {
  for (size_t i = 0; i < layers.count; ++i) {
    const flipbook_layer* layer = layers.items[i];
    if (layer->effect) fbsdl_warn_once(sdl, layer->effect->preset);
    fbsdl_warn_of_effects(sdl, fbsdl_children(layer));
    for (size_t j = 0; j < layer->effect_count; ++j)
      fbsdl_warn_once(sdl, layer->effects[j]->preset);
    fbsdl_warn_of_effects(sdl, fbsdl_mask(layer));
  }
}

static inline bool fbsdl_draw_player(flipbook_sdl* sdl, const fbsdl_state* state) {
  SDL_Renderer* renderer = sdl->painter.cache.renderer;
  SDL_Rect viewport;
  SDL_RenderGetViewport(renderer, &viewport);
  const SDL_Rect whole = {0, 0, viewport.w, viewport.h};
  const SDL_Rect target = {-viewport.x, -viewport.y, state->target_size.x, state->target_size.y};
  SDL_Rect shown;
  if (!SDL_IntersectRect(&whole, &target, &shown)) return true;
  const SDL_Rect unclipped = shown;
  if (state->clips && !SDL_IntersectRect(&unclipped, &state->clip_in_pixels, &shown)) return true;

  const flipbook_picture* picture = NULL;
  if (flipbook_compose_groups(sdl->player, whole.w, whole.h, &picture) != FLIPBOOK_OK) {
    SDL_SetError("%s", flipbook_last_error(sdl->player)->text);
    return false;
  }
  const fbsdl_layers layers = {picture->layers, picture->layer_count};
  fbsdl_warn_of_effects(sdl, layers);
  return fbsdl_draw_picture(&sdl->painter, picture, whole, shown);
}

static inline flipbook_sdl* flipbook_sdl_open(SDL_Renderer* renderer, const char* root) {
  flipbook_options options;
  SDL_zero(options);
  options.size = sizeof options;
  options.root = root;
  return flipbook_sdl_open_with(renderer, &options);
}

static inline flipbook_sdl* flipbook_sdl_open_with(SDL_Renderer* renderer,
                                                   const flipbook_options* options) {
  if (!options) {
    SDL_InvalidParamError("options");
    return NULL;
  }
  SDL_RendererInfo info;
  if (SDL_GetRendererInfo(renderer, &info) != 0) return NULL;
  flipbook_sdl* sdl = (flipbook_sdl*)SDL_calloc(1, sizeof *sdl);
  if (!sdl) {
    SDL_OutOfMemory();
    return NULL;
  }
  sdl->painter.cache.renderer = renderer;
  sdl->painter.draws_meshes = !(info.flags & SDL_RENDERER_SOFTWARE) && fbsdl_can_blend(renderer);
  sdl->painter.has_targets = (info.flags & SDL_RENDERER_TARGETTEXTURE) != 0;
  sdl->painter.max_width = info.max_texture_width > 0 ? info.max_texture_width : SDL_MAX_SINT32;
  sdl->painter.max_height = info.max_texture_height > 0 ? info.max_texture_height : SDL_MAX_SINT32;
  sdl->watch = fbsdl_watch;
  SDL_AddEventWatch(sdl->watch, sdl);

  flipbook_options own = *options;
  if (own.audio == FLIPBOOK_AUDIO_DEVICE) {
    fbsdl_open_device(sdl, own.sample_rate);
    own.audio = sdl->device != 0 ? FLIPBOOK_AUDIO_PULL : FLIPBOOK_AUDIO_OFF;
  }
  const flipbook_status status = flipbook_create(&own, &sdl->player);
  if (status != FLIPBOOK_OK) {
    flipbook_sdl_close(sdl);
    SDL_SetError("Flipbook cannot make a player with these options: %s",
                 flipbook_status_text(status));
    return NULL;
  }
  if (sdl->device != 0) SDL_PauseAudioDevice(sdl->device, 0);
  return sdl;
}

static inline void flipbook_sdl_close(flipbook_sdl* sdl) {
  if (!sdl) return;
  if (sdl->device != 0) {
    SDL_CloseAudioDevice(sdl->device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
  }
  SDL_DelEventWatch(sdl->watch, sdl);
  flipbook_destroy(sdl->player);
  fbsdl_empty(&sdl->painter.cache);
  fbsdl_free_scratch(&sdl->painter);
  SDL_free(sdl->warned);
  SDL_free(sdl);
}

static inline flipbook_player* flipbook_sdl_player(const flipbook_sdl* sdl) {
  return sdl ? sdl->player : NULL;
}

static inline int flipbook_sdl_draw(flipbook_sdl* sdl) {
  if (!sdl) return SDL_InvalidParamError("sdl");
  fbsdl_cache* cache = &sdl->painter.cache;
  if (SDL_AtomicSet(&sdl->textures_lost, 0) != 0) fbsdl_empty(cache);
  const fbsdl_state state = fbsdl_borrow(cache->renderer);
  sdl->scale_x = state.scale_x;
  sdl->scale_y = state.scale_y;
  const bool drawn = fbsdl_draw_player(sdl, &state);
  fbsdl_give_back(cache->renderer, &state);
  fbsdl_sweep(cache);
  if (!cache->entries) fbsdl_free_scratch(&sdl->painter);
  return drawn ? 0 : -1;
}

static inline int32_t flipbook_sdl_option_at(const flipbook_sdl* sdl, double x, double y) {
  return sdl ? flipbook_option_at(sdl->player, x * sdl->scale_x, y * sdl->scale_y) : 0;
}

/* NOLINTEND(modernize-*) */

#endif
