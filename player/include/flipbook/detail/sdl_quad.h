/* Private to flipbook/sdl.h: where a layer lands, and how it is filtered. The rules are those of
 * the OpenGL renderer, so that both give the same picture. */
#ifndef FLIPBOOK_DETAIL_SDL_QUAD_H
#define FLIPBOOK_DETAIL_SDL_QUAD_H

#include <SDL.h>

#include "../flipbook.h"

/* In pixels: below what 8 bits can show, and above the rounding of a layer's corners. */
#define FBSDL_NEGLIGIBLE 1e-3

/* Blends besides those of flipbook.h. The first three are what is left of a blend that brings no
 * colour and no alpha of its own. */
enum {
  FBSDL_BLEND_HIDE = -6, /* of normal */
  FBSDL_BLEND_SHADE,     /* of screen */
  FBSDL_BLEND_DARKEN,    /* of multiply */
  FBSDL_BLEND_UNDER,     /* the rest of multiply: it shows where there was nothing */
  FBSDL_BLEND_LIGHT,     /* the rest of normal */
  FBSDL_BLEND_CUT        /* keeps what is under it by its alpha, as a mask does */
};

/* One of the two ways across a quad. A place on it is in pixels from its first edge. */
typedef struct fbsdl_axis {
  double length;
  double at_origin, per_x, per_y; /* give the place of a point of the target */
  int block;                      /* pixels of the image that are averaged into one texel */
  int texel_count;
  double first_texel, texels_per_pixel;
} fbsdl_axis;

typedef struct fbsdl_quad {
  const flipbook_layer* layer;
  fbsdl_axis axes[2];
  SDL_Rect bounds; /* the pixels that it may touch */
  bool upright;    /* its edges run along the target's */
  bool smooth;     /* they fade over one pixel */
  bool covers;     /* all of the clip */
  bool shrunk;     /* to under half its size, so that a pixel is the mean of four readings */
} fbsdl_quad;

static inline double fbsdl_clamp(double value, double low, double high) {
  const double raised = value > low ? value : low;
  return raised < high ? raised : high;
}

static inline int fbsdl_round(double positive) {
  return (int)(positive + 0.5); /* NOLINT(bugprone-incorrect-roundings): lround is slow */
}

static inline Uint8 fbsdl_byte(double share) {
  return (Uint8)fbsdl_round(255 * fbsdl_clamp(share, 0, 1));
}

static inline bool fbsdl_is_near(double a, double b) {
  return SDL_fabs(a - b) < FBSDL_NEGLIGIBLE;
}

static inline bool fbsdl_is_whole(double value) {
  return fbsdl_is_near(value, SDL_floor(value + 0.5));
}

static inline double fbsdl_place(const fbsdl_axis* axis, double x, double y) {
  return axis->at_origin + axis->per_x * x + axis->per_y * y;
}

static inline double fbsdl_texel(const fbsdl_axis* axis, double place) {
  return axis->first_texel + axis->texels_per_pixel * place;
}

/* How much of the pixel around `place` lies between the two edges. */
static inline double fbsdl_coverage(const fbsdl_axis* axis, double place) {
  return fbsdl_clamp(place + 0.5, 0, 1) + fbsdl_clamp(axis->length - place + 0.5, 0, 1) - 1;
}

/* How far from a pixel's centre the readings of a shrunk quad lie. */
static inline double fbsdl_spread(const fbsdl_axis* axis) {
  return axis->block > 1 ? 0.25 : 0;
}

/* The lowest and highest places in a rectangle. */
static inline void fbsdl_span(const fbsdl_axis* axis, SDL_Rect area, double* low, double* high) {
  const double centre = fbsdl_place(axis, area.x + area.w / 2.0, area.y + area.h / 2.0);
  const double reach = (SDL_fabs(axis->per_x) * area.w + SDL_fabs(axis->per_y) * area.h) / 2;
  *low = centre - reach;
  *high = centre + reach;
}

