/* A small game in C99 and SDL2, with no OpenGL of its own.
 *
 *   sample_sdl cinematics.fbpack          the logo, the title, and a walk to the keeper
 *   sample_sdl cinematics.fbpack title    one scene
 *
 * Arrows walk or select, Enter or a click advances, and Escape or holding Enter skips.
 * Tokens are printed as they fire. */
#include <SDL.h>
#include <flipbook/sdl.h>
#include <stdio.h>

#include "world.h"

static bool is_busy(const flipbook_player* player) {
  return flipbook_get_state(player)->phase != FLIPBOOK_PHASE_IDLE;
}

/* Returns false once the window is closed. */
static bool read_input(flipbook_sdl* cinema) {
  flipbook_player* player = flipbook_sdl_player(cinema);
  for (SDL_Event input; SDL_PollEvent(&input);) {
    if (input.type == SDL_QUIT) return false;
    if (input.type == SDL_MOUSEBUTTONDOWN) {
      const int32_t option = flipbook_sdl_option_at(cinema, input.button.x, input.button.y);
      const flipbook_stage* stage = flipbook_get_stage(player);
      if (option > 0) {
        flipbook_choose(player, option);
      } else if (!stage || !stage->dialogue || stage->dialogue->option_count == 0) {
        flipbook_input(player, FLIPBOOK_ACTION_ADVANCE);
      }
    }
    if (input.type == SDL_KEYUP && input.key.keysym.sym == SDLK_RETURN)
      flipbook_input(player, FLIPBOOK_ACTION_SKIP_RELEASE);
    if (input.type != SDL_KEYDOWN || input.key.repeat) continue;
    const SDL_Keycode key = input.key.keysym.sym;
    if (key == SDLK_RETURN || key == SDLK_SPACE) flipbook_input(player, FLIPBOOK_ACTION_ADVANCE);
    if (key == SDLK_RETURN) flipbook_input(player, FLIPBOOK_ACTION_SKIP_PRESS);
    if (key == SDLK_ESCAPE) flipbook_input(player, FLIPBOOK_ACTION_SKIP);
    if (key == SDLK_UP) flipbook_input(player, FLIPBOOK_ACTION_UP);
    if (key == SDLK_DOWN) flipbook_input(player, FLIPBOOK_ACTION_DOWN);
  }
  return true;
}

/* Before each update, since a trigger may start a cutscene in any. */
static void report_world(const World* world, flipbook_player* player) {
  for (int i = 0; i < person_count; ++i) {
    const Person* person = &world->people[i];
    const flipbook_actor actor = {
        .size = sizeof actor,
        .name = person->name,
        .at = {person->x, person->y, 0},
        .facing = person->heading < 0 ? FLIPBOOK_FACING_LEFT : FLIPBOOK_FACING_RIGHT};
    flipbook_set_actor(player, &actor);
  }
  flipbook_set_camera(player, (flipbook_point){world->camera_x, world->camera_y, 0}, world->zoom);
  flipbook_report_room(player, "shore");
  flipbook_report_position(player,
                           (flipbook_point){world->people[hero].x, world->people[hero].y, 0});
}

static void copy_stage(const flipbook_stage* stage, World* world) {
  world->camera_x = stage->camera.x + stage->shake_x / stage->zoom;
  world->camera_y = stage->camera.y + stage->shake_y / stage->zoom;
  world->zoom = stage->zoom;
  for (size_t i = 0; i < stage->actor_count; ++i) {
    const flipbook_actor* actor = stage->actors[i];
    for (Person* person = world->people; person < world->people + person_count; ++person) {
      if (SDL_strcmp(person->name, actor->name) != 0) continue;
      person->x = actor->at.x;
      person->y = actor->at.y;
      person->heading =
          (actor->facing == FLIPBOOK_FACING_RIGHT) - (actor->facing == FLIPBOOK_FACING_LEFT);
    }
  }
}

/* Returns false when something could not be played. */
static bool follow_player(flipbook_player* player, World* world) {
  bool played = true;
  for (const flipbook_event* event; (event = flipbook_poll(player)) != NULL;) {
    if (event->kind == FLIPBOOK_EVENT_TOKEN) puts(event->token);
    if (event->error) fprintf(stderr, "%s\n", event->error->text);
    if (event->reason == FLIPBOOK_END_FAILED) played = false;
    if (event->stage) copy_stage(event->stage, world);
    fflush(stdout);
  }
  const flipbook_stage* stage = flipbook_get_stage(player);
  if (stage && !stage->ended) copy_stage(stage, world);
  return played;
}

/* Plays the game, or `scene` alone. Returns false on any failure. */
static bool play(SDL_Renderer* renderer, flipbook_sdl* cinema, const char* scene) {
  flipbook_player* player = flipbook_sdl_player(cinema);
  if (!scene && flipbook_load_triggers(player) != FLIPBOOK_OK) {
    fprintf(stderr, "%s\n", flipbook_last_error(player)->text);
    return false;
  }
  if (!scene) {
    SDL_RenderSetLogicalSize(renderer, view_width, view_height);
    flipbook_play(player, "logo", NULL, NULL);
  }
  flipbook_play(player, scene ? scene : "title", NULL, NULL);

  World world = new_world();
  bool played = true;
  for (Uint64 then = SDL_GetTicks64(), now; read_input(cinema); then = now) {
    now = SDL_GetTicks64();
    const Uint8* keys = SDL_GetKeyboardState(NULL);
    const int heading = keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT];
    if (!is_busy(player)) walk(&world, heading, (double)(now - then) / 1000);
    if (!scene) report_world(&world, player);
    flipbook_update(player, (flipbook_time)(now - then) * FLIPBOOK_MILLISECOND);
    if (!follow_player(player, &world)) played = false;
    if (scene && !is_busy(player)) break;

    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
    SDL_RenderClear(renderer);
    if (!scene) draw_world(&world, renderer);
    if (is_busy(player) && flipbook_sdl_draw(cinema) != 0) {
      fprintf(stderr, "Cannot draw: %s\n", SDL_GetError());
      return false;
    }
    SDL_RenderPresent(renderer);
  }
  return played;
}

int main(int argc, char** argv) {
  if (argc != 2 && argc != 3) {
    fputs("Usage: sample_sdl PACK [SCENE]\n", stderr);
    return 2;
  }
  SDL_Init(SDL_INIT_VIDEO); /* if it fails, so does the window */
  SDL_Window* window =
      SDL_CreateWindow("Flipbook on SDL2", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                       view_width, view_height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  SDL_Renderer* renderer =
      window ? SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC) : NULL;
  flipbook_sdl* cinema = renderer ? flipbook_sdl_open(renderer, argv[1]) : NULL;
  if (!cinema) {
    fprintf(stderr, "Cannot start: %s\n", SDL_GetError());
    return 1;
  }

  const bool played = play(renderer, cinema, argc == 3 ? argv[2] : NULL);

  flipbook_sdl_close(cinema);
  SDL_DestroyRenderer(renderer);
  SDL_DestroyWindow(window);
  SDL_Quit();
  return played ? 0 : 1;
}
