/* Private to flipbook/sdl.h: draws quads as triangles, on a renderer that blends as it is told. */
#ifndef FLIPBOOK_DETAIL_SDL_MESH_H
#define FLIPBOOK_DETAIL_SDL_MESH_H

#include "sdl_quad.h"

/* NOLINTBEGIN(modernize-*): this is C */

/* A smooth edge is this many strips, which keeps a corner's pixel within 2 levels. */
enum { FBSDL_EDGE_STEPS = 6, FBSDL_MOST_CUTS = 2 * (FBSDL_EDGE_STEPS + 1) + 4 };

/* For premultiplied colour. */
static inline SDL_BlendMode fbsdl_blend_mode(flipbook_blend blend) {
  const SDL_BlendFactor zero = SDL_BLENDFACTOR_ZERO, one = SDL_BLENDFACTOR_ONE;
  const SDL_BlendFactor alpha = SDL_BLENDFACTOR_SRC_ALPHA,
                        rest = SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA;
  const SDL_BlendFactor negative = SDL_BLENDFACTOR_ONE_MINUS_SRC_COLOR;
  const SDL_BlendFactor room = SDL_BLENDFACTOR_ONE_MINUS_DST_ALPHA;
  const SDL_BlendOperation sum = SDL_BLENDOPERATION_ADD;
  switch (blend) {
    case FLIPBOOK_BLEND_ADD:
      return SDL_ComposeCustomBlendMode(one, one, sum, one, one, sum);
    case FLIPBOOK_BLEND_SCREEN:
      return SDL_ComposeCustomBlendMode(one, negative, sum, one, rest, sum);
    case FBSDL_BLEND_HIDE:
      return SDL_ComposeCustomBlendMode(zero, rest, sum, zero, one, sum);
    case FBSDL_BLEND_SHADE:
      return SDL_ComposeCustomBlendMode(zero, negative, sum, zero, one, sum);
    case FLIPBOOK_BLEND_MULTIPLY: /* its first pass */
    case FBSDL_BLEND_DARKEN:
      return SDL_ComposeCustomBlendMode(SDL_BLENDFACTOR_DST_COLOR, rest, sum, zero, one, sum);
    case FBSDL_BLEND_UNDER:
      return SDL_ComposeCustomBlendMode(room, one, sum, room, one, sum);
    case FBSDL_BLEND_LIGHT:
      return SDL_ComposeCustomBlendMode(one, one, sum, one, rest, sum);
    case FBSDL_BLEND_CUT:
      return SDL_ComposeCustomBlendMode(zero, alpha, sum, zero, alpha, sum);
    default:
      return SDL_ComposeCustomBlendMode(one, rest, sum, one, rest, sum);
  }
}

static inline bool fbsdl_can_blend(SDL_Renderer* renderer) {
  SDL_BlendMode before = SDL_BLENDMODE_NONE;
  bool can = SDL_GetRenderDrawBlendMode(renderer, &before) == 0;
  for (flipbook_blend blend = FBSDL_BLEND_HIDE; can && blend <= FLIPBOOK_BLEND_SCREEN; ++blend)
    can = SDL_SetRenderDrawBlendMode(renderer, fbsdl_blend_mode(blend)) == 0;
  SDL_SetRenderDrawBlendMode(renderer, before);
  return can;
}

/* The places at which the mesh is cut along one axis, in order. */
typedef struct fbsdl_cuts {
  int count;
  double places[FBSDL_MOST_CUTS];
} fbsdl_cuts;

static inline void fbsdl_cut(fbsdl_cuts* cuts, double place) {
  if (!(place > cuts->places[0] && place < cuts->places[cuts->count - 1])) return;
  int at = 1;
  while (cuts->places[at] < place) ++at;
  if (fbsdl_is_near(place, cuts->places[at - 1]) || fbsdl_is_near(place, cuts->places[at])) return;
  for (int i = cuts->count++; i > at; --i) cuts->places[i] = cuts->places[i - 1];
  cuts->places[at] = place;
}

/* `shift` is how far from each pixel the texture is read. */
static inline fbsdl_cuts fbsdl_cut_axis(const fbsdl_quad* quad, int index, double shift) {
  const fbsdl_axis* axis = &quad->axes[index];
  const double margin = quad->smooth ? 0.5 : 0;
  fbsdl_cuts cuts = {2, {-margin, axis->length + margin}};
  /* GPUs differ on a pixel whose centre is on an edge, so none is left there. */
  if (quad->upright && !quad->smooth)
    fbsdl_span(axis, quad->bounds, &cuts.places[0], &cuts.places[1]);
  for (int step = 0; quad->smooth && step <= FBSDL_EDGE_STEPS; ++step) {
    const double inset = step / (double)FBSDL_EDGE_STEPS - 0.5;
    fbsdl_cut(&cuts, inset);
    fbsdl_cut(&cuts, axis->length - inset);
  }
  /* SDL refuses a coordinate outside the texture, so they stop at its edges. */
  fbsdl_cut(&cuts, -axis->first_texel / axis->texels_per_pixel - shift);
  fbsdl_cut(&cuts, (axis->texel_count - axis->first_texel) / axis->texels_per_pixel - shift);
  return cuts;
}

static inline float fbsdl_uv(const fbsdl_axis* axis, double place) {
  return (float)fbsdl_clamp(fbsdl_texel(axis, place) / axis->texel_count, 0, 1);
}

