#pragma once

#include <memory>
#include <string>
#include <utility>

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

// A token, parsed and understood once so that firing it costs nothing.
struct Command {
  std::string text;  // as written
  Token token;
  Action action;
  bool cosmetic = false;  // a skip drops it
  Envelope envelope;

  // The sound that it starts, if any.
  const SoundSpec* sound() const;
  SoundSpec* sound() { return const_cast<SoundSpec*>(std::as_const(*this).sound()); }
};

// Errors carry only a message.
Result<Command> make_command(std::string_view text, const Project& project);

// The same for a token in a file. Once the project declares verbs, one that it lacks is a warning.
std::optional<Command> resolve_token(std::string_view text, const Project& project,
                                     const Place& place, Diagnostics& diagnostics);

// The verb as the project spells it, and its declaration; null when there is none.
const std::pair<std::string, VerbDeclaration>* find_verb(const Project& project,
                                                         std::string_view verb);

}  // namespace flipbook::core
