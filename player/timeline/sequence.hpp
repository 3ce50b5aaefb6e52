// A clip or a still image, ready to be asked which frame shows when.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/clip.hpp"
#include "formats/scene.hpp"

namespace flipbook::core {

struct Sequence {
  std::string path;                    // the clip's folder, or the image
  Size size;                           // of every frame
  std::vector<std::string> files;      // project paths, each once
  std::vector<std::uint32_t> file_of;  // for each frame, an index into `files`
  std::vector<Time> starts;            // of each frame, then the length
  FrameRate rate;
  bool stream = false;
  std::optional<std::string> audio;  // a project path
  Time source_from{};                // the source video's time at frame 0
  Named<std::vector<Caption>> captions;

  Time length() const { return starts.back(); }
};

// Neither decodes a frame. Nothing is returned when there is an error.
std::optional<Sequence> open_clip(const FileSource& files, const std::string& folder,
                                  Diagnostics& diagnostics);
std::optional<Sequence> open_image(const FileSource& files, const std::string& path,
                                   Diagnostics& diagnostics);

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
