// A clip or a still image, ready to be asked which frame shows when.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/clip.hpp"
#include "formats/scene.hpp"

namespace flipbook::core {

class ClipReader;

struct Sequence {
  std::string path;  // the clip's folder, or the image
  Size size;         // of every frame
  std::shared_ptr<const ClipReader> reader;
  std::vector<std::uint32_t> picture_of;  // by frame; frames that are the same share one
  std::vector<Time> starts;               // of each frame, then the length
  FrameRate rate;
  bool stream = false;
  std::optional<std::string> audio;  // a project path
  Time source_from{};                // the source video's time at frame 0
  Named<std::vector<Caption>> captions;

  Time length() const { return starts.back(); }
  bool is_still() const { return length() == Time(1); }  // an image, and no clip
};

// Opens a clip's folder or an image. Nothing is returned when there is an error.
using OpenSequence =
    std::function<std::optional<Sequence>(const std::string& path, bool is_clip, Diagnostics&)>;

// Where a clip's own clock, which may be negative or past the end, falls within the clip.
struct ClipPosition {
  std::uint32_t frame = 0;
  Time time{};  // within the clip
  // How far the clock can fall or rise before another frame shows; Time::max() for never.
  Time to_previous{};
  Time to_next{};
};

// Ping-pong shows the first and last frames once a round, so that it never stutters.
ClipPosition locate(const Sequence& sequence, Loop loop, Time clock);

}  // namespace flipbook::core
