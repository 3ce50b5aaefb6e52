// Flipbook: plays baked video, timelines and cutscenes in a game. This is the C++20 API.
//
//   flipbook::Player player({.root = "my-game"});
//   flipbook::Renderer renderer(glfwGetProcAddress);
//   player.play("intro");
//   while (player.busy()) {
//     player.update(elapsed);
//     while (const auto event = player.poll()) act_on(*event);
//     renderer.draw(player, {width, height});
//   }
//
// THREADS
//   Use a Player from one thread at a time; it need not always be the same one. Players share
//   nothing, so any number may run at once. pull_audio alone may be called from another thread
//   meanwhile. A Player loads, decodes and mixes on threads of its own, which call your Files at
//   any time, several at once. Unless `offline` is set, update and draw read no file and never
//   wait. With `threads` at -1 it starts none, but for a sound device's: each update then does that
//   work, for 4 ms or one longer piece, such as the decoding of a frame.
//
// LIFETIMES
//   What you pass in is copied, and a Player shares its Files and StepTypes. What you get back
//   is yours, except a Picture, which lasts until the next non-const call on its Player. Players
//   and Renderers may be destroyed in any order, at any moment but inside a StepType's method.
//
// GL STATE
//   Only Renderer calls OpenGL: to be made, to draw and to be destroyed. It needs the same context
//   to be current: OpenGL 3.3, OpenGL ES 3.0, a later version of either, or WebGL 2. It works from
//   any state, and leaves it as it found it. Your current OpenAL context is never changed.
//
// ERRORS
//   Nothing is printed or thrown. A call that cannot be made returns a false Status. A fault in a
//   project's files comes as an event, and the scene still ends.
//
// All of this is inline over flipbook.h, which documents each call under the same name. No C++
// type crosses into the library, so a shared build of it suits any compiler.
#pragma once

#include <array>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <flipbook/flipbook.h>

namespace flipbook {

using Time = std::chrono::duration<std::int64_t, std::ratio<1, FLIPBOOK_SECOND>>;
using Playback = flipbook_playback;
using Picture = flipbook_picture;
using FlagValue = std::variant<bool, double, std::string>;

inline constexpr int fast_forward_factor = FLIPBOOK_FAST_FORWARD;
inline constexpr Time auto_advance_delay{FLIPBOOK_AUTO_ADVANCE};

// Takes any duration, those in floating point and nanoseconds too, to the nearest flick.
struct AnyTime {
  template <class Rep, class Period>
  AnyTime(std::chrono::duration<Rep, Period> time)
      : flicks(
            std::chrono::round<Time>(std::chrono::duration<double, Time::period>(time)).count()) {}

