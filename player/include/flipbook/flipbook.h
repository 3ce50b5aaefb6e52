/* Flipbook: plays baked video, timelines and cutscenes in a game. This is the C99 API.
 *
 * THREADS
 *   Use a player from one thread at a time; it need not always be the same one. Players share
 *   nothing, so any number may run at once. flipbook_pull_audio alone may be called from another
 *   thread meanwhile. A player loads, decodes and mixes on threads of its own, which call your
 *   flipbook_files at any time, several at once. Unless `offline` is set, flipbook_update and
 *   flipbook_draw read no file and never wait. With `threads` at -1 it starts none, but for a sound
 *   device's: each flipbook_update then does that work, for 4 ms or one longer piece, such as the
 *   decoding of a frame.
 *
 * LIFETIMES
 *   What you pass in is copied before the call returns, except a `user`, which must outlive the
 *   player. What you get by pointer belongs to the player. A picture lasts until the next call that
 *   takes the player as non-const; all else, until the next call that gives one of its kind.
 *   Players and renderers may be destroyed in any order, at any moment but inside a callback.
 *
 * GL STATE
 *   Only the flipbook_renderer_* functions and flipbook_draw call OpenGL. They need the same
 *   context to be current: OpenGL 3.3 (core or compatibility), OpenGL ES 3.0, a later version of
 *   either, or WebGL 2. They work from any state, and leave it as they found it. Your current
 *   OpenAL context is never changed.
 *
 * ERRORS
 *   Nothing is printed, thrown or aborted. A call that cannot be made returns a status, or NULL. A
 *   fault in a project's files comes as an event, and the scene still ends.
 *
 * COMPATIBILITY
 *   Structs only grow at their ends. Zero those that you fill, and set `size`: zero always means
 *   the default. Ignore kinds that you don't know. Text is UTF-8, and the locale does not matter.
 */
#ifndef FLIPBOOK_FLIPBOOK_H
#define FLIPBOOK_FLIPBOOK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(FLIPBOOK_BUILDING_SHARED)
#define FLIPBOOK_API __declspec(dllexport)
#elif defined(__GNUC__)
#define FLIPBOOK_API __attribute__((visibility("default")))
#else
#define FLIPBOOK_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics --------------------------------------------------------------------------------- */

/* In flicks, which hold milliseconds and the usual frame and sample rates exactly. */
typedef int64_t flipbook_time;
#define FLIPBOOK_SECOND INT64_C(705600000)
#define FLIPBOOK_MILLISECOND INT64_C(705600)

typedef uint64_t flipbook_playback; /* names one playing of a scene or cutscene; 0 for none */

typedef struct flipbook_player flipbook_player;
typedef struct flipbook_renderer flipbook_renderer;
typedef struct flipbook_stage flipbook_stage;

typedef int32_t flipbook_status;
enum {
  FLIPBOOK_OK = 0,
  FLIPBOOK_ERROR_NOT_FOUND = 1,
  FLIPBOOK_ERROR_IO = 2,
  FLIPBOOK_ERROR_INVALID = 3,     /* a file or a shader is damaged or breaks its format */
  FLIPBOOK_ERROR_UNSUPPORTED = 4, /* a newer file, or something that this machine lacks */
  FLIPBOOK_ERROR_LIMIT = 5,       /* past a stated limit, or out of memory */
  FLIPBOOK_ERROR_USAGE = 6,       /* a null or wrong argument, or a call out of order */
  FLIPBOOK_ERROR_CANCELLED = 7,
  FLIPBOOK_ERROR_PENDING = 8 /* see flipbook_files.has_arrived */
};

typedef struct flipbook_error {
  size_t size;
  flipbook_status code;
  const char* file;    /* from the project's root; may be empty */
  const char* place;   /* "line 3, column 7" or "tracks[2].ease"; may be empty */
  const char* message; /* one sentence */
  const char* text;    /* all three, ready to print */
} flipbook_error;

FLIPBOOK_API const char* flipbook_version(void); /* "1.2.3" */
FLIPBOOK_API const char* flipbook_status_text(flipbook_status status);

/* Why the last call on this player that failed did so; NULL when none has. */
FLIPBOOK_API const flipbook_error* flipbook_last_error(const flipbook_player* player);

/* ---- Making a player ------------------------------------------------------------------------ */

/* Serves your own archive, which holds a project or a pack. Paths are relative to its root, and
 * use '/'. A pack that is one file is read in parts, at any offset. */
