#pragma once

#include "importer/footage/observer.hpp"
#include "importer/store/catalog.hpp"

namespace flipbook::core::importer {

// Whether a file of this baked clip is missing, or a frame would not play. A frame that was painted
// over is no damage. Only those that differ from their checksums are decoded.
Result<bool> is_damaged(const std::filesystem::path& root, const StoredClip& stored, int threads,
                        const Observer& observer);

}  // namespace flipbook::core::importer
