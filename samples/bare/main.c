/* Plays one scene with no OpenGL, text, sound or thread, and prints its last picture as characters.
 *
 *   sample_bare samples/project credits */
#include <flipbook/flipbook.h>
#include <stdio.h>

enum { columns = 64, rows = 18 }; /* a character is two pixels high */

/* Paints one quad over the grey of the pixel at x, y. */
static float paint(float grey, const flipbook_layer* quad, float x, float y) {
  const flipbook_vertex *a = &quad->corners[0], *b = &quad->corners[1], *d = &quad->corners[3];
  const float area = (b->x - a->x) * (d->y - a->y) - (b->y - a->y) * (d->x - a->x);
  const float across = ((x - a->x) * (d->y - a->y) - (y - a->y) * (d->x - a->x)) / area;
  const float down = ((b->x - a->x) * (y - a->y) - (b->y - a->y) * (x - a->x)) / area;
  if (!(across >= 0 && across < 1 && down >= 0 && down < 1)) return grey;

  float green = quad->color[1], alpha = quad->color[3];
  if (quad->image) {
    const int u = (int)((a->u + across * (b->u - a->u)) * (float)(quad->image->width - 1));
    const int v = (int)((a->v + down * (d->v - a->v)) * (float)(quad->image->height - 1));
    const uint8_t* rgba = quad->image->pixels + 4 * ((size_t)v * quad->image->width + u);
    green *= (float)rgba[1] / 255;
    alpha *= (float)rgba[3] / 255;
  }
  return grey + (green - grey) * alpha;
}

static void print_picture(flipbook_player* player) {
  const flipbook_picture* picture = NULL;
  if (flipbook_compose(player, columns, 2 * rows, &picture) != FLIPBOOK_OK) return;
  for (int row = 0; row < rows; ++row, putchar('\n')) {
    for (int column = 0; column < columns; ++column) {
      float grey = picture->background[1];
      for (size_t i = 0; i < picture->layer_count; ++i) {
        if (picture->layers[i]->kind == FLIPBOOK_LAYER_QUAD)
          grey = paint(grey, picture->layers[i], (float)column + 0.5F, 2 * (float)row + 1);
      }
      putchar(" .:-=+*#%@"[(int)(9.99F * grey * (2 - grey))]);
    }
  }
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fputs("Usage: sample_bare PROJECT SCENE\n", stderr);
    return 2;
  }
  const flipbook_options options = {
      .size = sizeof options, .root = argv[1], .threads = -1, .audio = FLIPBOOK_AUDIO_OFF};
  flipbook_player* player = NULL;
  if (flipbook_create(&options, &player) != FLIPBOOK_OK) return 1;
  bool played = flipbook_play(player, argv[2], NULL, NULL) == FLIPBOOK_OK;
  while (flipbook_get_state(player)->phase != FLIPBOOK_PHASE_IDLE) {
    flipbook_update(player, FLIPBOOK_SECOND / 60); /* which also loads, for 4 ms at a time */
    /* Nobody is there to end a hold or a line. */
    const flipbook_state* state = flipbook_get_state(player);
    if (state->phase == FLIPBOOK_PHASE_HOLDING) flipbook_input(player, FLIPBOOK_ACTION_SKIP);
    flipbook_input(player, FLIPBOOK_ACTION_ADVANCE);
    for (const flipbook_event* event; (event = flipbook_poll(player)) != NULL;) {
      if (event->kind == FLIPBOOK_EVENT_TOKEN) puts(event->token);
      if (event->error) fprintf(stderr, "%s\n", event->error->text);
      if (event->reason == FLIPBOOK_END_FAILED) played = false;
    }
  }
  if (played) print_picture(player);
  flipbook_destroy(player);
  return played ? 0 : 1;
}