typedef struct flipbook_files {
  size_t size;
  void* user;
  /* In bytes; negative when there is no such file. */
  int64_t (*file_size)(void* user, const char* path);
  /* Fills all `count` bytes from `offset` on, or returns false. */
  bool (*read)(void* user, const char* path, uint64_t offset, void* into, size_t count);
  /* Calls `add` with the name of each file and folder directly in `folder` ("" for the root). */
  void (*list)(void* user, const char* folder, void (*add)(void* list, const char* name),
               void* list);
  /* For a pack that you download in parts, else NULL. It needs `threads` at -1, no `offline`, and a
   * `root` that ends in ".fbpack". Return true when `read` would give these bytes, or has no hope
   * of them; else fetch them, those asked for first soonest. `count` may reach past the end. Unless
   * you must `keep` them, they are asked for again before they are read. Loading waits for them,
   * and so does the clock. A call that reads a file itself may fail with FLIPBOOK_ERROR_PENDING,
   * having changed nothing: make it again when more has arrived. */
  bool (*has_arrived)(void* user, const char* path, uint64_t offset, uint64_t count, bool keep);
} flipbook_files;

typedef int32_t flipbook_audio;
enum {
  FLIPBOOK_AUDIO_DEVICE = 0, /* the default one; with none, silence and one warning */
  FLIPBOOK_AUDIO_OFF = 1,    /* your own mixer acts on the tokens */
  FLIPBOOK_AUDIO_PULL = 2    /* your own mixer takes samples from flipbook_pull_audio */
};

typedef struct flipbook_options {
  size_t size;
  /* A pack (the file, or its loose form) or a project's folder; NULL for the current folder.
   * The path may lead into a ZIP, as "game.love/data/game.fbpack" does. */
  const char* root;
  /* In place of the disk. They are the project themselves, unless `root` names a pack in them. */
  const flipbook_files* files;
  const char* language;   /* "pt-BR" or "pt_BR.UTF-8"; NULL for the project's */
  uint64_t memory_budget; /* see flipbook_set_memory_budget */
  int32_t threads;        /* that decode, up to 256; 0 for one a core; -1 for none at all */
  flipbook_audio audio;
  int32_t sample_rate; /* 8,000 to 384,000; 0 for 48,000 */
  /* For tests and capture: updates wait for loading, pictures wait for their frames, and pulled
   * audio is every sample in turn. The same calls then always give the same results. */
  bool offline;
  /* For previews: draws a cutscene's backdrop and actors, and a placeholder for a dialog step. */
  bool stand_ins;
} flipbook_options;

/* Reads no file, so it fails only for a wrong option. `options` may be NULL. */
FLIPBOOK_API flipbook_status flipbook_create(const flipbook_options* options,
                                             flipbook_player** out);
/* Opens the root during this call, which the first play would do otherwise, and fails if it is
 * missing, empty or a broken pack. */
FLIPBOOK_API flipbook_status flipbook_open_root(flipbook_player* player);
/* Cancels any loading, and waits only for the reads that are under way. NULL is allowed. */
FLIPBOOK_API void flipbook_destroy(flipbook_player* player);

/* ---- Playing -------------------------------------------------------------------------------- */

typedef struct flipbook_play_options {
  size_t size;
  double rewind_speed; /* 0 plays; 0.01 to 1000 rewinds, under a tape skin and firing nothing */
  flipbook_time from;  /* as if sought there first; 0 for the start (of a rewind: the end) */
} flipbook_play_options;

/* Plays `target` now or, if something is playing, after all that is queued. It is the id of a
 * scene, cutscene or clip, an id with its kind ("clip:intro"), or a path in the project. This call
 * looks for it and reads its own file; all else loads in the background. One that is missing or
 * invalid is no error here: it ends as FLIPBOOK_END_FAILED. `options` and `out` may be NULL. */
FLIPBOOK_API flipbook_status flipbook_play(flipbook_player* player, const char* target,
                                           const flipbook_play_options* options,
                                           flipbook_playback* out);
/* The same for text. Events and errors call it `id`; "cutscene:gate" makes it a cutscene. */
FLIPBOOK_API flipbook_status flipbook_play_json(flipbook_player* player, const char* id,
                                                const char* json,
                                                const flipbook_play_options* options,
                                                flipbook_playback* out);
/* Acts on a token as if a cue had fired it. A sound that it names is read during this call. */
FLIPBOOK_API flipbook_status flipbook_fire(flipbook_player* player, const char* token);

/* Call it every frame, also while nothing plays: music and loading follow it. */
FLIPBOOK_API flipbook_status flipbook_update(flipbook_player* player, flipbook_time step);
/* For a game that slows or stops its own time: dialogue and the skip bar go by `unscaled`. */
FLIPBOOK_API flipbook_status flipbook_update_unscaled(flipbook_player* player, flipbook_time step,
                                                      flipbook_time unscaled);

/* Aborts what is loading or playing, firing no token. Clears the queue and the picture. */
FLIPBOOK_API flipbook_status flipbook_stop(flipbook_player* player);
FLIPBOOK_API flipbook_status flipbook_set_paused(flipbook_player* player, bool paused);
/* 1 for off, up to 100. Lines close by themselves and choices wait. A scene's own sounds are
 * silent meanwhile; a cutscene's keep their pitch. */
