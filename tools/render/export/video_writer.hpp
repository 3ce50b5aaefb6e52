// Encodes pictures and sound into one video file. No FFmpeg header shows through.
// To export a scene, call render in tools/render/render.hpp, which feeds one of these.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "formats/base/time.hpp"
#include "formats/image/image.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

inline constexpr int export_sample_rate = 48'000;

// The kinds of video file that can be written, as FFmpeg's names and options.
struct EncoderChoice {
  std::string name;
  std::string options;  // "key=value:key=value"
};

struct VideoFormat {
  std::string muxer;
  std::string muxer_options;
  std::vector<EncoderChoice> picture_encoders;  // the first that this FFmpeg has is used
  std::vector<EncoderChoice> sound_encoders;    // none for a silent format
  bool paletted = false;                        // else 4:2:0 in BT.709
  bool has_alpha = false;
  bool even_sides = false;
  int max_rate = 1000;  // frames a second
};

// For ".mp4", ".webm" or ".gif", in any letter case.
std::optional<VideoFormat> video_format_for(std::string_view extension);

struct VideoSettings {
  VideoFormat format;
  Size size;
  FrameRate rate;
  bool alpha = false;  // only where the format has it; else pictures are laid over black
};

// Errors name no file. A writer that is dropped before `finish` leaves one that cannot be played.
class VideoWriter {
 public:
  static Result<std::unique_ptr<VideoWriter>> open(const VideoSettings& settings,
                                                   const fs::path& file);
  virtual ~VideoWriter() = default;

  // Both start at time 0. Keep them roughly in step, or the one that is ahead waits in memory.
  virtual Status write_picture(const Image& picture) = 0;
  virtual Status write_sound(std::span<const float> stereo) = 0;
  virtual Status finish() = 0;
};

}  // namespace flipbook::core::importer
