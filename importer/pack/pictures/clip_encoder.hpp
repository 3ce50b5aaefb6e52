// From a clip's pictures to the one file that holds them in a pack.
#pragma once

#include <optional>

#include "importer/footage/observer.hpp"
#include "player/clips/clip_reader.hpp"

namespace flipbook::core::importer {

// Raise it when the same pictures would give other bytes, so that no cache serves the old ones.
inline constexpr int clip_encoder_revision = 4;

// As measured through the player's decoder, in dB. Neither is there when every pixel is exact.
struct ClipFidelity {
  std::optional<double> worst_frame;
  std::optional<double> worst_tile;
};

using ByteSink = std::function<Status(ByteView)>;

// Gives the file to `write`, piece by piece and in order. Picture i of the file is picture i of
// `pictures`. The bytes are the same for any number of threads. Progress counts pictures.
Result<ClipFidelity> encode_clip(const ClipReader& pictures, Quality quality, int threads,
                                 const Observer& observer, const ByteSink& write);

}  // namespace flipbook::core::importer
