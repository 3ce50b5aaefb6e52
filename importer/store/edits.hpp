// What an artist has done to a baked clip, and what becomes of it when the clip is written anew.
#pragma once

#include "importer/store/caption_edits.hpp"
#include "importer/store/catalog.hpp"

namespace flipbook::core::importer {

// Hold the lock of clips/ through both.

// Carries captions and added fields from `old` into `clip`, and added files into `folder`, which
// holds the new frames. What has no place there is kept in the trash. `old` is left as it is.
Status rescue_edits(const fs::path& root, const StoredClip& old,
                    std::span<const CaptionTrack> tracks, Clip& clip, const fs::path& folder,
                    const Observer& observer);

// Gives `old` another source for the same frames and, unless they are null, other captions.
Status amend_clip(const fs::path& root, const StoredClip& old, ClipSource source,
                  const std::vector<CaptionTrack>* tracks, const Observer& observer);

}  // namespace flipbook::core::importer