#define FLIPBOOK_FAST_FORWARD 6 /* the usual factor */
FLIPBOOK_API flipbook_status flipbook_set_fast_forward(flipbook_player* player, int32_t factor);
/* These fire nothing, and arm the cues at or after the new time. A scene must be playing. */
FLIPBOOK_API flipbook_status flipbook_seek(flipbook_player* player, flipbook_time time);
FLIPBOOK_API flipbook_status flipbook_step_frames(flipbook_player* player, int32_t count);
/* For tools, since a cutscene cannot be sought: puts back the flags that it started with, and plays
 * it again up to `time`, at once, unreported and with the inputs that it had. */
FLIPBOOK_API flipbook_status flipbook_replay(flipbook_player* player, flipbook_time time);

/* Reads what plays again and goes on at the same time; if that fails, the old version plays on.
 * Frames and sounds in memory are kept, except those in the `count` files or folders `changed`.
 * This call reads a pack file's directory again, and keeps none if the pack has been replaced. */
FLIPBOOK_API flipbook_status flipbook_reload(flipbook_player* player, const char* const* changed,
                                             size_t count);

typedef int32_t flipbook_action;
enum {
  FLIPBOOK_ACTION_ADVANCE = 1,      /* shows or closes the line, ends the step, or leaves a loop */
  FLIPBOOK_ACTION_SKIP = 2,         /* at once */
  FLIPBOOK_ACTION_SKIP_PRESS = 3,   /* starts to fill the skip bar; repeating it does no harm */
  FLIPBOOK_ACTION_SKIP_RELEASE = 4, /* empties the bar */
  FLIPBOOK_ACTION_UP = 5,           /* this and the next move a choice's selection */
  FLIPBOOK_ACTION_DOWN = 6
};

/* Any input shows the skip hint. While nothing plays, input is ignored. */
FLIPBOOK_API flipbook_status flipbook_input(flipbook_player* player, flipbook_action action);

/* ---- Events --------------------------------------------------------------------------------- */

typedef int32_t flipbook_event_kind;
enum {
  FLIPBOOK_EVENT_DUCK = 1, /* lower your ambient sound */
  FLIPBOOK_EVENT_UNDUCK = 2,
  FLIPBOOK_EVENT_START = 3,
  FLIPBOOK_EVENT_TOKEN = 4,
  FLIPBOOK_EVENT_HOLD = 5,
  FLIPBOOK_EVENT_END = 6, /* once, by every way out */
  FLIPBOOK_EVENT_ERROR = 7,
  FLIPBOOK_EVENT_WARNING = 8,
  FLIPBOOK_EVENT_RELOADED = 9,

  FLIPBOOK_EVENT_LOCK = 10,   /* a cutscene's first: take control from the player */
  FLIPBOOK_EVENT_UNLOCK = 11, /* its last: once, by every way out */
  FLIPBOOK_EVENT_SAY = 12,
  FLIPBOOK_EVENT_CHOICE = 13,
  FLIPBOOK_EVENT_CHOSEN = 14,
  FLIPBOOK_EVENT_DIALOG = 15,       /* run your dialogue `id`, then call flipbook_finish_dialog */
  FLIPBOOK_EVENT_CLOSE_DIALOG = 16, /* a skip or a stop has ended it; it may never have opened */
  FLIPBOOK_EVENT_SPAWN = 17,
  FLIPBOOK_EVENT_DESPAWN = 18,
  FLIPBOOK_EVENT_READY = 19 /* call flipbook_run_step */
};

typedef int32_t flipbook_end_reason;
enum {
  FLIPBOOK_END_FINISHED = 1,
  FLIPBOOK_END_SKIPPED = 2,
  FLIPBOOK_END_REWOUND = 3,
  FLIPBOOK_END_STOPPED = 4,
  FLIPBOOK_END_FAILED = 5
};