  flipbook_time flicks;
};

enum class ErrorCode : flipbook_status {
  none,
  not_found,
  io,
  invalid,
  unsupported,
  limit,
  usage,
  cancelled,
  pending
};
enum class Audio : flipbook_audio { device, off, pull };
enum class Listing : flipbook_listing { scenes = 1, cutscenes, languages };
enum class Bus : flipbook_bus { music, effects, voice };
enum class Action : flipbook_action { advance = 1, skip, skip_press, skip_release, up, down };
enum class Phase : flipbook_phase { idle, loading, playing, holding };
enum class EndReason : flipbook_end_reason { none, finished, skipped, rewound, stopped, failed };
enum class EventKind : flipbook_event_kind {
  none,
  duck,
  unduck,
  start,
  token,
  hold,
  end,
  error,
  warning,
  reloaded,
  lock,
  unlock,
  say,
  choice,
  chosen,
  dialog,
  close_dialog,
  spawn,
  despawn,
  ready
};
enum class Facing : flipbook_facing { down, up, left, right };

struct Error {
  ErrorCode code = ErrorCode::none;
  std::string file{};
  std::string place{};
  std::string message{};
  std::string text{};  // all three, ready to print
};

struct Status {
  Error error{};
  explicit operator bool() const { return error.code == ErrorCode::none; }
};

struct Started : Status {
  Playback playback = 0;
};

struct Saved : Status {
  std::string snapshot{};
};

struct Evaluated : Status {
  FlagValue value = false;
  bool holds = false;  // as a `when` would; false after an error
};

// Serves your own archive, which holds a project or a pack. Paths are relative to its root, and use
// '/'. Its methods must not throw.
class Files {
 public:
  virtual ~Files() = default;
  // Nothing when there is no such file.
  virtual std::optional<std::uint64_t> size(const std::string& path) = 0;
  // Fills the whole of `into` from `offset` on, or returns false.
  virtual bool read(const std::string& path, std::uint64_t offset, std::span<std::byte> into) = 0;
  // The names of the files and folders directly in `folder` ("" for the root).
  virtual std::vector<std::string> list(const std::string& folder) = 0;
  // For a pack that you download in parts: see flipbook_files.has_arrived.
  virtual bool is_remote() { return false; }
  virtual bool has_arrived(const std::string& /*path*/, std::uint64_t /*offset*/,
                           std::uint64_t /*count*/, bool /*keep*/) {
    return true;
  }
};

struct Options {
  std::string root{};              // a pack or a project's folder; empty for the current folder
  std::shared_ptr<Files> files{};  // in place of the disk; `root` may name a pack in them
  std::string language{};          // empty for the project's
  std::uint64_t memory_budget =
      0;            // bytes of frames, past which clips stream; 0 to suit the machine
  int threads = 0;  // that decode; 0 for one a core; -1 for none at all
  Audio audio = Audio::device;
  int sample_rate = 48'000;
  bool offline = false;    // for tests and capture: wait for everything, so that results repeat
  bool stand_ins = false;  // for previews: draw a cutscene's backdrop and actors
};

struct PlayOptions {
  double rewind_speed = 0;  // 0 plays forwards
  Time from{};              // 0 for the start (of a rewind: the end)
};

// Pixels of your world, with y down; z is only carried along.
struct Point {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Point&) const = default;
};

struct Actor {
  Point at{};
  Facing facing = Facing::down;
  std::string animation = "idle";
  double opacity = 1;
  bool visible = true;

  // Only the stage sets these.
  Time animation_time{};  // how long it has played
  std::string emote{};
  Time emote_time{};
  std::string prefab{};  // that it was spawned as
};

struct Camera {
  Point at{};  // in the middle of the picture
  double zoom = 1;
};

struct Dialogue {
  std::string speaker{};
  std::string text{};
  std::size_t revealed = 0;            // bytes of `text`
  std::string portrait{};              // a path
  std::vector<std::string> options{};  // those on offer
  int selected = 0;                    // from 1; 0 for a say
  std::string cast{};                  // the speaker's key there; empty if not in it
  std::string mood{};
  std::uint32_t color = 0;  // of the name, as 0xRRGGBBAA; 0 for none
};

// A say or a choice in the backlog.
struct Line {
  std::string cutscene{};
  std::string speaker{};
  std::string text{};
  std::string voice{};     // a sound's path
  std::string chosen{};    // the option that was taken
  std::string portrait{};  // these four are as in Dialogue
  std::string cast{};
  std::string mood{};
  std::uint32_t color = 0;
};

struct Stage {
  Playback playback = 0;
  std::string id{};
  Time time{};
  bool ended = false;  // this is how it left things

  std::map<std::string, Actor, std::less<>> actors{};
  Camera camera{};
  Point shake{};                // stage pixels: move the picture against it
  std::array<float, 4> fade{};  // straight RGBA over the whole picture
  std::array<float, 4> flash{};
  double letterbox = 0;  // the height of each bar, in stage pixels

  std::optional<Dialogue> dialogue{};
  std::string dialog{};         // the id of your own dialogue that is open
  bool awaits_advance = false;  // show a continue hint
};

struct Event {
  EventKind kind = EventKind::none;
  Playback playback = 0;
  Time time{};       // when it was due, on its scene's or cutscene's clock
  Time late{};       // from then to the end of the update that reported it
  std::string id{};  // of the scene or cutscene, or of your dialogue
  EndReason reason = EndReason::none;

  std::string token{};  // as written, and then its parts with escapes undone
  std::string verb{};
  std::vector<std::string> args{};
  std::vector<std::pair<std::string, std::string>> named_args{};
  bool skipped = false;  // a skip or a failure fired it early

  Error error{};  // error and warning

