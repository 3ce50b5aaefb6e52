// The options that decide what a clip holds. clip.json records them, so that it can be baked again.
#pragma once

#include <span>

#include "importer/video/video.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core::importer {

struct BakePreset {
  std::string_view name;
  FrameRate fps;
  double scale = 1;
};

inline constexpr BakePreset bake_presets[] = {
    {"quality", {24, 1}, 1}, {"balanced", {15, 1}, 0.75}, {"light", {12, 1}, 0.5}};

struct SubtitleFile {
  std::string language;  // "" for the project's
  fs::path file;
};

struct BakeOptions {
  std::optional<BakePreset> preset;
  std::optional<FrameRate> fps;
  std::optional<double> scale;
  std::optional<int> width;
  std::optional<Region> crop;
  std::optional<bool> nearest;  // else as the project's pixelArt
  std::optional<TypedTime> from;
  std::optional<TypedTime> to;
  std::optional<TypedTime> duration;
  std::optional<int> count;
  std::optional<int> max_error;
  std::optional<std::uint64_t> max_ram;
  std::optional<std::uint64_t> max_disk;
  bool fit = false;
  bool stream = false;
  bool dedupe = false;
  std::optional<bool> premultiplied;  // else as the file says
  bool dither = false;
  std::optional<Size> grid;  // of a cell, in a sheet that is only a picture
  std::optional<int> grid_margin;
  std::optional<int> grid_spacing;
  VideoOptions video;
  std::string tag;  // of a sheet; "" for all its frames
  std::vector<SubtitleFile> subtitles;
  std::optional<std::string> subtitle_encoding;  // of those files, as iconv names it

  ColourOptions colours() const { return {premultiplied, dither}; }
};

// One option, as the command line and clip.json both spell it.
struct OptionSpec {
  std::string_view name;
  std::string_view value;  // its placeholder in the help; empty for a switch
  std::string_view help;
  // Errors carry only a message. A switch is given "true" or "false".
  Status (*set)(BakeOptions& options, const std::string& text);
  Json (*get)(const BakeOptions& options);  // null when it is not given
};

std::span<const OptionSpec> option_specs();  // all but `tag` and `subtitles`

// Finds those that contradict each other.
Status check_options(const BakeOptions& options);

// The `source.options` of clip `id`. Writing reads each subtitle file, to record its hash.
Result<Json> record_options(const BakeOptions& options, const fs::path& root,
                            const std::string& id);
Result<BakeOptions> recorded_options(const Json& json, const fs::path& root, const std::string& id);

}  // namespace flipbook::core::importer