/* Text that does not apply to a kind is empty, never NULL. */
typedef struct flipbook_event {
  size_t size;
  flipbook_event_kind kind;
  flipbook_end_reason reason; /* END; else 0 */
  flipbook_playback playback;
  flipbook_time time; /* when it was due, on its scene's or cutscene's clock */
  flipbook_time late; /* from then to the end of the update that reported it */
  const char* id;     /* of the scene or cutscene; for DIALOG and CLOSE_DIALOG, of your dialogue */

  const char* token;            /* TOKEN: as written */
  const char* verb;             /* its parts, with escapes undone */
  size_t arg_count;             /* plain arguments first, then those written name=value */
  const char* const* args;      /* their values */
  const char* const* arg_names; /* empty for the plain ones */
  bool skipped;                 /* a skip or a failure fired it early */

  const flipbook_error* error; /* ERROR and WARNING; else NULL */

  const char* speaker;        /* SAY and CHOICE; translated, as are the next */
  const char* text;           /* of the line; for CHOSEN, of the option */
  const char* voice;          /* a sound's path, for your own mixer */
  size_t option_count;        /* CHOICE: those on offer */
  const char* const* options; /* their texts */
  int32_t option;             /* CHOSEN: its place in the file, from 1. CLOSE_DIALOG: skipBranch */
  const char* actor;          /* SPAWN and DESPAWN */
  const char* prefab;
  const flipbook_stage* stage; /* UNLOCK: to copy; NULL if it never started, or after a restore */

  const char* portrait; /* SAY and CHOICE: these four are as in flipbook_dialogue */
  const char* cast;
  const char* mood;
  uint32_t color;
} flipbook_event;

/* The oldest event that has not been polled, or NULL. None is ever dropped. */
FLIPBOOK_API const flipbook_event* flipbook_poll(flipbook_player* player);

/* ---- State ---------------------------------------------------------------------------------- */

typedef int32_t flipbook_phase;
enum {
  FLIPBOOK_PHASE_IDLE = 0, /* the last closing picture can still be drawn */
  FLIPBOOK_PHASE_LOADING = 1,
  FLIPBOOK_PHASE_PLAYING = 2,
  FLIPBOOK_PHASE_HOLDING = 3
};

typedef struct flipbook_state {
  size_t size;
  flipbook_phase phase;
  flipbook_playback playback; /* that is loading or playing */
  double load_progress;       /* 0 to 1 */

  /* Of the scene or cutscene on screen; empty and 0 for none. A cutscene has no duration. */
  const char* id;
  flipbook_time time;
  flipbook_time duration;
  int32_t stage_width, stage_height;

  bool paused;
  bool rewinding;
  bool hint_visible;    /* with the next, for a game that draws its own hint and bar */
  double skip_progress; /* 0 to 1 */
  const char* music;    /* the file that MUSIC is playing; empty for none */

  uint64_t late_frames; /* streamed frames that were not decoded when they were drawn */
  uint64_t frame_bytes; /* of decoded frames, now */
  uint64_t peak_frame_bytes;

  bool locked;    /* between LOCK and UNLOCK */
  bool buffering; /* the clock stands until more of a streamed clip has arrived */
  bool has_work;  /* with `threads` at -1: another update, even by 0, would load or decode more */

  bool skippable;      /* now */
  bool has_captions;   /* the scene on screen */
  const char* caption; /* the lines that are due now, shown or not; empty for none */

  bool looping;                     /* the scene repeats, and `time` with it, until ADVANCE */
  flipbook_time loop_from, loop_to; /* that stretch of the scene on screen; both 0 for none */
} flipbook_state;

FLIPBOOK_API const flipbook_state* flipbook_get_state(const flipbook_player* player);

typedef struct flipbook_marker {
  size_t size;
  flipbook_time time;
  const char* text; /* a marker's name, or a cue's token */
  bool is_cue;
} flipbook_marker;

/* The markers and then the cues of the scene on screen, from index 0; NULL past the last. */
FLIPBOOK_API const flipbook_marker* flipbook_marker_at(const flipbook_player* player, size_t index);

/* ---- The project's contents ----------------------------------------------------------------- */

typedef int32_t flipbook_listing;
enum {
  FLIPBOOK_LIST_SCENES = 1, /* this and the next give ids */
  FLIPBOOK_LIST_CUTSCENES = 2,
  /* The project's own, then those with strings, a folder in locales/, or captions on screen. */
  FLIPBOOK_LIST_LANGUAGES = 3
};

/* For a menu. Both of these read the project during the call. */
FLIPBOOK_API flipbook_status flipbook_list(flipbook_player* player, flipbook_listing listing,
                                           const char* const** names, size_t* count);
/* A file of up to 256 MiB, such as the portrait or the voice of a line that you show yourself.
 * It is the one that stands in for `path` in the player's language, if locales/ has one. */
FLIPBOOK_API flipbook_status flipbook_read_file(flipbook_player* player, const char* path,
                                                const uint8_t** bytes, size_t* count);

/* ---- Flags ---------------------------------------------------------------------------------- */

typedef int32_t flipbook_flag_type;
enum { FLIPBOOK_FLAG_BOOLEAN = 1, FLIPBOOK_FLAG_NUMBER = 2, FLIPBOOK_FLAG_TEXT = 3 };

typedef struct flipbook_flag {
  size_t size;
  const char* name;
  flipbook_flag_type type; /* says which of the next three holds the value */
  bool boolean;
  double number;
  const char* text;
} flipbook_flag;

