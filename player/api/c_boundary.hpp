// What the files that implement flipbook.h share: the handle, and the guards around every call.
#pragma once

#include <algorithm>
#include <cstring>
#include <set>

#include <flipbook/flipbook.h>

#include "player/api/engine.hpp"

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
  const flipbook_picture* set(const Picture& picture);

 private:
  const flipbook_effect* add_effect(const Effect& effect, const Picture& picture);
  void add_quad(const Quad& quad, const Picture& picture);

  std::vector<flipbook_layer> layers_;
  std::vector<const flipbook_layer*> layer_pointers_;
  std::vector<flipbook_image> images_;
  std::vector<flipbook_effect> effects_;
  std::vector<flipbook_param> params_;
  std::vector<const flipbook_param*> param_pointers_;
  flipbook_picture view_{};
};

inline flipbook_status status_of(ErrorCode code) {
  return FLIPBOOK_ERROR_NOT_FOUND + static_cast<flipbook_status>(code);
}

inline Error misuse(std::string message) {
  return {ErrorCode::usage, "", "", std::move(message)};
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
  explicit flipbook_player(flipbook::core::EngineOptions options)
      : pulls_audio(options.audio && options.audio != flipbook::core::AudioOutput::Mode::device),
        engine(std::move(options)) {}

  const bool pulls_audio;
  flipbook::core::Engine engine;
  bool reduced_flashing = false;
  std::set<std::string> draw_errors;  // so that each is an event only once

  // What the pointers that callers hold point to.
  flipbook::core::ErrorView last_error;
  flipbook::core::PictureView picture;
  struct {
    flipbook::core::Event source;
    flipbook::core::ErrorView error;
    std::vector<const char*> args, names;
    flipbook_event view;
  } event{};
  mutable struct {
    std::string id, music;
    flipbook_state view;
  } state{};
  mutable struct {
    std::string text;
    flipbook_mark view;
  } mark{};
  mutable struct {
    std::string name, text;
    flipbook_flag view;
  } flag{};
};

namespace flipbook::core {

// Runs `body`, which takes the engine and returns a Status or nothing. No exception gets out.
template <class Body>
flipbook_status guard(flipbook_player* player, Body body) noexcept {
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
