#pragma once

#include <string>

#include "formats/project.hpp"
#include "formats/token.hpp"

namespace flipbook::core {

// A token, parsed and understood once so that firing it costs nothing.
struct Command {
  std::string text;  // as written
  Token token;
  Action action;
  bool cosmetic = false;  // a skip drops it

  // The sound that it starts, if any.
  const SoundSpec* sound() const;
};

// Errors carry only a message.
Result<Command> make_command(std::string_view text, const Project& project);

// A warning when the project declares verbs and this one is neither among them nor built in.
std::optional<std::string> undeclared_verb(const Command& command, const Project& project);

}  // namespace flipbook::core
