/* Plays one scene in an SDL2 window, in C99.
 *
 *   sample_sdl samples/project title
 *
 * Escape skips. Tokens are printed as they fire. */
#include <SDL.h>
#include <SDL_opengl.h>
#include <flipbook/flipbook.h>
#include <stdio.h>

static void* load_gl(void* user, const char* name) {
  (void)user;
  return SDL_GL_GetProcAddress(name);
}

static void read_input(flipbook_player* player) {
  for (SDL_Event input; SDL_PollEvent(&input);) {
    if (input.type == SDL_QUIT) flipbook_stop(player);
    if (input.type != SDL_KEYDOWN) continue;
    const bool skips = input.key.keysym.sym == SDLK_ESCAPE;
    flipbook_input(player, skips ? FLIPBOOK_ACTION_SKIP : FLIPBOOK_ACTION_ADVANCE);
  }
}

/* The whole embedding. Returns false when the scene could not be played. */
static bool play(SDL_Window* window, const char* project, const char* scene) {
  const flipbook_options options = {.size = sizeof options, .root = project};
  flipbook_player* player = NULL;
  flipbook_renderer* renderer = NULL;
  flipbook_status status = flipbook_create(&options, &player);
  if (status == FLIPBOOK_OK) status = flipbook_renderer_create(load_gl, NULL, &renderer);
  if (status == FLIPBOOK_OK) status = flipbook_play(player, scene, NULL, NULL);
  if (status != FLIPBOOK_OK) fprintf(stderr, "%s\n", flipbook_status_text(status));

  bool played = status == FLIPBOOK_OK;
  for (Uint64 then = SDL_GetTicks64(), now = then; status == FLIPBOOK_OK; then = now) {
    read_input(player);
    now = SDL_GetTicks64();
    flipbook_update(player, (flipbook_time)(now - then) * FLIPBOOK_MILLISECOND);
    for (const flipbook_event* event; (event = flipbook_poll(player)) != NULL;) {
      if (event->kind == FLIPBOOK_EVENT_TOKEN) puts(event->token);
      if (event->error) fprintf(stderr, "%s\n", event->error->text);
      if (event->reason == FLIPBOOK_END_FAILED) played = false;
    }
    if (flipbook_get_state(player)->phase == FLIPBOOK_PHASE_IDLE) break;

    flipbook_viewport viewport = {.size = sizeof viewport};
    SDL_GL_GetDrawableSize(window, &viewport.width, &viewport.height);
    glClear(GL_COLOR_BUFFER_BIT);
    flipbook_draw(renderer, player, &viewport);
    SDL_GL_SwapWindow(window);
  }
  flipbook_renderer_destroy(renderer);
  flipbook_destroy(player);
  return played;
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fputs("Usage: sample_sdl PROJECT SCENE\n", stderr);
    return 2;
  }
  SDL_Init(SDL_INIT_VIDEO);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_Window* window =
      SDL_CreateWindow("Flipbook on SDL2", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, 1280,
                       720, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
  if (!context) {
    fprintf(stderr, "No OpenGL 3.3 window: %s\n", SDL_GetError());
    return 1;
  }
  SDL_GL_SetSwapInterval(1);

  const bool played = play(window, argv[1], argv[2]);

  SDL_GL_DeleteContext(context);
  SDL_DestroyWindow(window);
  SDL_Quit();
  return played ? 0 : 1;
}
