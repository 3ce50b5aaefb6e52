/* A game in C, written against Flipbook 0.1.0. It is never edited.
 *
 *   game PROJECT           plays the intro, and then walks into the yard
 *   game PROJECT SNAPSHOT  does the same from a saved game
 *   game PROJECT MS ROUNDS prints a saved game, after saving and restoring ROUNDS times at MS
 */
#include <flipbook/flipbook.h>
#include <stdio.h>
#include <stdlib.h>

enum { step_ms = 50, reading_ms = 600, longest_ms = 20000 };

static void expect_ok(const flipbook_player* player, flipbook_status status) {
  if (status == FLIPBOOK_OK) return;
  const flipbook_error* error = flipbook_last_error(player);
  fprintf(stderr, "%s\n", error ? error->text : flipbook_status_text(status));
  exit(1);
}

static void hear(flipbook_player* player, bool aloud) {
  for (const flipbook_event* e; (e = flipbook_poll(player));) {
    if (!aloud) continue;
    printf("event %d at %d:", (int)e->kind, (int)(e->time / FLIPBOOK_MILLISECOND));
    if (*e->id) printf(" %s", e->id);
    if (e->reason) printf(" reason %d", (int)e->reason);
    if (*e->token) printf(" %s", e->token);
    if (*e->text) printf(" %s", e->text);
    if (e->error) printf(" %s", e->error->text);
    if (e->stage) printf(" hero at %g", e->stage->actors[0]->at.x);
    puts("");
  }
}

static void describe(flipbook_player* player) {
  const flipbook_state* state = flipbook_get_state(player);
  printf("phase %d, locked %d, music \"%s\", gate played %u\n", (int)state->phase, state->locked,
         state->music, (unsigned)flipbook_times_played(player, "gate"));
  for (const flipbook_flag* flag = flipbook_next_flag(player, NULL); flag;) {
    char name[64];
    snprintf(name, sizeof name, "%s", flag->name);
    printf("flag %s: %d %g \"%s\"\n", name, flag->boolean, flag->number, flag->text);
    flag = flipbook_next_flag(player, name);
  }
}

/* Waits a while between the intro and the yard, and reads each line before it answers. */
static void play_until(flipbook_player* player, int end_ms, bool aloud) {
  for (int ms = step_ms, idle = 0, read = 0; ms <= end_ms; ms += step_ms) {
    expect_ok(player, flipbook_update(player, step_ms * FLIPBOOK_MILLISECOND));
    const flipbook_stage* stage = flipbook_get_stage(player);
    read = stage && stage->dialogue ? read + step_ms : 0;
    if (read == reading_ms) {
      expect_ok(player, flipbook_input(player, FLIPBOOK_ACTION_ADVANCE));
      read = 0;
    }
    if (flipbook_get_state(player)->phase == FLIPBOOK_PHASE_IDLE && ++idle == 10)
      expect_ok(player, flipbook_report_room(player, "yard"));
    hear(player, aloud);
  }
}

static void restore_file(flipbook_player* player, const char* path) {
  static char text[1 << 16];
  FILE* file = fopen(path, "rb");
  if (!file || fread(text, 1, sizeof text - 1, file) == 0) exit(1);
  fclose(file);
  expect_ok(player, flipbook_restore(player, text));
}

static void print_snapshot(flipbook_player* player, long rounds) {
  const char* saved = NULL;
  for (expect_ok(player, flipbook_save(player, &saved)); rounds > 0; --rounds) {
    expect_ok(player, flipbook_restore(player, saved));
    hear(player, false);
    expect_ok(player, flipbook_save(player, &saved));
  }
  puts(saved);
}

int main(int count, char** args) {
  if (count < 2) return 2;
  const flipbook_options options = {
      .size = sizeof options, .root = args[1], .audio = FLIPBOOK_AUDIO_PULL, .offline = true};
  flipbook_player* player = NULL;
  expect_ok(NULL, flipbook_create(&options, &player));
  expect_ok(player, flipbook_load_triggers(player));
  if (count == 3) {
    restore_file(player, args[2]);
  } else {
    const flipbook_flag gold = {sizeof gold, "gold", FLIPBOOK_FLAG_NUMBER, false, 12.5, NULL};
    const flipbook_flag name = {sizeof name, "name", FLIPBOOK_FLAG_TEXT, false, 0, "Zo\xc3\xab"};
    expect_ok(player, flipbook_set_flag(player, &gold));
    expect_ok(player, flipbook_set_flag(player, &name));
    expect_ok(player, flipbook_play(player, "intro", NULL, NULL));
  }
  if (count == 4) {
    play_until(player, (int)strtol(args[2], NULL, 10), false);
    print_snapshot(player, strtol(args[3], NULL, 10));
  } else {
    describe(player);
    play_until(player, longest_ms, true);
    describe(player);
  }
  flipbook_destroy(player);
  return 0;
}
