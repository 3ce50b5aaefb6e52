// Which of a file's audio streams a bake takes, and in what format it writes them.
#pragma once

#include <span>

#include "importer/video/demuxer.hpp"
#include "importer/video/sound.hpp"

namespace flipbook::core::importer {

std::vector<SoundTrack> list_sound_tracks(const Demuxer& demuxer);

// `numbers` count from 0 among the audio streams; with none, it is the one that a player would
// take. `observer` hears of the streams that are left out.
Result<SoundSource> choose_sound(const fs::path& file, const Demuxer& demuxer,
                                 std::span<const int> numbers, const Observer& observer);

}  // namespace flipbook::core::importer