/* Axis 0 runs across the image, and 1 down it. False when the quad has no area. */
static inline bool fbsdl_lay_axis(const flipbook_layer* layer, int index, fbsdl_axis* axis) {
  const flipbook_vertex origin = layer->corners[0];
  const flipbook_vertex end = layer->corners[index == 0 ? 1 : 3];
  const flipbook_vertex side = layer->corners[index == 0 ? 3 : 1];
  const double edge_x = (double)side.x - origin.x, edge_y = (double)side.y - origin.y;
  const double area = ((double)end.x - origin.x) * edge_y - ((double)end.y - origin.y) * edge_x;
  if (!(SDL_fabs(area) > 1e-4 && SDL_fabs(area) < 1e30)) return false;
  axis->length = SDL_fabs(area) / SDL_sqrt(edge_x * edge_x + edge_y * edge_y);
  axis->per_x = edge_y * axis->length / area;
  axis->per_y = -edge_x * axis->length / area;
  axis->at_origin = -axis->per_x * origin.x - axis->per_y * origin.y;

  const flipbook_image* image = layer->image;
  const int pixels = !image ? 1 : index == 0 ? image->width : image->height;
  const double first = (double)(index == 0 ? origin.u : origin.v) * pixels;
  const double shrink = ((double)(index == 0 ? end.u : end.v) * pixels - first) / axis->length;
  /* A linear filter reads every texel only down to half size. */
  axis->block = 1;
  while (image && !layer->nearest && shrink / axis->block > 2.001 && axis->block < 16384)
    axis->block *= 2;
  axis->texel_count = (pixels + axis->block - 1) / axis->block;
  axis->texels_per_pixel = shrink / axis->block;
  /* A pixel's centre that falls between two texels must pick the same one all along. */
  axis->first_texel = first / axis->block + (layer->nearest ? 1.0 / 256 : 0);
  return true;
}

/* The pixels of `clip` whose centres lie within `margin` of the box around a layer. A centre on its
 * left or bottom edge is inside. */
static inline SDL_Rect fbsdl_bounds(const flipbook_layer* layer, double margin, SDL_Rect clip) {
  double left = layer->corners[0].x, right = left, top = layer->corners[0].y, bottom = top;
  for (int i = 1; i < 4; ++i) {
    left = SDL_min(left, layer->corners[i].x);
    right = SDL_max(right, layer->corners[i].x);
    top = SDL_min(top, layer->corners[i].y);
    bottom = SDL_max(bottom, layer->corners[i].y);
  }
  SDL_Rect box;
  box.x = (int)fbsdl_clamp(SDL_ceil(left - margin - 0.5), clip.x, clip.x + clip.w);
  box.y = (int)fbsdl_clamp(SDL_floor(top - margin + 0.5), clip.y, clip.y + clip.h);
  box.w = (int)fbsdl_clamp(SDL_ceil(right + margin - 0.5), clip.x, clip.x + clip.w) - box.x;
  box.h = (int)fbsdl_clamp(SDL_floor(bottom + margin + 0.5), clip.y, clip.y + clip.h) - box.y;
  return box;
}

/* False when nothing of the layer shows in `clip`. */
static inline bool fbsdl_lay_quad(const flipbook_layer* layer, SDL_Rect clip, fbsdl_quad* quad) {
  if (layer->kind != FLIPBOOK_LAYER_QUAD || !(layer->color[3] > 0)) return false;
  if (layer->image && (layer->image->width == 0 || layer->image->height == 0)) return false;
  quad->layer = layer;
  quad->covers = true;
  for (int i = 0; i < 2; ++i) {
    fbsdl_axis* axis = &quad->axes[i];
    if (!fbsdl_lay_axis(layer, i, axis)) return false;
    double low = 0, high = 0;
    fbsdl_span(axis, clip, &low, &high);
    if (low < -FBSDL_NEGLIGIBLE || high > axis->length + FBSDL_NEGLIGIBLE) quad->covers = false;
  }
  quad->shrunk = quad->axes[0].block > 1 || quad->axes[1].block > 1;

  const flipbook_vertex a = layer->corners[0], b = layer->corners[1], c = layer->corners[2];
  quad->upright = (fbsdl_is_near(a.y, b.y) && fbsdl_is_near(b.x, c.x)) ||
                  (fbsdl_is_near(a.x, b.x) && fbsdl_is_near(b.y, c.y));
  const bool on_whole_pixels =
      fbsdl_is_whole(a.x) && fbsdl_is_whole(a.y) && fbsdl_is_whole(c.x) && fbsdl_is_whole(c.y);
  quad->smooth = !layer->hard_edges && !quad->covers &&
                 !(quad->upright && (on_whole_pixels || layer->nearest));
  quad->bounds = fbsdl_bounds(layer, quad->smooth ? 1 : 0, clip);
  return !SDL_RectEmpty(&quad->bounds);
}

/* Whether it puts its own pixels in place of those in its bounds. */
static inline bool fbsdl_replaces(const fbsdl_quad* quad) {
  const flipbook_layer* layer = quad->layer;
  return (quad->covers || (quad->upright && !quad->smooth)) && layer->color[3] >= 1 &&
         layer->blend == FLIPBOOK_BLEND_NORMAL && (!layer->image || layer->image->opaque);
}

#endif
