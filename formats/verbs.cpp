// The player's own verbs: from a token's text arguments to an Action.
#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/token.hpp"

namespace flipbook::core {
namespace {

// Hands out a token's arguments, each given in its place or by name, and keeps the first fault.
class Arguments {
 public:
  explicit Arguments(const Token& token) : token_(token) {}

  std::string_view optional(const char* name) {
    const std::size_t place = names_.size();
    names_.emplace_back(name);
    for (const auto& [given, value] : token_.named) {
      if (equal_ignoring_case(given, name)) return trim(value);
    }
    return place < token_.args.size() ? trim(token_.args[place]) : "";
  }

  std::string required(const char* name) {
    const std::string_view value = optional(name);
    if (value.empty()) fail(fmt::format("its {} is missing", name));
    return std::string(value);
  }

  std::string id() {
    std::string value = required("id");
    if (const Status valid = check_id(value); !valid) fail(valid.error().message);
    return value;
  }

  std::string source() {
    const auto path = project_path("", required("src"));
    if (!path) fail(path.error().message);
    return path ? *path : "";
  }

  std::optional<double> number(const char* name, double min, double max) {
    const std::string_view text = optional(name);
    if (text.empty()) return std::nullopt;
    const auto value = parse_number(text);
    if (value && *value >= min && *value <= max) return value;
    fail(fmt::format("{} must be a number from {} to {}, not \"{}\"", name, min, max, text));
    return std::nullopt;
  }

  double volume() { return number("vol", 0, max_volume).value_or(1); }

  std::optional<Time> time(const char* name) {
    const auto ms = number(name, 0, to_ms(max_scene_duration));
    return ms ? std::optional(from_ms(*ms)) : std::nullopt;
  }

  bool loop() {
    const std::string text = to_lower(optional("loop"));
    const bool on = text == "1" || text == "true";
    if (!on && !text.empty() && text != "0" && text != "false") fail("loop must be 1 or 0");
    return on;
  }

  Bus bus() {
    const std::string text = to_lower(optional("bus"));
    const auto* found = std::ranges::find(bus_names, text);
    if (found != bus_names.end()) return static_cast<Bus>(found - bus_names.begin());
    if (!text.empty()) fail("bus must be music, effects or voice");
    return Bus::music;
  }

  // An argument that nobody asked for explains a missing one, so it is reported first.
  std::optional<std::string> fault() const {
    for (const auto& [name, value] : token_.named) {
      const auto is_it = [&](const std::string& known) { return equal_ignoring_case(name, known); };
      if (std::ranges::any_of(names_, is_it)) continue;
      const std::string advice = did_you_mean(name, names_);
      return fmt::format(
          "it has no argument \"{}\"{}", name,
          advice.empty() ? R"(; separate values with |, and write = as \=)" : advice);
    }
    if (token_.args.size() > names_.size()) {
      return fmt::format("it has {} arguments but takes at most {}", token_.args.size(),
                         names_.size());
    }
    return fault_;
  }

 private:
  void fail(const std::string& message) { fault_ = fault_.value_or(message); }

  const Token& token_;
  std::vector<std::string> names_;
  std::optional<std::string> fault_;
};

// Braced lists are evaluated left to right, which is what puts the arguments in their places.

Action set_flag(Arguments& args) {
  std::string name = args.required("name");
  const std::string_view value = args.optional("value");
  return SetFlag{std::move(name), value.empty() ? FlagValue(true) : parse_flag_value(value)};
}

Action rewind_scene(Arguments& args) {
  return PlayScene{
      args.id(),
      args.number("speed", min_rewind_speed, max_rewind_speed).value_or(default_rewind_speed)};
}

Action play_sound(Arguments& args) {
  return PlaySound{{.src = args.source(), .volume = args.volume(), .bus = Bus::effects}};
}

Action play_music(Arguments& args) {
  return PlayMusic{{.src = args.source(),
                    .volume = args.volume(),
                    .fade_in = args.time("fade").value_or(Time()),
                    .loop = true}};
}

Action play_scene_audio(Arguments& args) {
  return PlaySceneAudio{{args.source(), args.time("trimStart").value_or(Time()), args.time("dur"),
                         args.volume(), args.time("fadeIn").value_or(Time()),
                         args.time("fadeOut").value_or(Time()), args.loop(), args.bus(),
                         args.number("speed", min_sound_speed, max_sound_speed).value_or(1),
                         args.time("from").value_or(Time()), args.time("until"),
                         args.number("duck", 0, 1).value_or(1)}};
}

struct BuiltinVerb {
  std::string_view name;
  Action (*read)(Arguments&);
};

constexpr std::array<BuiltinVerb, 10> builtin_verb_table{{
    {"SETFLAG", set_flag},
    {"CLEARFLAG", [](Arguments& args) -> Action { return ClearFlag{args.required("name")}; }},
    {"PLAYSCENE", [](Arguments& args) -> Action { return PlayScene{args.id()}; }},
    {"PLAYCUTSCENE", [](Arguments& args) -> Action { return PlayCutscene{args.id()}; }},
    {"REWINDSCENE", rewind_scene},
    {"SOUND", play_sound},
    {"PLAYFX", play_sound},
    {"MUSIC", play_music},
    {"STOPMUSIC",
     [](Arguments& args) -> Action { return StopMusic{args.time("fade").value_or(Time())}; }},
    {"SCENEAUDIO", play_scene_audio},
}};

}  // namespace

Time SoundSpec::at_speed(Time time) const {
  return speed == 1 ? time : Time(std::llround(static_cast<double>(time.count()) / speed));
}

Result<Action> interpret(const Token& token) {
  for (const BuiltinVerb& verb : builtin_verb_table) {
    if (!equal_ignoring_case(token.verb, verb.name)) continue;
    Arguments args(token);
    Action action = verb.read(args);
    if (const auto fault = args.fault()) {
      return Error{.message = fmt::format("{}: {}", verb.name, *fault)};
    }
    return action;
  }
  return Action(GameVerb());
}

std::vector<std::string> builtin_verbs() {
  std::vector<std::string> names(builtin_verb_table.size());
  std::ranges::transform(builtin_verb_table, names.begin(), &BuiltinVerb::name);
  return names;
}

}  // namespace flipbook::core
