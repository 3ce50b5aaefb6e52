// Sounds and single images, as a pack holds them. Neither says anything of its author.
#pragma once

#include <functional>
#include <string>

#include "formats/base/file_source.hpp"
#include "formats/project.hpp"
#include "importer/footage/observer.hpp"

namespace flipbook::core::importer {

// Raise it when the same file would give other bytes, so that no cache serves the old ones.
inline constexpr int media_revision = 2;

using ByteSink = std::function<Status(ByteView)>;

// Gives the sound to `write`, piece by piece and in order. A lossless one becomes Vorbis, unless
// the quality is exact or that would be larger. Any other plays the same samples as before. The
// length and the loop points never change. A sound that is damaged anywhere is an error.
Status pack_sound(const FileSource& files, const std::string& path, Quality quality,
                  const Observer& observer, const ByteSink& write);

// A file from which the player decodes the same pixels.
Result<Bytes> pack_image(const FileSource& files, const std::string& path);

}  // namespace flipbook::core::importer