FLIPBOOK_API flipbook_status flipbook_set_flag(flipbook_player* player, const flipbook_flag* flag);
FLIPBOOK_API flipbook_status flipbook_clear_flag(flipbook_player* player, const char* name);
/* NULL when it is not set. */
FLIPBOOK_API const flipbook_flag* flipbook_get_flag(const flipbook_player* player,
                                                    const char* name);
/* To go through them all: the first by name for NULL, else the one after `name`, else NULL. */
FLIPBOOK_API const flipbook_flag* flipbook_next_flag(const flipbook_player* player,
                                                     const char* name);
/* The value of an expression such as "gold >= 10 and not played('shop')", as a flag with no name.
 * Whatever its type, its `boolean` says whether it would hold as a `when`. */
FLIPBOOK_API flipbook_status flipbook_evaluate(flipbook_player* player, const char* expression,
                                               const flipbook_flag** out);

/* ---- Cutscenes: the stage ------------------------------------------------------------------- */

/* Pixels of your world, with y down; z is only carried along. It will never grow. */
typedef struct flipbook_point {
  double x, y, z;
} flipbook_point;

typedef int32_t flipbook_facing;
enum {
  FLIPBOOK_FACING_DOWN = 0,
  FLIPBOOK_FACING_UP = 1,
  FLIPBOOK_FACING_LEFT = 2,
  FLIPBOOK_FACING_RIGHT = 3
};

typedef struct flipbook_actor {
  size_t size;
  const char* name;
  flipbook_point at;
  flipbook_facing facing;
  const char* animation; /* NULL for "idle" */
  double transparency;   /* 0 to 1 */
  bool hidden;

  /* Only the stage sets these. */
  flipbook_time animation_time; /* how long it has played */
  const char* emote;            /* empty for none */
  flipbook_time emote_time;
  const char* prefab; /* that it was spawned as */
} flipbook_actor;

/* Your world, from which each cutscene starts. A trigger may start one in any update, so set these
 * before each. They change nothing in the cutscene that is playing. */
FLIPBOOK_API flipbook_status flipbook_set_actor(flipbook_player* player,
                                                const flipbook_actor* actor);
FLIPBOOK_API flipbook_status flipbook_set_mark(flipbook_player* player, const char* name,
                                               flipbook_point at);
/* `at` is in the middle of the picture. `zoom` is from 0.01 to 100. */
FLIPBOOK_API flipbook_status flipbook_set_camera(flipbook_player* player, flipbook_point at,
                                                 double zoom);
FLIPBOOK_API flipbook_status flipbook_clear_world(flipbook_player* player);

/* An open say or choice. */
typedef struct flipbook_dialogue {
  size_t size;
  const char* speaker; /* the name to show */
  const char* text;
  size_t revealed;      /* bytes of `text`; it never splits a character from its marks */
  const char* portrait; /* a path; empty for none */
  size_t option_count;  /* those on offer; 0 for a say */
  const char* const* options;
  int32_t selected; /* from 1; 0 for a say */
  const char* cast; /* the speaker's key in the cast; empty for one who is not in it */
  const char* mood; /* as the line has it */
  uint32_t color;   /* of the name, as 0xRRGGBBAA; 0 for none */
} flipbook_dialogue;

struct flipbook_stage {
  size_t size;
  flipbook_playback playback;
  const char* id;
  flipbook_time time;
  bool ended; /* this is how it left things */

  size_t actor_count;
  const flipbook_actor* const* actors; /* by name */
  flipbook_point camera;
  double zoom;
  double shake_x, shake_y; /* stage pixels: move the picture against them */
  float fade[4], flash[4]; /* straight RGBA over the whole picture */
  double letterbox;        /* the height of each bar, in stage pixels */

  const flipbook_dialogue* dialogue; /* NULL when none is open */
  const char* dialog;                /* the id of your own dialogue that is open; empty for none */
  bool awaits_advance;               /* show a continue hint */
};

/* Of the cutscene that plays, else of the last that did; NULL before the first, and while one
 * loads. Copy it into your world after each update unless it has `ended`, and copy UNLOCK's too. */
FLIPBOOK_API const flipbook_stage* flipbook_get_stage(const flipbook_player* player);

/* ---- Cutscenes: answers --------------------------------------------------------------------- */

/* From 1, among the options on offer. */
FLIPBOOK_API flipbook_status flipbook_choose(flipbook_player* player, int32_t number);
/* The option under a pixel of the last picture, counted from the viewport's top left; else 0. */
FLIPBOOK_API int32_t flipbook_option_at(const flipbook_player* player, double x, double y);
/* Your dialogue system is done. The script goes to `label`; for NULL, to its next step. */
FLIPBOOK_API flipbook_status flipbook_finish_dialog(flipbook_player* player, const char* label);

