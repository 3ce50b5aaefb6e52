// Tokens put together from the player's verbs and the manifest's, one choice at a time.
#pragma once

#include "formats/token.hpp"

namespace flipbook::core::editing {

struct VerbForm {
  struct Argument : VerbArgument {
    bool optional = false;
    bool by_name = false;  // written as name=value
  };
  enum class Group { game, flow, audio };

  std::string name;
  Group group = Group::game;
  std::string summary;
  std::vector<Argument> args;
};

enum class TokenUse { cue, on_end };

// Without WAIT, WAITFOR and those that may not be in scenes. Audio verbs come first for a cue.
std::vector<VerbForm> offered_verbs(const Project& project, TokenUse use);

struct TokenDraft {
  VerbForm verb;
  std::vector<std::string> values;  // one for each of its arguments; empty when not given

  bool complete() const;
  std::string text() const;
};

// Arguments and verbs that nothing declares are kept, as text.
TokenDraft draft_of(std::string_view token, const Project& project);

}  // namespace flipbook::core::editing
