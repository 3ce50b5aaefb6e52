// Tells what a pack's quality accounts for, where a picture differs from its golden.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "formats/pack/manifest.hpp"
#include "tools/render/canvas.hpp"

namespace flipbook::core {

struct Golden {
  const Image& picture;
  std::function<bool(const Image&)> matches;  // within the test's tolerance
};

struct Discounted {
  std::optional<Image> picture;  // without what the quality accounts for; none if that is nothing
  std::string note;              // for a failure's message; may be empty
};

// `actual` is what `engine` shows now, from `pack`.
//
// Scaling and effects can do anything to an error, so the loss is best measured before them: each
// packed frame in sight is held to its baked one in `project`, which then stands in for it. Without
// those, the loss is estimated from the pixels that the frames reach.
Discounted discount_loss(const Manifest& pack, const FileSource& project, Engine& engine,
                         OffscreenCanvas& canvas, const Image& actual, const Golden& golden);

}  // namespace flipbook::core
