#pragma once

#include <memory>

#include <mpg123.h>

#include "player/audio/file_cursor.hpp"

namespace flipbook::core {

using Mp3Handle = std::unique_ptr<mpg123_handle, void (*)(mpg123_handle*)>;

// Reads `file` from its start, with these of mpg123's flags. Null when it cannot be opened.
Mp3Handle open_mp3_handle(FileCursor& file, long flags);

}  // namespace flipbook::core