  std::string speaker{};               // say and choice
  std::string text{};                  // of the line; for chosen, of the option
  std::string voice{};                 // a sound's path, for your own mixer
  std::vector<std::string> options{};  // choice: those on offer
  int option = 0;       // chosen: its place in the file, from 1; close_dialog: skipBranch
  std::string actor{};  // spawn and despawn
  std::string prefab{};
  std::optional<Stage> stage{};  // unlock: how the cutscene left things

  std::string portrait{};  // say and choice: these four are as in Dialogue
  std::string cast{};
  std::string mood{};
  std::uint32_t color = 0;
};

struct State {
  Phase phase = Phase::idle;
  Playback playback = 0;     // that is loading or playing
  double load_progress = 0;  // 0 to 1
  std::string id{};          // this and the next four: of the scene or cutscene on screen
  Time time{};
  Time duration{};
  int stage_width = 0;
  int stage_height = 0;
  bool paused = false;
  bool rewinding = false;
  bool hint_visible = false;
  double skip_progress = 0;  // 0 to 1
  std::string music{};       // the file that MUSIC is playing
  std::uint64_t late_frames = 0;
  std::uint64_t frame_bytes = 0;
  std::uint64_t peak_frame_bytes = 0;
  bool locked = false;     // between lock and unlock
  bool buffering = false;  // the clock stands until more of a streamed clip has arrived
  bool has_work = false;   // with no threads: another update would load or decode more
  bool skippable = false;
  bool has_captions = false;
  std::string caption{};        // the lines that are due now, shown or not
  bool looping = false;         // the scene repeats, and `time` with it, until `advance`
  Time loop_from{}, loop_to{};  // that stretch; both 0 for none
};

struct Marker {
  Time time{};
  std::string text{};  // a marker's name, or a cue's token
  bool is_cue = false;
};

// One running of a step whose type is your own.
struct Step {
  std::uint64_t id = 0;  // the same after a snapshot
  std::string json{};
  std::map<std::string, std::string, std::less<>> fields{};  // texts as they are, all else as JSON
  Time elapsed{};
  std::optional<Time> duration{};
  bool skipping = false;  // make no sound or show: finish follows with no update
  bool stopped = false;   // for finish: the cutscene was stopped under it
};

// Its methods may read from the Player and change flags. They must not throw.
class StepType {
 public:
  virtual ~StepType() = default;
  // Each returns true when the step is over.
  virtual bool start(const Step& /*step*/) { return false; }
  virtual bool update(const Step& step) { return !step.duration; }
  // Sets the final state: once for each start, by every way out.
  virtual void finish(const Step& step) = 0;
  virtual std::string save(const Step& /*step*/) { return {}; }
  virtual void restore(const Step& step, const std::string& /*saved*/) { start(step); }
};

// Colours are 0xRRGGBBAA. Zero and empty mean the default.
struct SkipStyle {
  bool hide_hint = false;
  bool hide_bar = false;
  std::string hint{};
  std::string font{};  // a path in the project
  std::uint32_t hint_color = 0;
  std::uint32_t bar_color = 0;
  std::uint32_t track_color = 0;
  double scale = 0;
  double right = 0;  // their corner, from 0 to 1 across the stage
  double bottom = 0;
};

// Likewise.
struct CutsceneStyle {
  bool hide_dialogue = false;  // these three are for a game that draws its own, from the Stage
  bool hide_bars = false;
  bool hide_fades = false;
  bool box_at_top = false;
  std::string font{};
  std::uint32_t text_color = 0;
  std::uint32_t box_color = 0;
  std::uint32_t accent_color = 0;
  double scale = 0;
};

struct Viewport {
  int width = 0;
  int height = 0;
  int x = 0;  // of the bottom left corner, as for glViewport
  int y = 0;
  unsigned framebuffer = 0;
};

class Player {
 public:
  explicit Player(const Options& options = {});
  // False when an option was wrong, or after a move; every call then fails.
  explicit operator bool() const { return handle() != nullptr; }
  flipbook_player* handle() const { return handle_.get(); }
  Status open_root() { return check(flipbook_open_root(handle())); }

