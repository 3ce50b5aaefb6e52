/* A shore with two people on it. It stands for your game, and knows nothing of Flipbook. */
#ifndef WORLD_H
#define WORLD_H

#include <SDL.h>

static const int view_width = 1280, view_height = 720;
enum { hero, keeper, person_count };

typedef struct Person {
  const char* name;
  double x, y; /* of the feet */
  int heading; /* -1 for left, 1 for right, and 0 for neither */
  SDL_Color coat;
} Person;

typedef struct World {
  Person people[person_count];
  double camera_x, camera_y, zoom;
} World;

World new_world(void);
void walk(World* world, int heading, double seconds);
void draw_world(const World* world, SDL_Renderer* renderer);

#endif
