// flipbook-pack.json, which marks a pack in either form, and says how true its content is.
#pragma once

#include "formats/project.hpp"

namespace flipbook::core {

inline constexpr const char* manifest_file = "flipbook-pack.json";

// In dB. Against its baked PNG, every frame has at least this RGB PSNR.
constexpr double least_psnr(Quality quality) {
  return quality == Quality::high ? 40 : quality == Quality::medium ? 37 : 34;
}
inline constexpr double least_tile_psnr = 28;

struct Manifest {
  Quality quality = Quality::high;  // of the pack, and so of its sound
  Named<Quality> clips;             // of every clip, by its folder
  std::vector<std::string> files;   // all the other entries
  Origin origin;

  bool operator==(const Manifest&) const = default;
};

// Fails with not_found where `files` are no pack.
Result<Manifest> read_manifest(const FileSource& files);

}  // namespace flipbook::core