  // `target` is the id of a scene, cutscene or clip, an id with its kind ("clip:intro"), or a path.
  Started play(const std::string& target, const PlayOptions& options = {});
  Started play_json(const std::string& id, const std::string& json,
                    const PlayOptions& options = {});
  Status fire(const std::string& token) { return check(flipbook_fire(handle(), token.c_str())); }

  Status update(AnyTime step) { return update(step, step); }
  Status update(AnyTime step, AnyTime unscaled) {
    return check(flipbook_update_unscaled(handle(), step.flicks, unscaled.flicks));
  }
  Status input(Action action) {
    return check(flipbook_input(handle(), static_cast<flipbook_action>(action)));
  }
  std::optional<Event> poll();

  Status stop() { return check(flipbook_stop(handle())); }
  Status set_paused(bool paused) { return check(flipbook_set_paused(handle(), paused)); }
  Status set_fast_forward(int factor) { return check(flipbook_set_fast_forward(handle(), factor)); }
  Status seek(AnyTime time) { return check(flipbook_seek(handle(), time.flicks)); }
  Status step_frames(int count) { return check(flipbook_step_frames(handle(), count)); }
  Status replay(AnyTime time) { return check(flipbook_replay(handle(), time.flicks)); }
  Status reload(const std::vector<std::string>& changed = {});

  bool busy() const { return state().phase != Phase::idle; }
  State state() const;
  std::vector<Marker> markers() const;

  // These read the project. Each replaces what `into` holds.
  Status list(Listing listing, std::vector<std::string>& into);
  Status read_file(const std::string& path, std::vector<std::uint8_t>& into);

  Status set_flag(const std::string& name, const FlagValue& value = true);
  Status clear_flag(const std::string& name) {
    return check(flipbook_clear_flag(handle(), name.c_str()));
  }
  std::optional<FlagValue> flag(const std::string& name) const;
  std::vector<std::pair<std::string, FlagValue>> flags() const;
  Evaluated evaluate(const std::string& expression);

  // Your world, from which each cutscene starts, and what the cutscene makes of it.
  Status set_actor(const std::string& name, const Actor& actor);
  Status set_mark(const std::string& name, Point at) {
    return check(flipbook_set_mark(handle(), name.c_str(), {at.x, at.y, at.z}));
  }
  Status set_camera(const Camera& camera) {
    const auto [x, y, z] = camera.at;
    return check(flipbook_set_camera(handle(), {x, y, z}, camera.zoom));
  }
  Status clear_world() { return check(flipbook_clear_world(handle())); }
  std::optional<Stage> stage() const;

  Status choose(int number) { return check(flipbook_choose(handle(), number)); }
  int option_at(double x, double y) const { return flipbook_option_at(handle(), x, y); }
  Status finish_dialog(const std::string& label = {}) {
    return check(flipbook_finish_dialog(handle(), label.c_str()));
  }

  Status set_auto_advance(bool on, AnyTime delay = auto_advance_delay) {
    return check(flipbook_set_auto_advance(handle(), on, delay.flicks));
  }

  Status backlog(std::vector<Line>& into);  // it reads the project, and replaces what that holds
  Status clear_backlog() { return check(flipbook_clear_backlog(handle())); }

  Status register_step(const std::string& name, std::shared_ptr<StepType> type);
  Started begin_cutscene(const std::string& id, const std::string& json = "{}");
  Status run_step(const std::string& json) {
    return check(flipbook_run_step(handle(), json.c_str()));
  }

  Status load_triggers() { return check(flipbook_load_triggers(handle())); }
  Status report_room(const std::string& room) {
    return check(flipbook_report_room(handle(), room.c_str()));
  }
  Status report_position(Point at) {
    return check(flipbook_report_position(handle(), {at.x, at.y, at.z}));
  }
  Status report_event(const std::string& name) {
    return check(flipbook_report_event(handle(), name.c_str()));
  }
  std::uint32_t times_played(const std::string& cutscene) const {
    return flipbook_times_played(handle(), cutscene.c_str());
  }
  Status forget_played(const std::string& cutscene) {
    return check(flipbook_forget_played(handle(), cutscene.c_str()));
  }
  Status forget_all_played() { return check(flipbook_forget_played(handle(), nullptr)); }

  Saved save();
  Status restore(const std::string& snapshot) {
    return check(flipbook_restore(handle(), snapshot.c_str()));
  }

