#pragma once

#include <memory>
#include <string>
#include <utility>

#include "formats/expression.hpp"
#include "formats/project.hpp"
#include "formats/token.hpp"

namespace flipbook::core {

class Curve;
struct Place;

// The keyframes of an audio track, which take the place of its volume.
struct Envelope {
  std::shared_ptr<const Curve> curve;  // null for none
  Time time{};                         // on that, where the sound starts

  // For a start that is `played` later, at the sound's `speed`.
  Envelope after(Time played, double speed) const;
};

// The `when` of a track or a cue, and where it is written.
struct Condition {
  Expression expression;
  std::string file, place;
};

// Null where the track or the cue at `owner` has none.
std::shared_ptr<const Condition> make_condition(const Expression& when, const Place& owner);

// A token, parsed and understood once so that firing it costs nothing.
struct Command {
  std::string text;  // as written
  Token token;
  Action action;
  bool cosmetic = false;  // a skip drops it
  Envelope envelope;
  std::shared_ptr<const Condition> when;  // of its cue

  // The sound that it starts, if any.
  const SoundSpec* sound() const;
  SoundSpec* sound() { return const_cast<SoundSpec*>(std::as_const(*this).sound()); }
};

inline bool changes_music(const Command& command) {
  return std::holds_alternative<PlayMusic>(command.action) ||
         std::holds_alternative<StopMusic>(command.action);
}

// Its sound keeps to the time of its scene, as music does not.
inline bool is_booked(const Command& command) {
  return std::holds_alternative<PlaySound>(command.action) ||
         std::holds_alternative<PlaySceneAudio>(command.action);
}

// Errors carry only a message.
Result<Command> make_command(std::string_view text, const Project& project);

// The same for a token in a file. Once the project declares verbs, one that it lacks is a warning.
std::optional<Command> resolve_token(std::string_view text, const Project& project,
                                     const Place& place, Diagnostics& diagnostics);

// The verb as the project spells it, and its declaration; null when there is none.
const std::pair<std::string, VerbDeclaration>* find_verb(const Project& project,
                                                         std::string_view verb);

}  // namespace flipbook::core
