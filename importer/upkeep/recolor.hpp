#pragma once

#include "formats/base/color.hpp"
#include "formats/image/image.hpp"
#include "importer/importer.hpp"

namespace flipbook::core::importer {

// Distances are the largest difference in red, green or blue.
struct Recolouring {
  Color from;
  Color to;           // its alpha multiplies the pixel's; at 0 the colour is keyed out
  int tolerance = 0;  // pixels this near are replaced wholly
  int blend = 0;      // and over this much further, less and less
};

// Whether any visible pixel was near enough to change.
bool recolour(Image& image, const Recolouring& how);

struct RecolorRequest {
  fs::path root;
  std::string original;
  std::string id;
  Recolouring recolouring;
  bool force = false;
  std::optional<int> threads;
};

// Makes a copy whose `source` is the original clip, so that `update` carries changes through.
Result<ImportReport> recolor_clip(const RecolorRequest& request, const Observer& observer);

// The request that made `stored`, which is baked; nothing when it is no recoloured copy.
std::optional<Result<RecolorRequest>> recorded_recolouring(const fs::path& root,
                                                           const StoredClip& stored);
// Whether the copy that `request` names is whole, and its original unchanged.
Result<bool> is_copy_current(const RecolorRequest& request, const Observer& observer);

}  // namespace flipbook::core::importer
