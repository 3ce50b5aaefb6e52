/* Plays "intro" with every option at its default, and prints its events. */
#include <emscripten/html5.h>
#include <flipbook/flipbook.h>
#include <stdio.h>

static flipbook_player* player;
static flipbook_renderer* renderer;

static void* find_gl(void* user, const char* name) {
  (void)user;
  return emscripten_webgl_get_proc_address(name);
}

static EM_BOOL frame(double now, void* user) {
  static double then;
  (void)user;
  flipbook_update(player, (flipbook_time)(then > 0 ? (now - then) * FLIPBOOK_SECOND / 1000 : 0));
  then = now;
  for (const flipbook_event* event; (event = flipbook_poll(player));) {
    if (event->kind == FLIPBOOK_EVENT_TOKEN) puts(event->token);
    if (event->kind == FLIPBOOK_EVENT_ERROR || event->kind == FLIPBOOK_EVENT_WARNING)
      puts(event->error->text);
  }
  const flipbook_viewport viewport = {.size = sizeof viewport, .width = 160, .height = 90};
  return flipbook_draw(renderer, player, &viewport) == FLIPBOOK_OK;
}

int main(void) {
  EmscriptenWebGLContextAttributes attributes;
  emscripten_webgl_init_context_attributes(&attributes);
  attributes.majorVersion = 2;
  emscripten_webgl_make_context_current(emscripten_webgl_create_context("canvas", &attributes));

  const flipbook_options options = {.size = sizeof options, .root = "game.fbpack"};
  if (flipbook_create(&options, &player) != FLIPBOOK_OK ||
      flipbook_renderer_create(find_gl, NULL, &renderer) != FLIPBOOK_OK ||
      flipbook_play(player, "intro", NULL, NULL) != FLIPBOOK_OK) {
    puts("it did not start");
    return 1;
  }
  emscripten_request_animation_frame_loop(frame, NULL);
  return 0;
}
