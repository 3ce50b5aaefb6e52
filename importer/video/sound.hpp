// Mixes a video's sound into one FLAC file.
#pragma once

#include <string>
#include <vector>

#include "importer/footage/footage.hpp"
#include "importer/video/flac_writer.hpp"
#include "importer/video/joins.hpp"

namespace flipbook::core::importer {

struct SoundSource {
  struct Stream {
    int index = 0;
    std::string name;  // for messages: "its sound", "audio stream 1"
  };

  fs::path file;
  std::vector<Stream> streams;  // none when there is no sound
  SoundFormat format;           // as it is written
  Joins joins;
  std::vector<Time> scars;  // as in Scars
  Time origin{};            // of the footage's time, on the file's clock
};

// What the streams do not cover is silence. Gives a warning for each that was not wholly decoded.
Result<std::vector<std::string>> cut_sound(const SoundSource& source, Stretch stretch,
                                           const fs::path& flac,
                                           const std::function<bool()>& cancelled);
// Encodes pieces that are spread over the stretch.
Result<std::uint64_t> estimate_flac_bytes(const SoundSource& source, Stretch stretch);

}  // namespace flipbook::core::importer
