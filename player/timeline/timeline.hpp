// A scene with every marker, default and length resolved. It never changes once it is made.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "formats/preset/preset.hpp"
#include "formats/scene.hpp"
#include "player/timeline/command.hpp"
#include "player/timeline/curve.hpp"
#include "player/timeline/sequence.hpp"

namespace flipbook::core {

struct Window {
  Time in{};
  Time out_inclusive{};

  bool contains(Time time) const { return time >= in && time <= out_inclusive; }
};

struct Motion {
  Curve x, y, scale, rot, alpha, anchor_u, anchor_v;
};

struct EffectLook {
  std::shared_ptr<const Preset> preset;                 // null for none
  std::vector<Uniform> params;                          // one for each of the preset's
  std::vector<std::pair<std::size_t, Curve>> animated;  // by index into `params`
  Curve opacity{1, {}};
};

// How a sprite track runs through its clip.
struct ClipClock {
  std::uint32_t sequence = 0;
  Window window;
  Loop loop = Loop::none;
  double speed = 1;
  Time offset{};
};

struct SpriteLayer {
  ClipClock clock;
  Motion motion;
  Vec2 size;
  bool flip_x = false;
  bool flip_y = false;
  Filter filter = Filter::linear;
  Blend blend = Blend::normal;
  EffectLook effect;
};

// The captions of a clip, with those that overlap already stacked.
struct CaptionFeed {
  struct Span {
    Time start{};      // in the clip's time; it lasts until the next one
    std::string text;  // empty between captions
  };
  ClipClock clock;
  std::vector<Span> spans;
};

struct TextLayer {
  Window window;
  Motion motion;
  std::variant<std::string, CaptionFeed> content;
  std::string language;
  TextStyle style;
};

struct FxLayer {
  Window window;
  EffectLook effect;
};

struct TimelineLayer {
  std::size_t track = 0;  // its place in the file
  double z = 0;
  std::variant<SpriteLayer, TextLayer, FxLayer> content;
};

// A cue, or the start of an audio track.
struct TimedCommand {
  Time time{};
  Command command;
  Time sound_length{};  // of one pass, when it starts a sound
};

struct Timeline {
  std::string id;
  std::string file;
  Time duration{};
  Size stage;
  Color background = black;
  bool pixel_art = false;
  EndMode end_mode = EndMode::end;
  std::optional<Time> loop_from;  // before `duration`
  bool keep_music = false;
  bool skippable = true;
  bool skip_hint = true;
  bool is_clip = false;  // made from sequences[0] alone

  std::string language;
  std::string hint_text;  // the skip hint in that language
  Named<Time> markers;
  std::vector<Sequence> sequences;
  std::vector<std::string> fonts;     // that styles name, each once
  std::vector<TimelineLayer> layers;  // bottom first
  std::vector<TimedCommand> cues;     // by time, then in file order; none past `duration`
  std::vector<Command> on_end;

  // The index of the first cue at or after `time`: cues in (a, b] are those from
  // first_cue_from(a + 1 flick) up to first_cue_from(b + 1 flick).
  std::size_t first_cue_from(Time time) const;

  // What a frame is to the tools: a clip's own, else a thirtieth of a second.
  FrameRate frame_rate() const { return is_clip ? sequences[0].rate : FrameRate{30, 1}; }
  // The start of the frame that is `count` frames on from the one that shows at `time`.
  Time step_frames(Time time, int count) const;
};

}  // namespace flipbook::core
