// Flipbook: plays baked video and timelines in a game. This is the C++20 API.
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
//   wait.
//
// LIFETIMES
//   What you pass in is copied, and a Player shares the ownership of its Files. What you get back
//   is yours, except a Picture, which lasts until the next non-const call on its Player. Players
//   and Renderers may be destroyed in any order, at any moment.
//
// GL STATE
//   Only Renderer calls OpenGL: to be made, to draw and to be destroyed. It needs the same OpenGL
//   3.3 context (or later) to be current, works from any state, and leaves it as it found it. Your
//   current OpenAL context is never changed.
//
// ERRORS
//   Nothing is printed or thrown. A call that cannot be made returns a false Status. A fault in a
//   project's files comes as an event, and the scene still ends.
//
// All of this is inline over flipbook.h, which documents each call under the same name. No C++
// type crosses into the library, so a shared build of it suits any compiler.
#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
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
  cancelled
};
enum class Audio : flipbook_audio { device, off, pull };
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
  reloaded
};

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

// Serves a project from a pack or an archive. Paths are relative to its root, and use '/'.
// Its methods must not throw.
class Files {
 public:
  virtual ~Files() = default;
  // Nothing when there is no such file.
  virtual std::optional<std::uint64_t> size(const std::string& path) = 0;
  // Fills the whole of `into` from `offset` on, or returns false.
  virtual bool read(const std::string& path, std::uint64_t offset, std::span<std::byte> into) = 0;
  // The names of the files and folders directly in `folder` ("" for the root).
  virtual std::vector<std::string> list(const std::string& folder) = 0;
};

struct Options {
  std::string root{};               // the project's folder; empty for the current one
  std::shared_ptr<Files> files{};   // in place of `root`
  std::string language{};           // empty for the project's
  std::uint64_t memory_budget = 0;  // bytes of frames, past which clips stream; 0 for 3 GiB
  int threads = 0;                  // that decode; 0 for one a core
  Audio audio = Audio::device;
  int sample_rate = 48'000;
  bool offline = false;  // for tests and capture: wait for everything, so that results repeat
};

struct PlayOptions {
  double rewind_speed = 0;  // 0 plays forwards
  Time from{};              // 0 for the start (of a rewind: the end)
};

struct Event {
  EventKind kind = EventKind::none;
  Playback playback = 0;
  Time time{};       // when it was due, on its scene's clock
  Time late{};       // from then to the end of the update that reported it
  std::string id{};  // start, hold, end and reloaded: the scene's
  EndReason reason = EndReason::none;

  std::string token{};  // as written, and then its parts with escapes undone
  std::string verb{};
  std::vector<std::string> args{};
  std::vector<std::pair<std::string, std::string>> named_args{};
  bool skipped = false;  // a skip or a failure fired it early

  Error error{};  // error and warning
};

struct State {
  Phase phase = Phase::idle;
  Playback playback = 0;     // that is loading or playing
  double load_progress = 0;  // 0 to 1
  std::string id{};          // this and the next four: of the scene that is on screen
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
};

struct Mark {
  Time time{};
  std::string text{};  // a marker's name, or a cue's token
  bool is_cue = false;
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

  // `target` is the id of a scene or a clip, an id with its kind ("clip:intro"), or a path.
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
  Status reload(const std::vector<std::string>& changed = {});

  bool busy() const { return state().phase != Phase::idle; }
  State state() const;
  std::vector<Mark> marks() const;

  Status set_flag(const std::string& name, const FlagValue& value = true);
  Status clear_flag(const std::string& name) {
    return check(flipbook_clear_flag(handle(), name.c_str()));
  }
  std::optional<FlagValue> flag(const std::string& name) const;
  std::vector<std::pair<std::string, FlagValue>> flags() const;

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
  Status set_volume(Bus bus, double volume) {
    return check(flipbook_set_volume(handle(), static_cast<flipbook_bus>(bus), volume));
  }

  // With Audio::pull: overwrites `stereo` with pairs of left and right.
  bool pull_audio(std::span<float> stereo) {
    return flipbook_pull_audio(handle(), stereo.data(), stereo.size() / 2) == FLIPBOOK_OK;
  }

  // The picture as textured quads, for another graphics API. Null when the size is wrong.
  const Picture* compose(int width, int height) {
    const Picture* picture = nullptr;
    flipbook_compose(handle(), width, height, &picture);
    return picture;
  }

 private:
  friend class Renderer;

  // Holds the files, so that they outlive the player's threads even when it is assigned over.
  struct Destroy {
    std::shared_ptr<Files> files;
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
  // False when no OpenGL 3.3 context was current, after a move, or after abandon().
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

inline flipbook_files callbacks_of(Files* files) {
  return {sizeof(flipbook_files), files,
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
          }};
}

}  // namespace detail

inline Player::Player(const Options& options) : handle_(nullptr, Destroy{options.files}) {
  const flipbook_files files = detail::callbacks_of(options.files.get());
  const flipbook_options plain{sizeof plain,
                               options.root.c_str(),
                               options.files ? &files : nullptr,
                               options.language.c_str(),
                               options.memory_budget,
                               options.threads,
                               static_cast<flipbook_audio>(options.audio),
                               options.sample_rate,
                               options.offline};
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
          s->peak_frame_bytes};
}

inline std::vector<Mark> Player::marks() const {
  std::vector<Mark> all;
  while (const flipbook_mark* mark = flipbook_mark_at(handle(), all.size())) {
    all.push_back({Time(mark->time), mark->text, mark->is_cue});
  }
  return all;
}

inline Status Player::set_flag(const std::string& name, const FlagValue& value) {
  const auto* boolean = std::get_if<bool>(&value);
  const auto* number = std::get_if<double>(&value);
  const auto* text = std::get_if<std::string>(&value);
  const flipbook_flag plain{sizeof plain,
                            name.c_str(),
                            boolean  ? FLIPBOOK_FLAG_BOOLEAN
                            : number ? FLIPBOOK_FLAG_NUMBER
                                     : FLIPBOOK_FLAG_TEXT,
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

inline Status Player::set_skip_style(const SkipStyle& style) {
  const flipbook_skip_style plain{sizeof plain,       style.hide_hint,    style.hide_bar,
                                  style.hint.c_str(), style.font.c_str(), style.hint_color,
                                  style.bar_color,    style.track_color,  style.scale,
                                  style.right,        style.bottom};
  return check(flipbook_set_skip_style(handle(), &plain));
}

}  // namespace flipbook
