// Encodes pictures and sound into one video file. No FFmpeg header shows through.
// To export a scene, call export_video in tools/render/render.hpp, which feeds one of these.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "formats/base/time.hpp"
#include "formats/image/image.hpp"
#include "tools/render/export/video_format.hpp"

namespace flipbook::core::importer {

inline constexpr int export_sample_rate = 48'000;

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
                                                   const std::filesystem::path& file);
  virtual ~VideoWriter() = default;

  // Both start at time 0. Keep them roughly in step, or the one that is ahead waits in memory.
  virtual Status write_picture(const Image& picture) = 0;
  virtual Status write_sound(std::span<const float> stereo) = 0;
  virtual Status finish() = 0;
};

}  // namespace flipbook::core::importer
