// The kinds of video file that can be written, as FFmpeg's names and options.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace flipbook::core::importer {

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

}  // namespace flipbook::core::importer