  Status set_language(const std::string& language) {
    return check(flipbook_set_language(handle(), language.c_str()));
  }
  Status set_captions(bool shown) { return check(flipbook_set_captions(handle(), shown)); }
  Status set_reduced_flashing(bool reduced) {
    return check(flipbook_set_reduced_flashing(handle(), reduced));
  }
  Status set_memory_budget(std::uint64_t bytes) {
    return check(flipbook_set_memory_budget(handle(), bytes));
  }
  Status set_skip_style(const SkipStyle& style);
  Status set_cutscene_style(const CutsceneStyle& style);
  Status set_volume(Bus bus, double volume) {
    return check(flipbook_set_volume(handle(), static_cast<flipbook_bus>(bus), volume));
  }

  // With Audio::pull: overwrites `stereo` with pairs of left and right.
  bool pull_audio(std::span<float> stereo) {
    return flipbook_pull_audio(handle(), stereo.data(), stereo.size() / 2) == FLIPBOOK_OK;
  }
  // Whether a long queue of those is out of date; see flipbook_revise_audio.
  bool revise_audio(std::size_t queued, std::size_t delay) {
    return flipbook_revise_audio(handle(), queued, delay);
  }

  // The picture as textured quads, for another graphics API. Null when the size is wrong.
  const Picture* compose(int width, int height) {
    const Picture* picture = nullptr;
    flipbook_compose(handle(), width, height, &picture);
    return picture;
  }
  // The same, with a group wherever quads cannot say it; see flipbook_layer.
  const Picture* compose_groups(int width, int height) {
    const Picture* picture = nullptr;
    flipbook_compose_groups(handle(), width, height, &picture);
    return picture;
  }

 private:
  friend class Renderer;

  // Holds what the player calls, so that it outlives the player even when that is assigned over.
  struct Destroy {
    std::vector<std::shared_ptr<void>> callees;
    void operator()(flipbook_player* player) const { flipbook_destroy(player); }
  };

  Status check(flipbook_status status) const;

  std::unique_ptr<flipbook_player, Destroy> handle_;
};

class Renderer {
 public:
  // `loader` is called like glfwGetProcAddress or SDL_GL_GetProcAddress, and only here.
  template <class Loader>
    requires std::invocable<Loader&, const char*>
  explicit Renderer(Loader loader) {
    const auto load = [](void* user, const char* name) {
      return reinterpret_cast<void*>((*static_cast<Loader*>(user))(name));
    };
    flipbook_renderer* made = nullptr;
    flipbook_renderer_create(load, static_cast<void*>(&loader), &made);
    handle_.reset(made);
  }
#ifdef __EMSCRIPTEN__
  Renderer() : Renderer([](const char*) -> void* { return nullptr; }) {}  // WebGL needs no loader
#endif
  // False when no suitable context was current, after a move, or after abandon().
  explicit operator bool() const { return handle() != nullptr; }
  flipbook_renderer* handle() const { return handle_.get(); }

  Status draw(Player& player, const Viewport& to) {
    const flipbook_viewport viewport{sizeof viewport, to.width, to.height, to.x, to.y,
                                     to.framebuffer};
    return player.check(flipbook_draw(handle(), player.handle(), &viewport));
  }

  // After the context was lost: forgets its objects without calling OpenGL. Then make another.
  void abandon() { flipbook_renderer_abandon(handle_.release()); }

 private:
  struct Destroy {
    void operator()(flipbook_renderer* renderer) const { flipbook_renderer_destroy(renderer); }
  };

  std::unique_ptr<flipbook_renderer, Destroy> handle_;
};

// ---- Implementation ----------------------------------------------------------------------------