/* A say then closes by itself, `delay` (0 to 10 minutes) after its text is all there and its voice
 * has ended. One with no voice is first given time to be read, and one with a duration keeps to
 * that. All else still waits. It is off at first, and not part of a snapshot. */
#define FLIPBOOK_AUTO_ADVANCE FLIPBOOK_SECOND /* the usual delay */
FLIPBOOK_API flipbook_status flipbook_set_auto_advance(flipbook_player* player, bool on,
                                                       flipbook_time delay);

/* ---- Cutscenes: the backlog ----------------------------------------------------------------- */

typedef struct flipbook_line {
  size_t size;
  const char* cutscene; /* its id */
  const char* speaker;
  const char* text;
  const char* voice;    /* a sound's path; empty for none */
  const char* chosen;   /* the option that was taken; empty for a say, or until then */
  const char* portrait; /* these four are as in flipbook_dialogue */
  const char* cast;
  const char* mood;
  uint32_t color;
} flipbook_line;

/* The says and choices that have been shown, oldest first: the last 250, or fewer past 64 KiB. They
 * are in the language of this moment, so this call reads the project. */
FLIPBOOK_API flipbook_status flipbook_get_backlog(flipbook_player* player,
                                                  const flipbook_line* const** lines,
                                                  size_t* count);
FLIPBOOK_API flipbook_status flipbook_clear_backlog(flipbook_player* player);

/* ---- Cutscenes: your own steps -------------------------------------------------------------- */

typedef struct flipbook_step {
  size_t size;
  uint64_t id; /* names this running of it within its cutscene, across a snapshot too */
  const char* json;
  size_t field_count;
  const char* const* field_names;
  const char* const* field_values; /* texts as they are, and all else as JSON */
  flipbook_time elapsed;
  flipbook_time duration; /* negative when it has none, and lasts until you say that it is over */
  bool skipping;          /* make no sound or show: finish follows with no update */
  bool stopped;           /* for finish: the cutscene was stopped under it */
} flipbook_step;

/* The functions are called from inside your calls to the player. They may read from it and change
 * flags; other calls are refused. Any may be NULL. */
typedef struct flipbook_step_type {
  size_t size;
  const char* name;
  void* user;
  /* Each returns true when the step is over. */
  bool (*start)(void* user, const flipbook_step* step);
  bool (*update)(void* user, const flipbook_step* step);
  /* Sets the final state: once for each start, by every way out. */
  void (*finish)(void* user, const flipbook_step* step);
  /* Text for a snapshot. `restore` is given it in place of a start; without one, start is called.
   */
  const char* (*save)(void* user, const flipbook_step* step);
  void (*restore)(void* user, const flipbook_step* step, const char* saved);
} flipbook_step_type;

/* Before a cutscene that uses it is played or restored. */
FLIPBOOK_API flipbook_status flipbook_register_step(flipbook_player* player,
                                                    const flipbook_step_type* type);

/* Queues a cutscene that takes its steps from code. `json` is as its file would be, or NULL. Each
 * time its steps run out it reports READY, until it is given {"type": "end"}. */
FLIPBOOK_API flipbook_status flipbook_begin_cutscene(flipbook_player* player, const char* id,
                                                     const char* json, flipbook_playback* out);
/* One step, as JSON, after READY. Given before the next update, it starts at the very time of that
 * event. It cannot jump. A portrait or sound that it names is read during this call. */
FLIPBOOK_API flipbook_status flipbook_run_step(flipbook_player* player, const char* json);

/* ---- Triggers ------------------------------------------------------------------------------- */

/* Reads triggers.json during this call, and has updates start the cutscenes that come due. */
FLIPBOOK_API flipbook_status flipbook_load_triggers(flipbook_player* player);
/* These need the triggers loaded. A new room forgets the position, so report it first. */
FLIPBOOK_API flipbook_status flipbook_report_room(flipbook_player* player, const char* room);
FLIPBOOK_API flipbook_status flipbook_report_position(flipbook_player* player, flipbook_point at);
FLIPBOOK_API flipbook_status flipbook_report_event(flipbook_player* player, const char* name);

/* The journal: how often a cutscene has started, by a trigger or not. A time when it failed before
 * its lasting tokens had fired does not count. */
FLIPBOOK_API uint32_t flipbook_times_played(const flipbook_player* player, const char* cutscene);
/* Lets it be triggered again. NULL forgets them all. */
FLIPBOOK_API flipbook_status flipbook_forget_played(flipbook_player* player, const char* cutscene);

/* ---- Snapshots ------------------------------------------------------------------------------ */

/* One line of JSON for your saved game: what plays and is queued, the stage, flags, music, the
 * journal, the backlog and unpolled events. It fails only while a cutscene takes its steps from
 * code. */
