#include "player/timeline/command.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "player/timeline/clocks.hpp"
#include "player/timeline/scene_assets.hpp"

namespace flipbook::core {

const std::pair<std::string, VerbDeclaration>* find_verb(const Project& project,
                                                         std::string_view verb) {
  const auto found = std::ranges::find_if(
      project.tokens, [&](const auto& entry) { return equal_ignoring_case(entry.first, verb); });
  return found == project.tokens.end() ? nullptr : &*found;
}

std::shared_ptr<const Condition> make_condition(const Expression& when, const Place& owner) {
  if (when.empty()) return nullptr;
  return std::make_shared<const Condition>(Condition{when, owner.file, (owner / "when").path});
}

Envelope Envelope::after(Time played, double speed) const {
  return {curve, time + TrackClock{.speed = speed}.scaled(played)};
}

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
    const auto* declared = find_verb(project, command.token.verb);
    command.cosmetic = declared && declared->second.cosmetic;
  } else {
    command.cosmetic = command.sound() || std::holds_alternative<StopMusic>(command.action);
  }
  return command;
}

std::optional<Command> resolve_token(std::string_view text, const Project& project,
                                     const Place& place, Diagnostics& diagnostics) {
  auto command = make_command(text, project);
  if (!command) {
    diagnostics.errors.push_back(place.fault(command.error().message));
    return std::nullopt;
  }
  const std::string& verb = command->token.verb;
  if (!project.tokens.empty() && std::holds_alternative<GameVerb>(command->action) &&
      !find_verb(project, verb)) {
    std::vector<std::string> known = builtin_verbs();
    for (const auto& [name, declaration] : project.tokens) known.push_back(name);
    diagnostics.warnings.push_back(place.fault(fmt::format(
        "the verb {} is not declared in {}{}", verb, project_file, did_you_mean(verb, known))));
  }
  return std::move(*command);
}

}  // namespace flipbook::core
