#include "player/timeline/command.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/names.hpp"

namespace flipbook::core {
namespace {

const VerbDeclaration* find_declaration(const Project& project, std::string_view verb) {
  const auto found = std::ranges::find_if(
      project.tokens, [&](const auto& entry) { return equal_ignoring_case(entry.first, verb); });
  return found == project.tokens.end() ? nullptr : &found->second;
}

}  // namespace

const SoundSpec* Command::sound() const {
  return std::visit(
      [](const auto& verb) -> const SoundSpec* {
        if constexpr (requires { verb.sound; }) return &verb.sound;
        return nullptr;
      },
      action);
}

Result<Command> make_command(std::string_view text, const Project& project) {
  auto token = parse_token(text);
  if (!token) return token.error();
  auto action = interpret(*token);
  if (!action) return action.error();
  Command command{std::string(text), std::move(*token), std::move(*action)};
  if (std::holds_alternative<GameVerb>(command.action)) {
    const VerbDeclaration* declared = find_declaration(project, command.token.verb);
    command.cosmetic = declared && declared->cosmetic;
  } else {
    command.cosmetic = command.sound() || std::holds_alternative<StopMusic>(command.action);
  }
  return command;
}

std::optional<std::string> undeclared_verb(const Command& command, const Project& project) {
  const std::string& verb = command.token.verb;
  if (project.tokens.empty() || !std::holds_alternative<GameVerb>(command.action) ||
      find_declaration(project, verb)) {
    return std::nullopt;
  }
  std::vector<std::string> known = builtin_verbs();
  for (const auto& [name, declaration] : project.tokens) known.push_back(name);
  return fmt::format("the verb {} is not declared in {}{}", verb, project_file,
                     did_you_mean(verb, known));
}

}  // namespace flipbook::core
