// A scene with every marker, default and length resolved. It never changes once it is made.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "player/timeline/command.hpp"
#include "player/timeline/layers.hpp"
#include "player/timeline/sequence.hpp"

namespace flipbook::core {

// What a track with a `when` stands behind, with all that it brings. It is open if its condition
// holds and the two earlier gates that it names are open. Gate 0 always is.
struct Gate {
  std::shared_ptr<const Condition> when;  // null for none
  std::uint32_t parent = 0;               // of its group, or of the track that plays its scene
  std::uint32_t sprite = 0;               // of the track whose captions it shows
};

// By gate, for one playing of a timeline. Where it is empty, all are open.
using ShutGates = std::vector<bool>;

inline bool is_shut(const ShutGates& shut, std::size_t gate) {
  return gate < shut.size() && shut[gate];
}

// One playing of a nested scene, however deep.
struct Nest {
  SceneClock clock;
  std::uint32_t parent = 0;  // the nest whose time that clock reads
};

// One showing of a clip or an image, however deep.
struct Viewer {
  ClipClock clock;
  std::uint32_t nest = 0;
  std::uint32_t gate = 0;
};

inline constexpr Time endless_sound = Time::max() / 4;

// A cue, or the token of a track's sound.
struct TimedCommand {
  Time time{};
  std::shared_ptr<const Command> command;  // which all passes of a nested scene share
  Time sound_length{};                     // for which its sound is heard
  Time played{};                           // of what was under way at a nested scene's offset
  std::uint32_t nest = 0;                  // the outermost that it came through
  bool kept = false;                       // by keepMusic, past the scene's end
  bool in_doubt = false;  // whether what it `closes` will be playing, which conditions decide
  const SoundSpec* closes = nullptr;  // the MUSIC of a nested scene, which is over
  std::uint32_t gate = 0;
  std::optional<std::uint32_t> sound;  // that waits for its `when`, among Timeline::sounds

  bool is_certain() const { return gate == 0 && !command->when && !in_doubt; }
};

// A sound that keeps to the scene's time, however deep. sound_course.hpp says how.
struct TimedSound {
  enum class Kind : std::uint8_t { cue, track, clip };

  Kind kind = Kind::cue;
  bool kept = false;  // by keepMusic, past the scene's end
  std::uint32_t nest = 0;
  std::shared_ptr<const Command> command;  // as its own scene has it
  TrackClock clock;                        // the sprite's; any other has only a start and an offset
  Time length{};                           // of the clip; else for which it is heard
  Time round{};                            // of the clip's ping-pong
  double pace = 1;                         // the speeds of its sprite and its nests, multiplied
  std::uint32_t gate = 0;
};

struct Timeline {
  std::string id;
  std::string file;
  Time duration{};
  Size stage;
  Color background = black;
  bool pixel_art = false;
  EndMode end_mode = EndMode::end;
  std::optional<Time> loop_from;  // of its hold; before `duration`
  std::optional<Lap> loop;        // never with that; it ends by `duration`
  bool keep_music = false;
  bool skippable = true;
  bool skip_hint = true;
  bool is_clip = false;  // made from sequences[0] alone

  std::string language;
  std::string hint_text;  // the skip hint in that language
  Named<Time> markers;
  std::optional<CameraMotion> camera;
  std::vector<TimelineLayer> layers;  // bottom first
  std::vector<Command> on_end;

  // These take in the scenes that it nests.
  std::vector<TimedCommand> cues;  // by time, then in file order; none past `duration`
  std::vector<Nest> nests{1};      // the first stands for itself
  std::vector<Viewer> viewers;
  std::vector<TimedSound> sounds;  // apart from MUSIC
  std::vector<Gate> gates{1};
  bool has_captions = false;
  bool has_conditional_cues = false;

  // Only the outermost has these, for all.
  std::vector<Sequence> sequences;
  std::vector<std::string> fonts;         // that styles name, each once
  std::vector<std::string> markup_fonts;  // likewise; it plays without one that fails
  std::vector<std::string> heard_clips;   // folders, even of those that could not be opened
  std::vector<std::shared_ptr<const Timeline>> nested;  // each file once

  // With those in its groups and masks, and those of each nested file, once.
  std::vector<const TimelineLayer*> all_layers() const;

  // The index of the first cue at or after `time`: cues in (a, b] are those from
  // first_cue_from(a + 1 flick) up to first_cue_from(b + 1 flick).
  std::size_t first_cue_from(Time time) const;

  // What a frame is to the tools: a clip's own, else a thirtieth of a second.
  FrameRate frame_rate() const { return is_clip ? sequences[0].rate : FrameRate{30, 1}; }
  // The start of the frame that is `count` frames on from the one that shows at `time`.
  Time step_frames(Time time, int count) const;
};

}  // namespace flipbook::core
