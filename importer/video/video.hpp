// Video as footage, through FFmpeg's libraries.
#pragma once

#include "importer/footage/footage.hpp"

namespace flipbook::core::importer {

enum class Deinterlace { automatic, on, off };

struct VideoOptions {
  std::optional<int> video_stream;  // counted from 0 among those of its kind
  std::vector<int> audio_streams;   // mixed; none for the one that a player would take
  bool audio = true;
  Deinterlace deinterlace = Deinterlace::automatic;
};

// Reads the file through once, without decoding it, to learn its timing. `observer` must outlive
// the result. Errors carry only a message.
Result<std::unique_ptr<Footage>> open_video(const fs::path& file, const VideoOptions& options,
                                            int threads, const Observer& observer);

// FFmpeg's log is global and goes to standard error, so it is for the program to turn off.
void silence_ffmpeg();

}  // namespace flipbook::core::importer
