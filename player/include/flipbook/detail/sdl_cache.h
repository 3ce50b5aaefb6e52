/* Private to flipbook/sdl.h: keeps textures and texels from one draw to the next. */
#ifndef FLIPBOOK_DETAIL_SDL_CACHE_H
#define FLIPBOOK_DETAIL_SDL_CACHE_H

#include "sdl_quad.h"

/* NOLINTBEGIN(modernize-*): this is C */

/* Storage rests a few draws before it is reused, so that an upload never waits for the GPU. */
enum { FBSDL_DRAWS_BEFORE_REUSE = 4, FBSDL_DRAWS_BEFORE_RELEASE = 120 };
enum { FBSDL_MOST_IDLE_BYTES = 128 << 20 };

typedef enum fbsdl_storage {
  FBSDL_MEMORY,
  FBSDL_LINEAR_TEXTURE, /* SDL changes a filter at once, under draws that it still has queued */
  FBSDL_NEAREST_TEXTURE,
  FBSDL_TARGET_TEXTURE
} fbsdl_storage;

/* Equal keys mean equal pixels. It has no padding, and is compared as bytes. */
typedef struct fbsdl_key {
  Uint64 image; /* its id; or, with no `block` and not `painted`, the depth of a sheet */
  Sint32 storage;
  Sint32 width, height;
  Sint32 block[2];
  Sint32 painted; /* as it lands in the target, by the next two */
  SDL_Rect bounds;
  flipbook_vertex corners[4];
} fbsdl_key;

typedef struct fbsdl_entry {
  struct fbsdl_entry* next;
  fbsdl_key key;
  Uint64 last_draw;
  bool filled;
  SDL_Texture* texture;
  Uint8* pixels;
} fbsdl_entry;

typedef struct fbsdl_cache {
  SDL_Renderer* renderer;
  fbsdl_entry* entries;
  Uint64 draw;
} fbsdl_cache;

static inline fbsdl_key fbsdl_key_of(fbsdl_storage storage, int width, int height) {
  fbsdl_key key;
  SDL_zero(key);
  key.storage = (Sint32)storage;
  key.width = width;
  key.height = height;
  return key;
}

static inline size_t fbsdl_bytes(const fbsdl_key* key) {
  return 4 * (size_t)key->width * (size_t)key->height;
}

static inline void fbsdl_free_entry(fbsdl_entry* entry) {
  if (entry->texture) SDL_DestroyTexture(entry->texture);
  SDL_free(entry->pixels);
  SDL_free(entry);
}

static inline fbsdl_entry* fbsdl_add_entry(fbsdl_cache* cache, const fbsdl_key* key) {
  fbsdl_entry* entry = (fbsdl_entry*)SDL_calloc(1, sizeof *entry);
  if (entry && key->storage == FBSDL_MEMORY) entry->pixels = (Uint8*)SDL_malloc(fbsdl_bytes(key));
  if (!entry || (key->storage == FBSDL_MEMORY && !entry->pixels)) {
    SDL_free(entry);
    SDL_OutOfMemory();
    return NULL;
  }
  if (key->storage != FBSDL_MEMORY) {
    const bool is_target = key->storage == FBSDL_TARGET_TEXTURE; /* every renderer draws on ARGB */
    entry->texture = SDL_CreateTexture(
        cache->renderer, is_target ? SDL_PIXELFORMAT_ARGB8888 : SDL_PIXELFORMAT_RGBA32,
        is_target ? SDL_TEXTUREACCESS_TARGET : SDL_TEXTUREACCESS_STATIC, key->width, key->height);
    if (!entry->texture) {
      SDL_free(entry);
      return NULL;
    }
    const bool linear = key->storage == FBSDL_LINEAR_TEXTURE;
    SDL_SetTextureScaleMode(entry->texture, linear ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
  }
  entry->next = cache->entries;
  cache->entries = entry;
  return entry;
}

/* The key's entry, which is not `filled` if it is new to it. NULL on failure. */
static inline fbsdl_entry* fbsdl_find(fbsdl_cache* cache, const fbsdl_key* key) {
  fbsdl_entry* spare = NULL;
  for (fbsdl_entry* entry = cache->entries; entry; entry = entry->next) {
    const fbsdl_key* has = &entry->key;
    if (has->storage != key->storage || has->width != key->width || has->height != key->height)
      continue;
    if (has->image == key->image && SDL_memcmp(has, key, sizeof *key) == 0) {
      entry->last_draw = cache->draw;
      return entry;
    }
    if (cache->draw - entry->last_draw >= FBSDL_DRAWS_BEFORE_REUSE) spare = entry;
  }
  if (!spare) spare = fbsdl_add_entry(cache, key);
  if (!spare) return NULL;
  spare->key = *key;
  spare->last_draw = cache->draw;
  spare->filled = false;
  return spare;
}

/* Ends a draw. It frees what has long gone unused, and more when too much is idle. */
static inline void fbsdl_sweep(fbsdl_cache* cache) {
  size_t idle_bytes = 0;
  for (fbsdl_entry** link = &cache->entries; *link;) {
    fbsdl_entry* entry = *link;
    const Uint64 rest = cache->draw - entry->last_draw;
    const bool idle = rest > FBSDL_DRAWS_BEFORE_REUSE;
    if (idle) idle_bytes += fbsdl_bytes(&entry->key);
    if (rest >= FBSDL_DRAWS_BEFORE_RELEASE || (idle && idle_bytes > FBSDL_MOST_IDLE_BYTES)) {
      *link = entry->next;
      fbsdl_free_entry(entry);
    } else {
      link = &entry->next;
    }
  }
  ++cache->draw;
}

static inline void fbsdl_empty(fbsdl_cache* cache) {
  cache->draw += FBSDL_DRAWS_BEFORE_RELEASE;
  fbsdl_sweep(cache);
}

/* NOLINTEND(modernize-*) */

#endif
