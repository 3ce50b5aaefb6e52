#include "importer/video/playlist.hpp"

#include <algorithm>
#include <string>

#include "formats/base/names.hpp"
#include "importer/video/av.hpp"

extern "C" {
#include <libavutil/avstring.h>
}

namespace flipbook::core::importer {
namespace {

constexpr int probed_bytes = 4096;
constexpr const char* indirect_formats =
    "avisynth,concat,dash,hls,imf,rtp,rtsp,sap,sdp,vapoursynth";

// FFmpeg knows some only under their usual extension, or in some builds, and others not at all.
bool reads_as_playlist(std::string_view head) {
  constexpr std::string_view openings[] = {"#extm3u", "ffconcat ", "file '", "[playlist]"};
  constexpr std::string_view elements[] = {"<mpd", "<playlist", "<asx", "<smil",
                                           "<compositionplaylist"};
  if (head.starts_with("\uFEFF")) head.remove_prefix(3);
  const std::string text = to_lower(trim(head));
  const auto opens = [&](std::string_view opening) { return text.starts_with(opening); };
  const auto holds = [&](std::string_view tag) { return text.find(tag) != std::string::npos; };
  return std::ranges::any_of(openings, opens) ||
         (opens("<") && std::ranges::any_of(elements, holds));
}

}  // namespace

bool is_playlist(const fs::path& file) {
  const std::string name = file.string();
  AVIOContext* input = nullptr;
  if (avio_open(&input, ("file:" + name).c_str(), AVIO_FLAG_READ) < 0) return false;
  std::string head(probed_bytes + AVPROBE_PADDING_SIZE, '\0');
  AVProbeData probe{.filename = name.c_str(), .buf = reinterpret_cast<unsigned char*>(head.data())};
  probe.buf_size = std::max(0, avio_read(input, probe.buf, probed_bytes));
  avio_close(input);
  const AVInputFormat* format = av_probe_input_format(&probe, 1);
  const bool indirect = format != nullptr ? av_match_name(format->name, indirect_formats) != 0
                                          : av_match_ext(name.c_str(), "ffconcat,m3u,m3u8") != 0;
  return indirect || reads_as_playlist(head);
}

}  // namespace flipbook::core::importer
