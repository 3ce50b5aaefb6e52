#pragma once

#include "importer/footage/footage.hpp"
#include "importer/video/flac_writer.hpp"

namespace flipbook::core::importer {

struct SoundSource {
  std::filesystem::path file;
  int stream = 0;
  SoundFormat format;  // as it is written
};

// Fails when the stream cannot be decoded.
Result<SoundFormat> choose_sound_format(const AVStream& stream);

// Here `stretch` is on the file's own clock. What the stream does not cover is silence.
Status cut_sound(const SoundSource& source, Stretch stretch, const std::filesystem::path& flac,
                 const std::function<bool()>& cancelled);
// Encodes pieces that are spread over the stretch.
Result<std::uint64_t> estimate_flac_bytes(const SoundSource& source, Stretch stretch);

}  // namespace flipbook::core::importer
