// What the header of a chunked file says of its samples.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "player/audio/chunks.hpp"
#include "player/audio/loop_points.hpp"
#include "player/audio/speakers.hpp"

namespace flipbook::core {

enum class Coding {
  // A block is a frame.
  signed_integer,
  unsigned_byte,
  low_24_bits,  // of 32
  floating_point,
  a_law,
  mu_law,
  // A block is many frames.
  ima_adpcm,
  apple_ima,
  microsoft_adpcm,
  alac,
  // A block also depends on all before it.
  gsm,
  microsoft_gsm,
  g721,
  dwvw,
  // The header does not tell the length.
  mpeg,
  unsupported,
};

struct SampleLayout {
  Coding coding = Coding::unsupported;
  std::string coding_name;  // of one that is unsupported
  int rate = 0;
  int channels = 0;
  Speakers speakers;
  int bits = 0;  // of a sample
  bool big_endian = false;

  Chunk data;
  std::int64_t block_bytes = 0;
  std::int64_t block_frames = 1;
  std::int64_t frames = 0;
  LoopPoints loop;

  // ALAC's alone: its settings, and in place of `block_bytes` each block's offset, then the end.
  std::string cookie;
  std::vector<std::int64_t> block_starts;

  bool is_plain() const { return coding <= Coding::mu_law; }
  bool blocks_stand_alone() const { return coding <= Coding::alac; }
};

// Nothing when the file is not a sound, or its header is damaged.
std::optional<SampleLayout> read_sample_layout(FileCursor& file);

}  // namespace flipbook::core