FLIPBOOK_API flipbook_status flipbook_save(flipbook_player* player, const char** out);
/* Stops what plays, and carries on from the snapshot; no event that was polled comes again, so ask
 * the state whether it is locked. It waits for the files of what was playing, and finds its place
 * in them if they have changed. When it fails, it changes nothing. */
FLIPBOOK_API flipbook_status flipbook_restore(flipbook_player* player, const char* snapshot);

/* ---- Settings ------------------------------------------------------------------------------- */

/* What is playing changes over once its strings and files have loaded. NULL for the project's. */
FLIPBOOK_API flipbook_status flipbook_set_language(flipbook_player* player, const char* language);
FLIPBOOK_API flipbook_status flipbook_set_captions(flipbook_player* player, bool shown);
/* Calms the flicker of the presets and the rewind skin. flipbook_compose passes it on as `calm`. */
FLIPBOOK_API flipbook_status flipbook_set_reduced_flashing(flipbook_player* player, bool reduced);
/* Bytes of frames, past which clips stream, for the loads that begin from now on. 0 is half of what
 * the process may use, up to 3 GiB. */
FLIPBOOK_API flipbook_status flipbook_set_memory_budget(flipbook_player* player, uint64_t bytes);

typedef struct flipbook_skip_style {
  size_t size;
  bool hide_hint;
  bool hide_bar;
  const char* hint;     /* NULL for the string "flipbook.skip", else "Hold to skip" */
  const char* font;     /* a path in the project; NULL for the built-in font */
  uint32_t hint_color;  /* 0xRRGGBBAA; 0 for white */
  uint32_t bar_color;   /* 0 for white */
  uint32_t track_color; /* behind the bar; 0 for translucent black */
  double scale;         /* 0 for 1 */
  double right, bottom; /* their corner, from 0 to 1 across the stage; 0 for 0.96 and 0.95 */
} flipbook_skip_style;

FLIPBOOK_API flipbook_status flipbook_set_skip_style(flipbook_player* player,
                                                     const flipbook_skip_style* style);

typedef struct flipbook_cutscene_style {
  size_t size;
  bool hide_dialogue; /* these three are for a game that draws its own, from the stage */
  bool hide_bars;
  bool hide_fades; /* and flashes */
  bool box_at_top;
  const char* font;      /* a path in the project; NULL for the built-in font */
  uint32_t text_color;   /* 0xRRGGBBAA; 0 for near white */
  uint32_t box_color;    /* 0 for a translucent dark blue */
  uint32_t accent_color; /* of the name, the selection and the continue hint; 0 for gold */
  double scale;          /* 0.1 to 4; 0 for 1 */
} flipbook_cutscene_style;

FLIPBOOK_API flipbook_status flipbook_set_cutscene_style(flipbook_player* player,
                                                         const flipbook_cutscene_style* style);

/* ---- Sound ---------------------------------------------------------------------------------- */

typedef int32_t flipbook_bus;
enum { FLIPBOOK_BUS_MUSIC = 0, FLIPBOOK_BUS_EFFECTS = 1, FLIPBOOK_BUS_VOICE = 2 };

/* Linear, from 0 to 10. */
FLIPBOOK_API flipbook_status flipbook_set_volume(flipbook_player* player, flipbook_bus bus,
                                                 double volume);
/* With FLIPBOOK_AUDIO_PULL: overwrites `samples` with `frames` pairs of left and right, unclipped.
 * Call it from one thread, which may be your audio thread. It does not set flipbook_last_error. */
FLIPBOOK_API flipbook_status flipbook_pull_audio(flipbook_player* player, float* samples,
                                                 size_t frames);
/* For a mixer that pulls up to a second ahead, and can take sound back. Call it on the thread that
 * pulls, before each round of pulls. `queued` frames are pulled and still to be played, and sound
 * that you queue now could start in `delay` frames. True means that the queue is out of date: from
 * `delay` on, fade it out in a straight line over 5 ms, and add there what you pull next. While you
 * cannot play, give 0 and 0, and pull nothing. Once you use it, pulls wait for streamed sounds. */
FLIPBOOK_API bool flipbook_revise_audio(flipbook_player* player, size_t queued, size_t delay);

/* ---- Drawing with OpenGL -------------------------------------------------------------------- */

typedef void* (*flipbook_gl_loader)(void* user, const char* name);

/* A renderer owns every GL object, and can draw any player. `loader` is used only in this call.
 * With Emscripten it is not used, and may be NULL. FLIPBOOK_ERROR_UNSUPPORTED means that no context
 * of those in GL STATE is current, or that the library was built with FLIPBOOK_GL off. */
FLIPBOOK_API flipbook_status flipbook_renderer_create(flipbook_gl_loader loader, void* user,
                                                      flipbook_renderer** out);
FLIPBOOK_API void flipbook_renderer_destroy(flipbook_renderer* renderer);
/* Destroys it without calling OpenGL, after the context was lost. Make another and carry on. */
FLIPBOOK_API void flipbook_renderer_abandon(flipbook_renderer* renderer);

