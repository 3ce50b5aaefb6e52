// The forms that a sound takes in a pack. Each holds its loop points, and no other tag.
#pragma once

#include "importer/pack/media/hearing.hpp"
#include "importer/pack/media/spool.hpp"
#include "player/audio/file_cursor.hpp"

namespace flipbook::core::importer {

// These code what the player hears, in 1 or 2 `channels`. `effort` is libvorbis's quality, up to 1.
Status write_vorbis(const SoundFile& sound, const Hearing& heard, int channels, float effort,
                    Spool& out);
// FLAC, or a WAV where that cannot hold the samples.
Status write_lossless(const SoundFile& sound, const Hearing& heard, int channels, Spool& out);

// These copy the coded sound out of `file`, and fail at a hole in it, which the player would jump.
Status copy_ogg(FileCursor& file, const Hearing& heard, Spool& out);
Status copy_mp3(FileCursor& file, Spool& out);

inline Error damage_at(const FileCursor& file, std::int64_t offset) {
  return {.file = file.path(),
          .message = "the sound is damaged near byte " + std::to_string(offset)};
}

}  // namespace flipbook::core::importer