namespace detail {

inline Error copy_of(const flipbook_error& error) {
  return {static_cast<ErrorCode>(error.code), error.file, error.place, error.message, error.text};
}

inline FlagValue value_of(const flipbook_flag& flag) {
  if (flag.type == FLIPBOOK_FLAG_BOOLEAN) return flag.boolean;
  if (flag.type == FLIPBOOK_FLAG_NUMBER) return flag.number;
  return std::string(flag.text);
}

inline Actor copy_of(const flipbook_actor& a) {
  return {{a.at.x, a.at.y, a.at.z},
          static_cast<Facing>(a.facing),
          a.animation,
          1 - a.transparency,
          !a.hidden,
          Time(a.animation_time),
          a.emote,
          Time(a.emote_time),
          a.prefab};
}

inline Dialogue copy_of(const flipbook_dialogue& d) {
  return {d.speaker,  d.text, d.revealed, d.portrait, {d.options, d.options + d.option_count},
          d.selected, d.cast, d.mood,     d.color};
}

inline Stage copy_of(const flipbook_stage& s) {
  Stage stage{s.playback, s.id, Time(s.time), s.ended};
  for (const flipbook_actor* actor : std::span(s.actors, s.actor_count))
    stage.actors.emplace(actor->name, copy_of(*actor));
  stage.camera = {{s.camera.x, s.camera.y, s.camera.z}, s.zoom};
  stage.shake = {s.shake_x, s.shake_y};
  stage.fade = std::to_array(s.fade);
  stage.flash = std::to_array(s.flash);
  stage.letterbox = s.letterbox;
  if (s.dialogue != nullptr) stage.dialogue = copy_of(*s.dialogue);
  stage.dialog = s.dialog;
  stage.awaits_advance = s.awaits_advance;
  return stage;
}

inline Step copy_of(const flipbook_step& s) {
  Step step{s.id, s.json, {}, Time(s.elapsed), {}, s.skipping, s.stopped};
  for (std::size_t i = 0; i < s.field_count; ++i) step.fields[s.field_names[i]] = s.field_values[i];
  if (s.duration >= 0) step.duration = Time(s.duration);
  return step;
}

struct StepCallee {
  std::shared_ptr<StepType> type;
  std::string saved{};

  static StepType& of(void* user) { return *static_cast<StepCallee*>(user)->type; }
};

inline flipbook_step_type callbacks_of(const char* name, StepCallee* callee) {
  using Given = const flipbook_step*;
  return {sizeof(flipbook_step_type),
          name,
          callee,
          [](void* user, Given step) { return StepCallee::of(user).start(copy_of(*step)); },
          [](void* user, Given step) { return StepCallee::of(user).update(copy_of(*step)); },
          [](void* user, Given step) { StepCallee::of(user).finish(copy_of(*step)); },
          [](void* user, Given step) {
            std::string& saved = static_cast<StepCallee*>(user)->saved;
            return (saved = StepCallee::of(user).save(copy_of(*step))).c_str();
          },
          [](void* user, Given step, const char* saved) {
            StepCallee::of(user).restore(copy_of(*step), saved);
          }};
}

inline flipbook_files callbacks_of(Files* files) {
  const auto has_arrived = [](void* user, const char* path, std::uint64_t offset,
                              std::uint64_t count, bool keep) {
    return static_cast<Files*>(user)->has_arrived(path, offset, count, keep);
  };
  return {sizeof(flipbook_files),
          files,
          [](void* user, const char* path) {
            const auto size = static_cast<Files*>(user)->size(path);
            return size ? static_cast<std::int64_t>(*size) : std::int64_t{-1};
          },
          [](void* user, const char* path, std::uint64_t offset, void* into, std::size_t count) {
            return static_cast<Files*>(user)->read(path, offset,
                                                   {static_cast<std::byte*>(into), count});
          },
          [](void* user, const char* folder, void (*add)(void*, const char*), void* list) {
            for (const std::string& name : static_cast<Files*>(user)->list(folder))
              add(list, name.c_str());
          },
          files && files->is_remote() ? +has_arrived : nullptr};
}

}  // namespace detail

inline Player::Player(const Options& options) : handle_(nullptr, Destroy{{options.files}}) {
  const flipbook_files files = detail::callbacks_of(options.files.get());
  const flipbook_options plain{sizeof plain,
                               options.root.c_str(),
                               options.files ? &files : nullptr,
                               options.language.c_str(),
                               options.memory_budget,
                               options.threads,
                               static_cast<flipbook_audio>(options.audio),
                               options.sample_rate,
                               options.offline,
                               options.stand_ins};
  flipbook_player* made = nullptr;
  flipbook_create(&plain, &made);
  handle_.reset(made);
}

