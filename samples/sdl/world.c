#include "world.h"

static const double shore_width = 1920, walking_speed = 220; /* pixels, and pixels a second */

typedef struct Block {
  double x, y, width, height;
  SDL_Color color;
} Block;

static const Block scenery[] = {
    {-640, -360, 3200, 520, {18, 22, 54, 255}}, /* the sky */
    {-640, 160, 3200, 140, {30, 34, 76, 255}},
    {-640, 300, 3200, 100, {52, 48, 96, 255}},
    {880, 110, 44, 44, {244, 238, 206, 255}},  /* the moon */
    {-640, 400, 3200, 150, {24, 52, 88, 255}}, /* the lake */
    {872, 430, 60, 4, {128, 146, 160, 255}},
    {884, 456, 36, 4, {96, 118, 142, 255}},
    {300, 372, 70, 28, {22, 24, 44, 255}}, /* the town */
    {370, 350, 34, 50, {22, 24, 44, 255}},
    {404, 378, 90, 22, {22, 24, 44, 255}},
    {382, 362, 10, 12, {255, 196, 96, 255}},
    {1420, 440, 160, 30, {34, 36, 50, 255}}, /* the lighthouse */
    {1474, 270, 52, 170, {196, 196, 210, 255}},
    {1474, 330, 52, 36, {150, 60, 64, 255}},
    {1464, 240, 72, 30, {40, 42, 60, 255}},
    {-640, 550, 3200, 530, {44, 66, 58, 255}}, /* the shore and its road */
    {-640, 580, 3200, 56, {104, 94, 80, 255}}};

World new_world(void) {
  const World world = {
      {{"hero", 300, 612, 1, {214, 92, 66, 255}}, {"keeper", 1000, 596, 0, {226, 184, 70, 255}}},
      view_width / 2.0,
      view_height / 2.0,
      1};
  return world;
}

void walk(World* world, int heading, double seconds) {
  Person* person = &world->people[hero];
  if (heading != 0) person->heading = heading;
  person->x = SDL_clamp(person->x + heading * walking_speed * seconds, 30, shore_width - 30);
  world->camera_x = SDL_clamp(person->x, view_width / 2.0, shore_width - view_width / 2.0);
}

static void draw_block(const World* world, SDL_Renderer* renderer, Block block) {
  const SDL_FRect area = {(float)((block.x - world->camera_x) * world->zoom + view_width / 2.0),
                          (float)((block.y - world->camera_y) * world->zoom + view_height / 2.0),
                          (float)(block.width * world->zoom), (float)(block.height * world->zoom)};
  SDL_SetRenderDrawColor(renderer, block.color.r, block.color.g, block.color.b, block.color.a);
  SDL_RenderFillRectF(renderer, &area);
}

void draw_world(const World* world, SDL_Renderer* renderer) {
  for (size_t i = 0; i < SDL_arraysize(scenery); ++i) draw_block(world, renderer, scenery[i]);
  const SDL_Color skin = {240, 200, 168, 255}, dark = {30, 26, 36, 255};
  for (int i = person_count - 1; i >= 0; --i) {
    const Person* person = &world->people[i];
    const double x = person->x, y = person->y, eyes = x + 5 * person->heading;
    const Block parts[] = {{x - 12, y - 24, 9, 24, dark},          {x + 3, y - 24, 9, 24, dark},
                           {x - 17, y - 70, 34, 48, person->coat}, {x - 13, y - 96, 26, 26, skin},
                           {eyes - 7, y - 88, 4, 6, dark},         {eyes + 3, y - 88, 4, 6, dark}};
    for (size_t part = 0; part < SDL_arraysize(parts); ++part)
      draw_block(world, renderer, parts[part]);
  }
}
