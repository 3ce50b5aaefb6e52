// What libsndfile does not do for a WAV. Each of these leaves any other file alone.
#pragma once

#include "player/audio/file_cursor.hpp"
#include "player/audio/loop_points.hpp"

namespace flipbook::core {

// Whether a file that begins so is a WAV in one of its four forms, an AIFF or a CAF.
bool is_chunked(std::string_view head);

// A recorder writes the size of the samples last, so one that crashed or wrote to a pipe leaves
// too small a size. This makes `file` read as if it had finished.
void finish_wav_header(FileCursor& file);

// The first loop of its sampler chunk.
LoopPoints loop_in_wav(FileCursor& file);

}  // namespace flipbook::core