inline Status Player::check(flipbook_status status) const {
  if (status == FLIPBOOK_OK) return {};
  if (const flipbook_error* error = flipbook_last_error(handle())) return {detail::copy_of(*error)};
  const char* text = flipbook_status_text(status);
  return {{static_cast<ErrorCode>(status), "", "", text, text}};
}

inline Started Player::play(const std::string& target, const PlayOptions& options) {
  const flipbook_play_options plain{sizeof plain, options.rewind_speed, options.from.count()};
  Playback playback = 0;
  return {check(flipbook_play(handle(), target.c_str(), &plain, &playback)), playback};
}

inline Started Player::play_json(const std::string& id, const std::string& json,
                                 const PlayOptions& options) {
  const flipbook_play_options plain{sizeof plain, options.rewind_speed, options.from.count()};
  Playback playback = 0;
  return {check(flipbook_play_json(handle(), id.c_str(), json.c_str(), &plain, &playback)),
          playback};
}

inline std::optional<Event> Player::poll() {
  const flipbook_event* e = flipbook_poll(handle());
  if (e == nullptr) return std::nullopt;
  Event event{static_cast<EventKind>(e->kind),   e->playback, Time(e->time), Time(e->late), e->id,
              static_cast<EndReason>(e->reason), e->token,    e->verb};
  for (std::size_t i = 0; i < e->arg_count; ++i) {
    if (*e->arg_names[i] == '\0') {
      event.args.emplace_back(e->args[i]);
    } else {
      event.named_args.emplace_back(e->arg_names[i], e->args[i]);
    }
  }
  event.skipped = e->skipped;
  if (e->error != nullptr) event.error = detail::copy_of(*e->error);
  event.speaker = e->speaker;
  event.text = e->text;
  event.voice = e->voice;
  event.options.assign(e->options, e->options + e->option_count);
  event.option = e->option;
  event.actor = e->actor;
  event.prefab = e->prefab;
  if (e->stage != nullptr) event.stage = detail::copy_of(*e->stage);
  event.portrait = e->portrait;
  event.cast = e->cast;
  event.mood = e->mood;
  event.color = e->color;
  return event;
}

inline Status Player::reload(const std::vector<std::string>& changed) {
  std::vector<const char*> paths;
  paths.reserve(changed.size());
  for (const std::string& path : changed) paths.push_back(path.c_str());
  return check(flipbook_reload(handle(), paths.data(), paths.size()));
}

inline State Player::state() const {
  const flipbook_state* s = flipbook_get_state(handle());
  if (s == nullptr) return {};
  return {static_cast<Phase>(s->phase),
          s->playback,
          s->load_progress,
          s->id,
          Time(s->time),
          Time(s->duration),
          s->stage_width,
          s->stage_height,
          s->paused,
          s->rewinding,
          s->hint_visible,
          s->skip_progress,
          s->music,
          s->late_frames,
          s->frame_bytes,
          s->peak_frame_bytes,
          s->locked,
          s->buffering,
          s->has_work,
          s->skippable,
          s->has_captions,
          s->caption,
          s->looping,
          Time(s->loop_from),
          Time(s->loop_to)};
}

inline std::vector<Marker> Player::markers() const {
  std::vector<Marker> all;
  while (const flipbook_marker* mark = flipbook_marker_at(handle(), all.size())) {
    all.push_back({Time(mark->time), mark->text, mark->is_cue});
  }
  return all;
}

inline Status Player::list(Listing listing, std::vector<std::string>& into) {
  const char* const* names = nullptr;
  std::size_t count = 0;
  const auto status =
      flipbook_list(handle(), static_cast<flipbook_listing>(listing), &names, &count);
  into.assign(names, names + count);
  return check(status);
}

inline Status Player::read_file(const std::string& path, std::vector<std::uint8_t>& into) {
  const std::uint8_t* bytes = nullptr;
  std::size_t count = 0;
  const auto status = flipbook_read_file(handle(), path.c_str(), &bytes, &count);
  into.assign(bytes, bytes + count);
  return check(status);
}

