// Which streams of a file to use, and what their headers say.
#pragma once

#include <optional>

#include "importer/pixels/framer.hpp"
#include "importer/video/demuxer.hpp"

namespace flipbook::core::importer {

// `number` counts from 0 among the streams of that kind; without it, the one a player would take.
Result<AVStream*> choose_video_stream(const Demuxer& demuxer, std::optional<int> number);
Result<AVStream*> choose_audio_stream(const Demuxer& demuxer,
                                      std::optional<int> number);  // or null
std::vector<AVStream*> streams_of(const Demuxer& demuxer, AVMediaType type);
std::vector<AVStream*> text_subtitle_streams(const Demuxer& demuxer);  // the best captions first
// The kind of some subtitles that cannot be read as text, such as pictures of words.
std::optional<std::string> unread_subtitle_codec(const Demuxer& demuxer);

// As the header has it, or as it should where this FFmpeg does not know the container's name for
// it.
AVCodecID subtitle_codec(const AVStream& stream);
// A two-letter code where there is one, and "" where it is not stated.
std::string language_of(const AVStream& stream);

// WebM keeps alpha in a second bitstream, which only the libvpx decoders read.
bool has_side_alpha(const AVStream& stream);
const AVCodec* side_alpha_decoder(const AVStream& stream);  // null when this FFmpeg lacks it
bool has_hevc_alpha_layer(const AVStream& stream);

// To the nearest quarter turn.
Orientation orientation_of(const AVStream& stream, const AVFrame& first);

}  // namespace flipbook::core::importer
