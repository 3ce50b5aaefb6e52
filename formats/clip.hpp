// clips/<id>/clip.json. Fields are documented in docs/formats.md and, line by line, in clip.cpp.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/base/json.hpp"
#include "formats/base/time.hpp"
#include "formats/project.hpp"

namespace flipbook::core {

struct ClipFrame {
  std::string sprite;            // relative to the clip's folder
  std::optional<Time> duration;  // else 1/fps
  Origin origin;

  bool operator==(const ClipFrame&) const = default;
};

struct Caption {
  Time in{};
  Time out{};  // exclusive
  std::string text;
  Origin origin;

  bool operator==(const Caption&) const = default;
};

// Its key in strings/<lang>.json. It comes from its time, so that it outlasts a change of its words
// and a new bake. Of captions that start together, the second has ".2" after that.
std::vector<std::string> caption_lids(std::string_view clip_id, std::span<const Caption> captions);

// How to bake the clip again. A clip without one is hand-made, and no tool may replace it.
struct ClipSource {
  std::string file;  // relative to the clip's folder; may leave the project
  std::string hash;
  Time from{};                    // source time of frame 0
  Json options = Json::Object{};  // the importer's own
  Origin origin;

  bool operator==(const ClipSource&) const = default;
};

// In a pack, one file holds all the pictures, and each frame's `sprite` is a number in it.
struct PackedPictures {
  std::string file;  // relative to the clip's folder
  Time from{};       // source time of frame 0
  Origin origin;

  bool operator==(const PackedPictures&) const = default;
};

struct Clip {
  int width = 0;  // 0 when not stated: the first frame's
  int height = 0;
  bool alpha = false;
  FrameRate fps;
  std::vector<ClipFrame> frames;
  std::optional<std::string> audio;
  bool stream = false;
  Named<std::vector<Caption>> captions;  // by language
  std::optional<ClipSource> source;
  std::optional<PackedPictures> packed;
  Origin origin;

  bool operator==(const Clip&) const = default;
};

// Reads the clip in `folder` ("clips/intro"): its clip.json or, without one, its images in natural
// order. Opens no image. Paths in the result, joined to `folder`, stay inside the project.
std::optional<Clip> read_clip(const FileSource& files, const std::string& folder,
                              Diagnostics& diagnostics);

// The start of each frame, then the clip's length.
std::vector<Time> frame_starts(const Clip& clip);

bool is_image_name(std::string_view name);  // by extension: PNG, JPEG, BMP or TGA

}  // namespace flipbook::core
