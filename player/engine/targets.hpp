#pragma once

#include "formats/base/file_source.hpp"
#include "formats/locale.hpp"
#include "player/director/scene_load.hpp"

namespace flipbook::core {

// `name` is an id, looked for among scenes, cutscenes and then clips; an id with its kind, as in
// "clip:intro"; or a path in the project. One that is not found is a scene that will fail to load.
Result<Target> find_target(const FileSource& files, std::string_view name,
                           const Locale& locale = {});

// With the path of the file or folder that is read for it.
Target localised(Target target, const Locale& locale);

// What is there but cannot be read exists, so that reading it tells why.
bool file_exists(const FileSource& files, const std::string& path);
bool target_exists(const FileSource& files, const Target& target);

// What to tell a user whose target is not there.
Error target_not_found(const FileSource& files, const Target& target);

}  // namespace flipbook::core
