// Tokens: VERB or VERB:arg|arg|name=value, with \|, \= and \\ as escapes.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "formats/base/error.hpp"
#include "formats/base/time.hpp"
#include "formats/project.hpp"

namespace flipbook::core {

struct Token {
  std::string verb;
  std::vector<std::string> args;
  Named<std::string> named;

  bool operator==(const Token&) const = default;
};

// Errors here carry only a message; the caller knows the file and place.
Result<Token> parse_token(std::string_view text);
std::string format_token(const Token& token);

enum class Bus { music, effects, voice };
inline constexpr int bus_count = 3;
inline constexpr std::array<std::string_view, bus_count> bus_names{"music", "effects", "voice"};

inline constexpr double max_volume = 10;  // low enough to catch a volume written as a percentage
inline constexpr double min_sound_speed = 0.01;  // beyond these two, a track is silent
inline constexpr double max_sound_speed = 32;
inline constexpr double default_rewind_speed = 2;
inline constexpr double min_rewind_speed = 0.01;
inline constexpr double max_rewind_speed = 1000;

// A stretch of a sound file, and how loud it is.
struct SoundSpec {
  std::string src;             // a project path
  Time trim_start{};           // position in the file
  std::optional<Time> length;  // of one pass; else to the file's end
  double volume = 1;           // linear
  Time fade_in{};              // linear, from the start of the first pass
  Time fade_out{};             // linear, up to the end; a looping sound has no end of its own
  bool loop = false;
  Bus bus = Bus::music;
  double speed = 1;           // as of a tape: all times here are the file's
  Time from{};                // how far in it starts, counting every pass
  std::optional<Time> until;  // likewise, where it ends
  double duck = 1;            // its gain while a voice plays
  std::string stand_in;       // for `src`, in the player's language; not in a token or a snapshot

  const std::string& file() const { return stand_in.empty() ? src : stand_in; }  // that is read
  void set_file(const std::string& path) { stand_in = path == src ? "" : path; }

  // What `time` of the file takes to play.
  Time at_speed(Time time) const;

  bool operator==(const SoundSpec&) const = default;
};

using FlagValue = std::variant<bool, double, std::string>;
using Flags = std::map<std::string, FlagValue, std::less<>>;

// What the player does for each of its own verbs.
struct SetFlag {
  std::string name;
  FlagValue value;
};
struct ClearFlag {
  std::string name;
};
struct PlayScene {
  std::string id;
  std::optional<double> rewind_speed;
};
struct PlayCutscene {
  std::string id;
};
struct PlaySound {  // SOUND and PLAYFX
  SoundSpec sound;
};
struct PlaySceneAudio {
  SoundSpec sound;
};
struct PlayMusic {
  SoundSpec sound;  // its fade_in is also how long the music before it takes to fade out
};
struct StopMusic {
  Time fade{};
};
struct GameVerb {};

using Action = std::variant<GameVerb, SetFlag, ClearFlag, PlayScene, PlayCutscene, PlaySound,
                            PlaySceneAudio, PlayMusic, StopMusic>;

// Checks the arguments of a built-in verb. Any other verb is the game's.
Result<Action> interpret(const Token& token);
std::vector<std::string> builtin_verbs();

FlagValue parse_flag_value(std::string_view text);  // true, false, a number, else the text

}  // namespace flipbook::core
