// What the files that implement flipbook.h share: the handle, and the guards around every call.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include <flipbook/flipbook.h>

#include "player/engine/engine.hpp"

namespace flipbook::core {

// An Error with the C struct that points into it.
class ErrorView {
 public:
  const flipbook_error* set(Error error);
  const flipbook_error* get() const { return view_.size > 0 ? &view_ : nullptr; }

 private:
  Error error_;
  std::string text_;
  flipbook_error view_{};
};

// The storage behind a flipbook_picture, kept so that steady frames do not allocate.
class PictureView {
 public:
  const flipbook_picture* set(const Picture& picture, bool calm);

 private:
  const flipbook_effect* add_effect(const Effect& effect, const Picture& picture);
  flipbook_layer view_of(const Quad& quad, const Picture& picture);
  // Lists those that no group among them holds.
  std::span<const flipbook_layer* const> add_layers(std::span<const Layer> layers,
                                                    const Picture& picture);

  std::vector<flipbook_layer> layers_;
  std::vector<const flipbook_layer*> layer_pointers_;
  std::vector<flipbook_image> images_;
  std::vector<flipbook_effect> effects_;
  std::vector<const flipbook_effect*> effect_pointers_;
  std::vector<flipbook_param> params_;
  std::vector<const flipbook_param*> param_pointers_;
  bool calm_ = false;
  flipbook_picture view_{};
};

// The same for a flipbook_stage. It holds copies, which outlast the next update.
class StageView {
 public:
  const flipbook_stage* set(const Performance& performance, bool ended);
  const flipbook_stage* set(const Event& unlock);

 private:
  void set_stage(PlaybackId playback, const std::string& id, const StageState& stage, Time now);
  const flipbook_dialogue* set_dialogue(const RunningStep& open);

  std::string id_;
  std::vector<std::pair<std::string, ActorState>> copies_;
  std::vector<flipbook_actor> actors_;
  std::vector<const flipbook_actor*> actor_pointers_;
  std::shared_ptr<const Instruction> line_;
  std::shared_ptr<const Speech> speech_;
  std::vector<const char*> options_;
  flipbook_dialogue dialogue_{};
  flipbook_stage view_{};
};

void set_rgba(float (&rgba)[4], Color color, double alpha);

inline std::uint32_t packed_color(const Role& role) {
  const auto [r, g, b, a] = role.color.value_or(transparent);
  return std::uint32_t{r} << 24 | std::uint32_t{g} << 16 | std::uint32_t{b} << 8 | a;
}

inline flipbook_status status_of(ErrorCode code) {
  return FLIPBOOK_ERROR_NOT_FOUND + static_cast<flipbook_status>(code);
}

inline Status give_id(const Result<PlaybackId>& played, flipbook_playback* out) {
  if (!played) return played.error();
  if (out) *out = *played;
  return {};
}

inline std::string text_of(const char* text) {
  return text ? text : "";
}

// A caller's struct, which may be older and shorter than ours: what it lacks is zero. Nothing when
// its `size` was not set.
template <class T>
std::optional<T> copy_in(const T* given) {
  T whole{};
  if (given == nullptr) return whole;
  if (given->size <= sizeof given->size) return std::nullopt;
  std::memcpy(&whole, given, std::min(given->size, sizeof whole));
  return whole;
}

}  // namespace flipbook::core

struct flipbook_player {
  explicit flipbook_player(flipbook::core::EngineOptions options) : engine(std::move(options)) {}

  flipbook::core::Engine engine;
  bool in_callback = false;  // of one of the game's own steps

  // What the pointers that callers hold point to.
  flipbook::core::ErrorView last_error;
  flipbook::core::PictureView picture;
  struct {
    flipbook::core::Event source;
    flipbook::core::ErrorView error;
    std::vector<const char*> args, names, options;
    flipbook::core::StageView stage;
    flipbook_event view;
  } event{};
  mutable struct {
    std::string id, music, caption;
    flipbook_state view;
  } state{};
  mutable struct {
    std::string text;
    flipbook_marker view;
  } marker{};
  mutable struct {
    std::string name, text;
    flipbook_flag view;
  } flag{};
  mutable flipbook::core::StageView stage;
  std::string snapshot;
  struct {
    std::vector<std::string> names;
    std::vector<const char*> view;
  } listing;
  struct {
    std::vector<flipbook::core::WordedLine> lines;
    std::vector<flipbook_line> views;
    std::vector<const flipbook_line*> pointers;
  } backlog;
  flipbook::core::Bytes file;
};

namespace flipbook::core {

// Runs `body`, which takes the engine and returns a Status or nothing. No exception gets out.
template <class Body>
flipbook_status guard_anywhere(flipbook_player* player, Body body) noexcept {
  if (player == nullptr) return FLIPBOOK_ERROR_USAGE;
  try {
    if constexpr (std::is_void_v<decltype(body(player->engine))>) {
      body(player->engine);
    } else if (const Status status = body(player->engine); !status) {
      return player->last_error.set(status.error())->code;
    }
    return FLIPBOOK_OK;
  } catch (const std::exception&) {
    player->last_error = {};
    return FLIPBOOK_ERROR_LIMIT;
  }
}

// The same for a call that a step's callback may not make.
template <class Body>
flipbook_status guard(flipbook_player* player, Body body) noexcept {
  if (player == nullptr || !player->in_callback) return guard_anywhere(player, body);
  return guard_anywhere(player, [](Engine&) -> Status {
    return usage_error("a step's callback may only read from the player and change flags");
  });
}

template <class Change>
flipbook_status direct(flipbook_player* player, Change change) {
  return guard(player, [&](Engine& engine) { return engine.direct(change); });
}

// The same for a call that returns a pointer.
template <class Body>
auto guard_query(const flipbook_player* player, Body body) noexcept -> decltype(body()) {
  try {
    return player ? body() : nullptr;
  } catch (const std::exception&) {
    return nullptr;
  }
}

}  // namespace flipbook::core