/* It weighs all four corners, so that tiles which share two have the very same edge. */
static inline SDL_FPoint fbsdl_position(const fbsdl_quad* quad, double across, double down) {
  const double s = across / quad->axes[0].length, t = down / quad->axes[1].length;
  const double weights[4] = {(1 - s) * (1 - t), s * (1 - t), s * t, (1 - s) * t};
  double x = 0, y = 0;
  for (int i = 0; i < 4; ++i) {
    x += weights[i] * quad->layer->corners[i].x;
    y += weights[i] * quad->layer->corners[i].y;
  }
  const SDL_FPoint position = {(float)x, (float)y};
  return position;
}

typedef struct fbsdl_pass {
  flipbook_blend blend;
  double alpha;
  double shift_across, shift_down;
} fbsdl_pass;

static inline bool fbsdl_draw_pass(SDL_Renderer* renderer, const fbsdl_quad* quad,
                                   SDL_Texture* texture, fbsdl_pass pass) {
  const fbsdl_axis* axes = quad->axes;
  const fbsdl_cuts columns = fbsdl_cut_axis(quad, 0, pass.shift_across);
  const fbsdl_cuts rows = fbsdl_cut_axis(quad, 1, pass.shift_down);
  const float* tint = quad->layer->color;
  SDL_Vertex vertices[FBSDL_MOST_CUTS * FBSDL_MOST_CUTS];
  int indices[6 * FBSDL_MOST_CUTS * FBSDL_MOST_CUTS];
  int count = 0, index_count = 0;
  for (int row = 0; row < rows.count; ++row) {
    for (int column = 0; column < columns.count; ++column, ++count) {
      const double across = columns.places[column], down = rows.places[row];
      double alpha = pass.alpha;
      if (quad->smooth) alpha *= fbsdl_coverage(&axes[0], across) * fbsdl_coverage(&axes[1], down);
      const SDL_Vertex vertex = {fbsdl_position(quad, across, down),
                                 {fbsdl_byte(tint[0] * alpha), fbsdl_byte(tint[1] * alpha),
                                  fbsdl_byte(tint[2] * alpha), fbsdl_byte(alpha)},
                                 {fbsdl_uv(&axes[0], across + pass.shift_across),
                                  fbsdl_uv(&axes[1], down + pass.shift_down)}};
      vertices[count] = vertex;
      if (row == 0 || column == 0) continue;
      const int above = count - columns.count;
      const int cell[6] = {above - 1, above, count, above - 1, count, count - 1};
      for (int i = 0; i < 6; ++i) indices[index_count++] = cell[i];
    }
  }
  const SDL_BlendMode mode = fbsdl_blend_mode(pass.blend);
  const int refused =
      texture ? SDL_SetTextureBlendMode(texture, mode) : SDL_SetRenderDrawBlendMode(renderer, mode);
  return refused == 0 &&
         SDL_RenderGeometry(renderer, texture, vertices, count, indices, index_count) == 0;
}

/* Blending can take the mean of a shrunk quad's readings only if they are all equally opaque. */
static inline bool fbsdl_suits_mesh(const fbsdl_quad* quad) {
  const flipbook_layer* layer = quad->layer;
  const bool hides = layer->blend == FLIPBOOK_BLEND_NORMAL || layer->blend == FBSDL_BLEND_HIDE;
  return !quad->shrunk || (layer->image->opaque && hides && !quad->smooth);
}

/* `texture` holds the quad's texels, and is NULL for plain colour. */
static inline bool fbsdl_draw_mesh(SDL_Renderer* renderer, const fbsdl_quad* quad,
                                   SDL_Texture* texture) {
  const double alpha = SDL_min(quad->layer->color[3], 1);
  const int readings = quad->shrunk ? 4 : 1;
  const double x = fbsdl_spread(&quad->axes[0]), y = fbsdl_spread(&quad->axes[1]);
  fbsdl_pass pass = {quad->layer->blend, alpha, 0, 0};
  for (int i = 0; i < readings; ++i) {
    /* So that an equal share of each is left when the later ones have been drawn over it. */
    pass.alpha = alpha / (readings - alpha * (readings - 1 - i));
    pass.shift_across = i & 1 ? x : -x;
    pass.shift_down = i & 2 ? y : -y;
    if (!fbsdl_draw_pass(renderer, quad, texture, pass)) return false;
  }
  if (pass.blend != FLIPBOOK_BLEND_MULTIPLY) return true;
  pass.blend = FBSDL_BLEND_UNDER;
  return fbsdl_draw_pass(renderer, quad, texture, pass);
}

/* Draws `bounds` of a texture whose pixels are those of `area`, in a layer's colour and blend. */
static inline bool fbsdl_draw_in_place(SDL_Renderer* renderer, const flipbook_layer* layer,
                                       SDL_Texture* texture, SDL_Rect area, SDL_Rect bounds) {
  const flipbook_image image = {sizeof image, 0, area.w, area.h, NULL, false};
  flipbook_layer placed = *layer;
  placed.kind = FLIPBOOK_LAYER_QUAD;
  placed.image = &image;
  for (int i = 0; i < 4; ++i) {
    const int u = i == 1 || i == 2, v = i >= 2;
    const flipbook_vertex corner = {(float)(area.x + u * area.w), (float)(area.y + v * area.h),
                                    (float)u, (float)v};
    placed.corners[i] = corner;
  }
  fbsdl_quad quad;
  return !fbsdl_lay_quad(&placed, bounds, &quad) || fbsdl_draw_mesh(renderer, &quad, texture);
}

/* NOLINTEND(modernize-*) */

#endif