inline Status Player::set_flag(const std::string& name, const FlagValue& value) {
  const auto* boolean = std::get_if<bool>(&value);
  const auto* number = std::get_if<double>(&value);
  const auto* text = std::get_if<std::string>(&value);
  const flipbook_flag plain{sizeof plain,
                            name.c_str(),
                            FLIPBOOK_FLAG_BOOLEAN + static_cast<flipbook_flag_type>(value.index()),
                            boolean && *boolean,
                            number ? *number : 0,
                            text ? text->c_str() : ""};
  return check(flipbook_set_flag(handle(), &plain));
}

inline std::optional<FlagValue> Player::flag(const std::string& name) const {
  const flipbook_flag* found = flipbook_get_flag(handle(), name.c_str());
  return found ? std::optional(detail::value_of(*found)) : std::nullopt;
}

inline std::vector<std::pair<std::string, FlagValue>> Player::flags() const {
  std::vector<std::pair<std::string, FlagValue>> all;
  for (const flipbook_flag* next = flipbook_next_flag(handle(), nullptr); next != nullptr;
       next = flipbook_next_flag(handle(), next->name)) {
    all.emplace_back(next->name, detail::value_of(*next));
  }
  return all;
}

inline Evaluated Player::evaluate(const std::string& expression) {
  const flipbook_flag* result = nullptr;
  Status status = check(flipbook_evaluate(handle(), expression.c_str(), &result));
  if (result == nullptr) return {std::move(status)};
  return {{}, detail::value_of(*result), result->boolean};
}

inline Status Player::backlog(std::vector<Line>& into) {
  const flipbook_line* const* lines = nullptr;
  std::size_t count = 0;
  const auto status = flipbook_get_backlog(handle(), &lines, &count);
  into.clear();
  into.reserve(count);
  for (const flipbook_line* l : std::span(lines, count)) {
    into.push_back({l->cutscene, l->speaker, l->text, l->voice, l->chosen, l->portrait, l->cast,
                    l->mood, l->color});
  }
  return check(status);
}

inline Status Player::set_actor(const std::string& name, const Actor& actor) {
  flipbook_actor plain{};
  plain.size = sizeof plain;
  plain.name = name.c_str();
  plain.at = {actor.at.x, actor.at.y, actor.at.z};
  plain.facing = static_cast<flipbook_facing>(actor.facing);
  plain.animation = actor.animation.c_str();
  plain.transparency = 1 - actor.opacity;
  plain.hidden = !actor.visible;
  return check(flipbook_set_actor(handle(), &plain));
}

inline std::optional<Stage> Player::stage() const {
  const flipbook_stage* s = flipbook_get_stage(handle());
  return s != nullptr ? std::optional(detail::copy_of(*s)) : std::nullopt;
}

inline Status Player::register_step(const std::string& name, std::shared_ptr<StepType> type) {
  const auto callee = std::make_shared<detail::StepCallee>(detail::StepCallee{std::move(type)});
  const flipbook_step_type plain = detail::callbacks_of(name.c_str(), callee.get());
  Status status = check(flipbook_register_step(handle(), callee->type ? &plain : nullptr));
  if (status) handle_.get_deleter().callees.push_back(callee);
  return status;
}

inline Started Player::begin_cutscene(const std::string& id, const std::string& json) {
  Playback playback = 0;
  return {check(flipbook_begin_cutscene(handle(), id.c_str(), json.c_str(), &playback)), playback};
}

inline Saved Player::save() {
  const char* text = nullptr;
  return {check(flipbook_save(handle(), &text)), text ? text : ""};
}

inline Status Player::set_cutscene_style(const CutsceneStyle& style) {
  const flipbook_cutscene_style plain{sizeof plain,     style.hide_dialogue, style.hide_bars,
                                      style.hide_fades, style.box_at_top,    style.font.c_str(),
                                      style.text_color, style.box_color,     style.accent_color,
                                      style.scale};
  return check(flipbook_set_cutscene_style(handle(), &plain));
}

inline Status Player::set_skip_style(const SkipStyle& style) {
  const flipbook_skip_style plain{sizeof plain,       style.hide_hint,    style.hide_bar,
                                  style.hint.c_str(), style.font.c_str(), style.hint_color,
                                  style.bar_color,    style.track_color,  style.scale,
                                  style.right,        style.bottom};
  return check(flipbook_set_skip_style(handle(), &plain));
}

}  // namespace flipbook
