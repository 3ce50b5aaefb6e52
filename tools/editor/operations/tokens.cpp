#include "tools/editor/operations/tokens.hpp"

#include <algorithm>

#include "formats/base/names.hpp"
#include "player/timeline/command.hpp"

namespace flipbook::core::editing {
namespace {

using Group = VerbForm::Group;
using Argument = VerbForm::Argument;

Argument needed_argument(const char* name, ArgumentType type) {
  return {{name, {}, type}};
}

Argument number_argument(const char* name, bool by_name = false) {
  return {{name, {}, ArgumentType::number}, true, by_name};
}

std::vector<VerbForm> player_verbs() {
  const Argument src = needed_argument("src", ArgumentType::audio);
  const Argument flag = needed_argument("name", ArgumentType::flag);
  const Argument scene = needed_argument("id", ArgumentType::scene);
  const Argument vol = number_argument("vol"), fade = number_argument("fade", true);
  return {
      {"SETFLAG",
       Group::flow,
       "Sets a flag, to true unless given a value",
       {flag, {{"value"}, true}}},
      {"CLEARFLAG", Group::flow, "Removes a flag", {flag}},
      {"PLAYSCENE", Group::flow, "Plays a scene after this one", {scene}},
      {"PLAYCUTSCENE",
       Group::flow,
       "Plays a cutscene after this scene",
       {needed_argument("id", ArgumentType::cutscene)}},
      {"REWINDSCENE",
       Group::flow,
       "Shows a scene backwards, as a tape",
       {scene, number_argument("speed", true)}},
      {"SOUND", Group::audio, "Plays a sound once, on the effects bus", {src, vol}},
      {"MUSIC", Group::audio, "Replaces the looping music", {src, vol, fade}},
      {"STOPMUSIC", Group::audio, "Stops the music", {fade}},
      {"SCENEAUDIO",
       Group::audio,
       "Plays a stretch of a sound, as an audio track does",
       {src,
        number_argument("trimStart"),
        number_argument("dur"),
        vol,
        number_argument("fadeIn"),
        number_argument("fadeOut"),
        {{"loop", {"1"}}, true, true},
        {{"bus", {bus_names.begin(), bus_names.end()}}, true, true},
        number_argument("speed", true),
        number_argument("from", true),
        number_argument("until", true),
        number_argument("duck", true)}},
      {"PLAYFX", Group::audio, "Another name for SOUND", {src, vol}},
  };
}

VerbForm declared_form(const std::string& name, const VerbDeclaration& declared) {
  VerbForm form{name, Group::game,
                declared.cosmetic ? "The game's own; a skip drops it" : "The game's own"};
  for (const VerbArgument& argument : declared.args) {
    form.args.push_back({argument});
    if (argument.type == ArgumentType::audio) form.group = Group::audio;
  }
  return form;
}

VerbForm form_of(const std::string& verb, const Project& project) {
  for (VerbForm& form : player_verbs()) {
    if (equal_ignoring_case(form.name, verb)) return std::move(form);
  }
  if (const auto* own = find_verb(project, verb)) return declared_form(own->first, own->second);
  return {verb, Group::game, "Not declared in flipbook.json"};
}

}  // namespace

std::vector<VerbForm> offered_verbs(const Project& project, TokenUse use) {
  std::vector<VerbForm> verbs = player_verbs();
  for (const auto& [name, declared] : project.tokens) {
    const std::string lower = to_lower(name);
    const auto same = [&](const VerbForm& form) { return to_lower(form.name) == lower; };
    if (declared.in_scenes && lower != "wait" && lower != "waitfor" &&
        std::ranges::none_of(verbs, same))
      verbs.push_back(declared_form(name, declared));
  }
  std::ranges::stable_sort(verbs, {}, [&](const VerbForm& form) {
    return use == TokenUse::cue && form.group == Group::audio ? -1 : static_cast<int>(form.group);
  });
  return verbs;
}

bool TokenDraft::complete() const {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].empty() && !verb.args[i].optional) return false;
  }
  return !verb.name.empty();
}

std::string TokenDraft::text() const {
  Token token{verb.name};
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!verb.args[i].by_name) {
      token.args.push_back(values[i]);
    } else if (!values[i].empty()) {
      token.named.emplace_back(verb.args[i].name, values[i]);
    }
  }
  while (!token.args.empty() && token.args.back().empty()) token.args.pop_back();
  return format_token(token);
}

TokenDraft draft_of(std::string_view token, const Project& project) {
  const auto parsed = parse_token(token);
  if (!parsed) return {};
  TokenDraft draft{form_of(parsed->verb, project), parsed->args};
  std::vector<Argument>& args = draft.verb.args;
  while (args.size() < draft.values.size())
    args.push_back({{"argument " + std::to_string(args.size() + 1)}, true});
  draft.values.resize(args.size());
  for (const auto& named : parsed->named) {
    const auto is_it = [&](const Argument& arg) {
      return equal_ignoring_case(arg.name, named.first);
    };
    const std::size_t index = std::ranges::find_if(args, is_it) - args.begin();
    if (index == args.size()) args.push_back({{named.first}, true, true});
    draft.values.resize(args.size());
    draft.values[index] = named.second;
  }
  return draft;
}

}  // namespace flipbook::core::editing
