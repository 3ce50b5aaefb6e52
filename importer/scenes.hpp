// What a bake does for the scenes around a clip.
#pragma once

#include "formats/clip.hpp"
#include "importer/footage/observer.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

// Writes scenes/<id>.json, which plays the clip with its sound and captions, unless there is one.
Status write_starter_scene(const fs::path& root, const std::string& id, const Clip& clip,
                           const Observer& observer);

// After clip `id` was replaced: names the files that use it, and warns of each time in a scene that
// may no longer be on its picture. It changes no file. Both clips have a `source`.
void review_scenes(const fs::path& root, const std::string& id, const Clip& before,
                   const Clip& after, const Observer& observer);

}  // namespace flipbook::core::importer
