#pragma once

#include "importer/input.hpp"
#include "importer/store/catalog.hpp"

namespace flipbook::core::importer {

// Whether `stored` is whole, and was baked from the same content with the same options.
bool is_up_to_date(const fs::path& root, const StoredClip& stored, const ClipSource& source);

// Refuses a hand-made or unreadable clip, whatever the flags.
Status check_ours(const StoredClip& stored);

// Refuses to bake a clip from files that the bake would replace.
Status check_apart(const fs::path& root, const std::string& id, const Input& input);

// Whether a clip from `source` may take the place of `stored`.
Status check_replaceable(const fs::path& root, const StoredClip& stored, const ClipSource& source,
                         bool force);

}  // namespace flipbook::core::importer