typedef struct flipbook_viewport {
  size_t size;
  int32_t width, height;
  int32_t x, y;         /* of the bottom left corner, as for glViewport */
  uint32_t framebuffer; /* 0 for the window */
} flipbook_viewport;

/* Fits the stage into the viewport, over what is there. It draws nothing when nothing is on screen
 * or the viewport is empty. An effect whose shader does not compile is left out; that is an error
 * here each time, and an event the first time. Call it while a scene loads too: that is when its
 * shaders are compiled. */
FLIPBOOK_API flipbook_status flipbook_draw(flipbook_renderer* renderer, flipbook_player* player,
                                           const flipbook_viewport* viewport);

/* ---- Drawing with another graphics API ------------------------------------------------------ */

typedef struct flipbook_image {
  size_t size;
  uint64_t id; /* equal ids mean equal pixels: upload each once */
  int32_t width, height;
  const uint8_t* pixels; /* RGBA with straight alpha, top row first, no padding */
  bool opaque;
} flipbook_image;

typedef struct flipbook_param {
  size_t size;
  const char* name;
  float value[4]; /* a number, a point, or straight RGBA from 0 to 1 */
} flipbook_param;

typedef struct flipbook_effect {
  size_t size;
  const char* preset; /* its name */
  const char* source; /* its GLSL */
  flipbook_time time; /* since its track's `in` */
  double opacity;     /* 0 is the input, 1 the result */
  size_t param_count;
  const flipbook_param* const* params;
  double calm;  /* its `calm` input: 1 when you have asked for reduced flashing, else 0 */
  double scale; /* stage pixels to one of its params' pixels: 1, unless its scene is nested */
} flipbook_effect;

typedef int32_t flipbook_layer_kind;
enum {
  FLIPBOOK_LAYER_QUAD = 1,   /* a sprite, or a piece of a text or of a rectangle */
  FLIPBOOK_LAYER_EFFECT = 2, /* filters all that was painted before it; in a group, only that */
  FLIPBOOK_LAYER_GROUP = 3   /* only from flipbook_compose_groups */
};

typedef int32_t flipbook_blend;
enum {
  FLIPBOOK_BLEND_NORMAL = 0,
  FLIPBOOK_BLEND_ADD = 1,
  FLIPBOOK_BLEND_MULTIPLY = 2,
  FLIPBOOK_BLEND_SCREEN = 3
};

typedef struct flipbook_vertex {
  float x, y; /* pixels of the target, from its top left */
  float u, v; /* 0 to 1 across the image, from its top left */
} flipbook_vertex;

typedef struct flipbook_layer {
  size_t size;
  flipbook_layer_kind kind;
  const flipbook_effect* effect; /* on a quad, NULL for none */
  const flipbook_image* image;   /* NULL for plain colour */
  flipbook_vertex corners[4];    /* in order around a parallelogram */
  float color[4];                /* straight RGBA that multiplies the image; it holds the alpha */
  flipbook_blend blend;
  bool nearest; /* else filter linearly */
  /* The lists of a group; else 0. Paint its children on a transparent surface, pass that through
   * its effects in order, multiply it by the alpha of its mask, and lay it down with `color` and
   * `blend`. Children and mask are layers of any kind, in pixels of the target. `corners` do not
   * cut them: they are what the group's effects, and those among its children, take for the
   * picture. `image` and `effect` are NULL. */
  size_t child_count;
  const struct flipbook_layer* const* children;
  size_t mask_count; /* 0 for no mask */
  const struct flipbook_layer* const* mask;
  size_t effect_count;
  const flipbook_effect* const* effects;
  bool hard_edges; /* a tile, which meets others without a seam: do not antialias its edges */
} flipbook_layer;

typedef struct flipbook_picture {
  size_t size;
  int32_t stage_width, stage_height; /* 0 when nothing is on screen */
  int32_t x, y, width, height;       /* where the stage lands, from the top left: clip to it */
  float background[4];               /* straight RGBA, under the layers */
  size_t layer_count;
  const flipbook_layer* const* layers; /* bottom first */
} flipbook_picture;

/* What flipbook_draw would draw into a target of this size, text included, as textured quads. It
 * has no groups: where one is needed, the quads come as near as they can. */
FLIPBOOK_API flipbook_status flipbook_compose(flipbook_player* player, int32_t width,
                                              int32_t height, const flipbook_picture** out);
/* The same exactly, with a group wherever quads cannot say it, for a game with render targets. */
FLIPBOOK_API flipbook_status flipbook_compose_groups(flipbook_player* player, int32_t width,
                                                     int32_t height, const flipbook_picture** out);

#ifdef __cplusplus
}
#endif

#endif
